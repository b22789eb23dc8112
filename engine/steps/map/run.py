"""Apply a model to every cell, cut the result into zones, and say where it is guessing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from engine.errors import InputError
from engine.modelling.rates import held_by_zones, one_vote_each
from engine.modelling.sampling import cells_of
from engine.modelling.study_area import Landslides
from engine.modelling.zones import LANDSLIDE_SHARES, by_zone, find_breaks, histogram, zone_names, zone_of
from engine.progress import Progress
from engine.project import Category, Draft, Item, Layer, Project, Style
from engine.steps.map import predicting, wording
from engine.steps.map.predicting import OUTSIDE_FILE, SPREAD_FILE, VALUES_FILE, ZONES_FILE, Tally
from engine.steps.map.settings import MapSettings
from engine.steps.map.sources import inventory_of, stack_of
from engine.steps.map.terrain import write_terrain
from engine.training.coverage import cells_with_values
from engine.training.data import read_landslides
from engine.training.saved import SavedModel, load_model
from engine.training.stack import values_at
from engine.workflow.step import Run

RAMP = "YlOrRd"
ZONE_COLOURS = (
    "#ffffcc", "#ffeda0", "#fed976", "#feb24c", "#fd8d3c", "#fc6b32", "#f43d25", "#e31a1c", "#bd0026", "#800026",
)  # fmt: skip
SAMPLING_NOISE = 0.02
FROM_THE_MODEL = (
    "auroc", "auroc_low", "auroc_high", "auroc_slope", "auroc_chance", "auroc_mean_of_folds", "top_fifth_share",
    "suspect_factors", "guesswork_at_home",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Mapped:
    """The map's values on the mapped landslides."""

    values: np.ndarray
    areas: np.ndarray
    """In m². Where all landslides are points, each counts as one cell."""
    owner: np.ndarray


def make_map(run: Run[MapSettings]) -> None:
    from engine.modelling.applicability import Applicability  # loads numba

    project, settings, progress = run.project, run.settings, run.progress
    source = run.item("model")
    inventory = inventory_of(project, source) or run.optional("inventory")
    if settings.zoning == "landslide-share" and not inventory:
        raise _no_landslides()
    saved = load_model(project, source)
    result, stride = run.result("map"), predicting.spread_stride(project["dem"].summary["cells"])
    if run.optional("dem"):
        write_terrain(
            project, saved.description, result.folder, progress.part(0, 0.3, "The model's own terrain")
        )
        progress = progress.part(0.3, 1)
    stack = stack_of(project, run.recipe, saved.description.factors, result.folder)
    model = saved.model(progress.part(0, 0.03, "Loading the model"))
    applicability = Applicability.learn(saved.samples, saved.columns, saved.importance)
    mapping = progress.part(0.03, 0.7, "Mapping every cell")
    tally = predicting.write_values(result.folder, run.grid, stack, model, applicability, stride, mapping)
    comparing = progress.part(0.7, 0.88, "Comparing the folds' models")
    spread = predicting.fold_spread(saved, np.hstack(tally.probes), comparing)

    mapped = _on_landslides(project, inventory, result, progress.part(0.88, 0.92, "Cutting zones"))
    if settings.zoning == "landslide-share" and not len(mapped.values):
        raise _no_landslides()
    count = len(LANDSLIDE_SHARES) if settings.zoning == "landslide-share" else settings.zones
    breaks = find_breaks(settings.zoning, count, tally.counts, histogram(mapped.values, mapped.areas))
    writing = progress.part(0.92, 1, "Cutting zones")
    predicting.write_zones_and_spread(result.folder, run.grid, breaks, tally, spread, writing)

    result.summary = {
        "model": source.name,
        **{name: value for name, value in source.summary.items() if name in FROM_THE_MODEL},
        "zoning": settings.zoning,
        "breaks": [round(float(limit), 3) for limit in breaks],
        "zones": _zones(run, breaks, tally, mapped, saved if source.recipe else None),
        "histogram": tally.counts.reshape(50, -1).sum(axis=1).astype(int).tolist(),
        "outside_share": tally.outside / float(tally.counts.sum()),
        "spread_median": float(np.median(spread)),
        "spread_cell": stride * run.grid.cell,
        **_strangers(saved, tally),
    }
    result.layers = _layers(zone_names(breaks), spread)
    result.verdict, result.numbers = wording.verdict(result.summary), wording.numbers(result.summary)
    for notice in wording.notices(result.summary, saved.description.cell, run.grid.cell):
        progress.notice(notice)


def _no_landslides() -> InputError:
    return InputError(
        "Zones by shares of the landslides need mapped landslides on this DEM.",
        "Add an inventory, or choose other zones.",
        field="zoning",
    )


def _on_landslides(project: Project, inventory: Item | None, result: Draft, progress: Progress) -> Mapped:
    nothing = Mapped(np.empty(0, np.float32), np.empty(0), np.empty(0, int))
    if not inventory:
        return nothing
    grid, cells = project.grid, cells_with_values(project, project["dem"], progress.quiet())
    landslides = Landslides.on(cells, grid, read_landslides(project, inventory, None, progress), progress)
    if not len(landslides):
        return nothing
    x, y, owner = cells_of(landslides, grid, cells, progress)
    areas = shapely.area(landslides.outlines)
    areas[areas == 0] = grid.cell**2
    return Mapped(
        values_at(result.path(VALUES_FILE), x, y, progress), areas[owner] * one_vote_each(owner), owner
    )


def _zones(
    run: Run[MapSettings], breaks: np.ndarray, tally: Tally, mapped: Mapped, own: SavedModel | None
) -> list[dict[str, Any]]:
    count, limits = len(breaks) + 1, [0.0, *(round(float(limit), 3) for limit in breaks), 1.0]
    cells = by_zone(tally.counts, breaks)
    columns = {"area_km2": cells * run.grid.cell**2 / 1e6, "area_share": cells / cells.sum()}
    if len(mapped.values):
        zone = zone_of(mapped.values, breaks).astype(int) - 1
        within = np.bincount(mapped.owner * count + zone, minlength=(mapped.owner.max() + 1) * count)
        # A landslide counts in the zone that holds most of it, and in a tie in the higher.
        main = count - 1 - within.reshape(-1, count)[:, ::-1].argmax(axis=1)
        columns["landslides"] = np.bincount(main, minlength=count)
        columns["landslide_area_share"] = np.bincount(zone, mapped.areas, count) / mapped.areas.sum()
    if own:
        # Landslides can only be set against the ground that was searched for them.
        surveyed = by_zone(histogram(own.ground_fitted), breaks) / len(own.ground_fitted)
        is_all = np.abs(np.cumsum(surveyed - columns["area_share"])).max() < SAMPLING_NOISE
        columns["surveyed_share"] = columns["area_share"] if is_all else surveyed
        # The folds' models have scales of their own, so their zones are matched by area and not by value.
        columns["unseen_share"] = held_by_zones(own.prediction_rate, columns["surveyed_share"])
    return [
        {"zone": index + 1, "label": label, "from": limits[index], "to": limits[index + 1]}
        | {name: column[index].item() for name, column in columns.items()}
        for index, label in enumerate(zone_names(breaks))
    ]


def _strangers(saved: SavedModel, tally: Tally) -> dict[str, Any]:
    factors, cells = saved.description.factors, float(tally.counts.sum())
    return {
        "unseen_classes": {
            factors[column].name: [factors[column].text(code) for code in sorted(codes)]
            for column, codes in tally.unseen.items()
            if codes
        },
        "gap_shares": {factors[column].name: gaps / cells for column, gaps in tally.gaps.items() if gaps},
    }


def _layers(names: tuple[str, ...], spread: np.ndarray) -> list[Layer]:
    colours = [ZONE_COLOURS[round(step)] for step in np.linspace(0, len(ZONE_COLOURS) - 1, len(names))]
    zones = tuple(
        Category(value=index + 1, label=name, colour=colour)
        for index, (name, colour) in enumerate(zip(names, colours, strict=True))
    )
    widest = max(round(float(np.percentile(spread, 99)), 2), 0.01)
    return [
        Layer(
            file=VALUES_FILE,
            style=Style(kind="ramp", ramp=RAMP, ends=("Less susceptible", "More")),
            opacity=0.75,
        ),
        Layer(file=ZONES_FILE, title="Zones", style=Style(kind="classes", classes=zones), opacity=0.75),
        Layer(
            file=SPREAD_FILE,
            title="Spread",
            style=Style(kind="ramp", ramp="Purples", high=widest),
            opacity=0.75,
        ),
        Layer(
            file=OUTSIDE_FILE,
            title="Unfamiliar ground (a guess)",
            style=Style(kind="hatch", colour="#22262b"),
        ),
    ]
