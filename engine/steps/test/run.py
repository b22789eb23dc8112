"""Score a map on another inventory, or a model of the earlier landslides on the later ones."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import geopandas as gpd
import numpy as np
import shapely

from engine.errors import InputError
from engine.figures.palette import BLUE
from engine.inventory import ID
from engine.io.vector import read_vectors, write_vectors
from engine.modelling.decoys import chance
from engine.modelling.folds import require_stable_ground
from engine.modelling.rates import held_by_top, one_vote_each
from engine.modelling.study_area import Landslides, Shapes, StudyArea, stable_cells, touching_pairs
from engine.modelling.survey import infer_survey
from engine.modelling.testing import CELLS, Outcome, Probes
from engine.modelling.validation import EVERYTHING, fit_without
from engine.modelling.zones import zone_of
from engine.progress import Progress
from engine.project import Category, Draft, Item, Layer, Project, Style
from engine.steps.map.sources import inventory_of
from engine.steps.test import wording
from engine.steps.test.dating import split_by_date
from engine.steps.test.settings import TestSettings, training_settings
from engine.training.cutting import Cut, cut_of_model, decoys_of, targets_of
from engine.training.data import Inputs, area_of, gather, mention, read_landslides, surveyed_ground
from engine.training.disguise import findings, without_disguises
from engine.training.saved import load_model
from engine.training.stack import values_at
from engine.workflow.step import Run

TESTED_FILE, CURVES_FILE = "tested.gpkg", "curves.json"
FEWEST = 3
OUTCOMES = (
    Category(value="found", label="In the top 20%", colour=BLUE),
    Category(value="missed", label="Elsewhere", colour="#000000"),
)


@dataclass(frozen=True, eq=False)
class Trial:
    shapes: Shapes
    """The landslides to test on, before those that the model saw are taken out."""
    cut: Cut | None
    seen: np.ndarray
    values_at: Callable[[np.ndarray, np.ndarray, Progress], np.ndarray]
    summary: dict[str, Any]
    zones: list[dict[str, Any]] = field(default_factory=list)


def score(run: Run[TestSettings]) -> None:
    project, progress, grid = run.project, run.progress, run.grid
    trial = (_by_date if run.settings.splits else _by_inventory)(run, progress.part(0, 0.6))
    usable, candidates = _test_ground(run, trial, progress.part(0.6, 0.7, "Finding the surveyed ground"))
    known, _ = touching_pairs(candidates.outlines, trial.seen, grid.cell, progress)
    landslides = candidates.take(np.setdiff1d(np.arange(len(candidates)), known))
    left_out = len(candidates) - len(landslides)
    if len(landslides) < FEWEST:
        raise InputError(
            f"Of the {len(candidates):,} landslides to test on, {left_out:,} touch one that the model saw. "
            f"That leaves {len(landslides)}, and a score takes {FEWEST} or more.",
            "Test on landslides that are new.",
            field="until" if run.settings.splits else "inventory",
        )
    if left_out:
        progress.notice(
            f"{left_out:,} landslides touch one that the model saw, and were left out of the test."
        )
    stable = stable_cells(
        usable, grid, np.concatenate([trial.shapes[1], trial.seen]), progress.part(0.7, 0.75)
    )
    ground = StudyArea(grid, usable, stable, lambda x, y: values_at(project.path(project["dem"]), x, y))
    require_stable_ground(landslides, ground)
    probes = Probes.place(landslides, ground, run.seed, progress.part(0.75, 0.8, "Scoring"))
    decoys = decoys_of(project, landslides, ground, trial.cut, "random-3", run.seed, progress)
    x, y = np.append(probes.x, decoys.x), np.append(probes.y, decoys.y)
    values, on_decoys = np.split(trial.values_at(x, y, progress.part(0.8, 0.95, "Scoring")), [len(probes.x)])
    slopes = values_at(run.path("slope"), probes.x, probes.y, progress)
    outcome, slope = probes.judge(values), probes.judge(slopes)

    result = run.result("test")
    result.summary = trial.summary | {
        "auroc": outcome.auroc,
        "auroc_low": outcome.interval[0],
        "auroc_high": outcome.interval[1],
        "auroc_slope": slope.auroc,
        "slope_noise": probes.noise(values, slopes),
        "auroc_chance": chance(decoys, on_decoys, values[-CELLS:]),
        "scored_on": "source" if trial.cut else "whole",
        "top_fifth_share": held_by_top(outcome.rates),
        "inventory": run.item("inventory").name,
        "landslides": len(landslides),
        "left_out": left_out,
        "zones": _zones(trial.zones, values, probes.owner),
    }
    _store(result, grid.crs, landslides, outcome, slope, progress.part(0.95, 1))
    result.verdict, result.numbers = wording.verdict(result.summary), wording.numbers(result.summary)


def _by_inventory(run: Run[TestSettings], progress: Progress) -> Trial:
    project, tested = run.project, run.item("map")
    model = project[tested.summary["model"]]
    ids, outlines, _ = read_landslides(project, run.item("inventory"), None, progress)
    cut = cut_of_model(project, model) if run.item("inventory").summary["polygons"] else None
    shapes = ids, outlines, targets_of(project, outlines, cut, progress.part(0, 1, "Finding the sources"))
    summary = {
        "map": tested.name,
        "auroc_spatial": tested.summary.get("auroc"),
        "suspect_factors": tested.summary.get("suspect_factors", []),
    }
    path = project.path(tested)
    return Trial(
        shapes,
        cut,
        _seen(project, model, progress),
        lambda *at: values_at(path, *at),
        summary,
        tested.summary["zones"],
    )


def _by_date(run: Run[TestSettings], progress: Progress) -> Trial:
    """Nothing of the later landslides reaches the model: not its samples, its stable ground or its tuning."""
    project, model = run.project, run.optional("model")
    split = split_by_date(read_vectors(run.path("inventory"), progress=progress), run.settings, progress)
    settings = training_settings(model, run.item("inventory").name)
    inputs = Inputs.of(project, run.recipe.inputs, settings, settings.terrain_set)
    data = gather(project, inputs, settings, run.seed, progress.part(0, 0.2, "Sampling"), split.earlier)
    points = data.draw(settings.sampling, stable=settings.stable_points, progress=progress.quiet())
    reading = progress.part(0.2, 0.6, "Reading the factors")
    # The earlier landslides may be too few to show up a disguise that all of them did.
    known = model.summary.get("disguised_factors", ()) if model else ()
    data, (samples,) = without_disguises(data, data.tables([points], reading), settings, reading, known)
    training = progress.part(0.6, 1, "Training on the earlier landslides")
    _, fitted = fit_without(EVERYTHING, settings.plan, samples, run.seed, training)
    ids, outlines, targets = read_landslides(project, inputs.inventory, inputs.parts, progress)
    later = np.isin(ids, split.later)
    summary = {
        "date_field": split.field,
        "until": split.until,
        "trained_on": samples.landslides,
        **findings(data, samples, progress),
    }

    def predict(x: np.ndarray, y: np.ndarray, share: Progress) -> np.ndarray:
        return fitted.predict(data.stack.at(x, y, share), share)

    return Trial((ids[later], outlines[later], targets[later]), data.cut, outlines[~later], predict, summary)


def _seen(project: Project, model: Item, progress: Progress) -> np.ndarray:
    """A model from elsewhere is known by its sample points, in case elsewhere overlaps here."""
    if inventory := inventory_of(project, model):
        return read_landslides(project, inventory, None, progress)[1]
    saved = load_model(project, model)
    points = saved.samples.points.take(saved.samples.label)
    places = gpd.GeoSeries.from_xy(points.x, points.y, crs=saved.description.crs)
    places = places.to_crs(project.grid.crs) if places.crs and project.grid.crs else places
    return places[shapely.intersects_xy(shapely.box(*project.grid.bounds), places.x, places.y)].to_numpy()


def _test_ground(run: Run[TestSettings], trial: Trial, progress: Progress) -> tuple[np.ndarray, Landslides]:
    """An inventory that lies mostly outside the surveyed area was mapped in a survey of its own."""
    areas = run.items("area")
    if areas:
        area = area_of(run.project, areas)
        shapely.prepare(area)
        areas = areas if shapely.intersects(area, trial.shapes[1]).mean() >= 0.5 else []
    model = run.optional("model") or (
        run.project[item.summary["model"]] if (item := run.optional("map")) else None
    )
    usable, _, landslides = surveyed_ground(
        run.project, areas, "whole-dem", trial.shapes, progress.part(0, 0.4)
    )
    if areas or training_settings(model, None).survey != "inferred":
        return usable, landslides
    # Fewer landslides leave wider gaps. Those that fill most of the known ones' ground are judged on all of it.
    survey = infer_survey(usable, run.grid, landslides.x, landslides.y, progress.part(0.4, 0.7))
    if survey.share < 1:
        known = Landslides.on(
            usable, run.grid, (np.arange(len(trial.seen)), trial.seen, trial.seen), progress
        )
        x, y = np.append(landslides.x, known.x), np.append(landslides.y, known.y)
        both = infer_survey(usable, run.grid, x, y, progress.part(0.7, 1))
        survey = both if survey.share >= both.share / 2 else survey
    mention(survey, progress)
    return survey.cells, landslides


def _zones(zones: list[dict[str, Any]], values: np.ndarray, owner: np.ndarray) -> list[dict[str, Any]]:
    breaks = np.array([zone["from"] for zone in zones[1:]], np.float32)
    zone = zone_of(values, breaks) - 1
    votes = np.bincount(zone[: len(owner)], one_vote_each(owner), len(zones))
    shares = {
        "surveyed_share": np.bincount(zone[-CELLS:], minlength=len(zones)) / CELLS,
        "unseen_share": votes / votes.sum(),
    }
    return [
        {key: row[key] for key in ("zone", "label", "from", "to")}
        | {key: share[n].item() for key, share in shares.items()}
        for n, row in enumerate(zones)
    ]


def _store(
    result: Draft,
    crs: str | None,
    landslides: Landslides,
    outcome: Outcome,
    slope: Outcome,
    progress: Progress,
) -> None:
    columns = {
        ID: landslides.ids,
        "susceptibility": outcome.means.round(3),
        "outcome": np.where(outcome.in_top, "found", "missed"),
    }
    write_vectors(
        result.path(TESTED_FILE), gpd.GeoDataFrame(columns, geometry=landslides.outlines, crs=crs), progress
    )
    result.layers = [
        Layer(file=TESTED_FILE, style=Style(kind="shapes", field="outcome", classes=OUTCOMES, fill=0.6))
    ]
    curves = {
        kind: [np.round(getattr(found, kind), 4).tolist() for found in (outcome, slope)]
        for kind in ("rates", "roc")
    }
    result.path(CURVES_FILE).write_text(json.dumps(curves), "utf-8")
