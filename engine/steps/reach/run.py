"""Find where debris starts, calibrate how far it runs, and follow it."""

from typing import NamedTuple

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.errors import InputError
from engine.inventory import ID
from engine.inventory.movements import MOVEMENTS
from engine.io.raster import read_raster, read_whole
from engine.io.raster_writer import RasterWriter
from engine.io.vector import read_vectors
from engine.maps.ground import read_landslides, values_at, without_repeats
from engine.modelling.study_area import ID_BLOCK
from engine.modelling.zone_rules import LEVEL_GROUND, first_high_zone, first_highest_zone
from engine.parallel import in_background
from engine.rasterise import covered
from engine.reach.calibration import fit_of
from engine.reach.rule import GRADES, HIGH, SOURCE_ZONE
from engine.reach.sources import cells_under, most_susceptible
from engine.reach.spreading import Hillsides
from engine.steps.reach.layers import HELD_OUT_FILE, LAYERS
from engine.steps.reach.rules import RuleGroup, find_rules
from engine.steps.reach.settings import ReachSettings
from engine.text import tr
from engine.training.inputs import parts_by_inventory
from engine.workflow.kinds import MAP, REACH
from engine.workflow.kinds.maps import LANDSLIDES_FILE, ZONES_FILE
from engine.workflow.kinds.runout import ReachFit, ReachRecord, RuleNumber
from engine.workflow.movements import movements_of
from engine.workflow.step import Run

UNSET: tuple[RuleNumber, ...] = "angle", "spread"
"""What has a default where it is neither set nor calibrated."""


class Starts(NamedTuple):
    sources: np.ndarray
    worst: np.ndarray | None
    """The sources that give the high grade, unless all do."""
    slid: np.ndarray
    """The cells that mapped landslides touch, as flat indices."""
    least_value: float | None


def map_reach(run: Run[ReachSettings]) -> None:
    project, settings, progress, result = run.project, run.settings, run.progress, run.result(REACH.name)
    splits, chosen = parts_by_inventory(project, run.recipe.inputs), run.items("chosen")
    routing, ready = progress.part(0, 0.2, tr("Routing debris")), []
    with in_background() as start:  # both take one thread
        start(
            lambda: ready.append(
                Hillsides(read_whole(run.path("dem"), routing.quiet()), run.grid.cell, routing)
            )
        )
        ids, mapped = without_repeats(
            read_landslides(project, chosen, splits, progress.quiet()), progress.quiet()
        )[::2]
    (hillsides,) = ready
    starts = _from_map(run) if settings.from_ == "susceptibility" else _from_sources(run, mapped)
    if settings.from_ == "parts" and not (starts.sources & hillsides.valid).any():
        raise InputError(
            tr("No mapped source lies on the DEM."),
            tr("Choose an inventory of this area, or another map."),
            field="inventory",
        )

    fitting = progress.part(0.3, 0.55, tr("Calibrating on mapped runouts"))
    kinds = movements_of(project, [item.name for item in chosen], ids)
    groups = find_rules(run, _parts(run, ids) if splits else None, ids, kinds, hillsides, fitting)
    rule, fits = min((group.rule for group in groups), key=lambda rule: rule.angle), []
    unset: tuple[RuleNumber, ...] = tuple(name for name in UNSET if getattr(settings, name) is None)
    if tested := [group.tests for group in groups if group.tests is not None]:
        tests = pd.concat(tested).assign(landslide_id=lambda rows: rows[ID] % ID_BLOCK)
        tests.to_csv(result.path(HELD_OUT_FILE), index=False)
        fits = [ReachFit(**fit_of(tests[tests["grade"] == grade])) for grade in GRADES]

    grades = _worst_grades(run, groups, starts, mapped, hillsides)
    grades.flat[starts.slid] = HIGH
    counts, grid = np.zeros(SOURCE_ZONE + 1, int), run.grid
    with (
        RasterWriter(
            result.path(LAYERS[0].file), grid, "uint8", overviews=True, progress=progress
        ) as reach_file,
        RasterWriter(
            result.path(LAYERS[1].file), grid, "uint8", overviews=True, progress=progress
        ) as zones_file,
    ):
        for block in progress.part(0.9, 1, tr("Saving the reach")).each(grid.blocks()):
            zones, valid = (
                np.where(starts.sources[block], np.uint8(SOURCE_ZONE), grades[block]),
                hillsides.valid[block],
            )
            reach_file.write(np.where(valid, grades[block], np.uint8(255)), block)
            zones_file.write(np.where(valid, zones, np.uint8(255)), block)
            counts += [np.count_nonzero((zones == zone) & valid) for zone in range(len(counts))]
    source = run.optional("susceptibility")
    limit: tuple[RuleNumber, ...] = (
        ("length",) if any(group.rule.length != settings.length for group in groups) else ()
    )
    result.layers = list(LAYERS)
    result.record = ReachRecord(
        from_=settings.from_,
        angle=rule.angle,
        spread=rule.spread,
        length=rule.length,
        calibrated=unset + limit if fits else (),
        defaults=() if fits else unset,
        flows=sum(group.flows for group in groups),
        held_out=fits[0] if fits else None,
        grades=tuple(fits),
        halves=tuple(half for group in groups for half in group.half_fits()),
        zone_km2=tuple((counts * grid.cell**2 / 1e6).tolist()),
        source_share=counts[SOURCE_ZONE] / counts.sum(),
        runout_share=counts[1:SOURCE_ZONE].sum() / counts.sum(),
        from_high_zones=starts.worst is not None,
        least_susceptibility=starts.least_value,
        mapped_sources_held=None if starts.least_value is None else _held(run, mapped, starts.least_value),
        map_was_fitted=bool(source and MAP.read(source).inventories),
        by_movement=tuple(group.record() for group in groups) if len(groups) > 1 else (),
        without_own_rule=tuple(
            kind
            for kind in MOVEMENTS
            if fits
            and 0 < np.count_nonzero(kinds == kind) < len(ids)
            and all(g.movement != kind for g in groups)
        ),
    )


def _worst_grades(
    run: Run[ReachSettings], groups: list[RuleGroup], starts: Starts, mapped: np.ndarray, hillsides: Hillsides
) -> np.ndarray:
    """A mapped source runs by its own kind's rule. Susceptible ground may fail in any way, so it runs by each."""
    following, worst = run.progress.part(0.55, 0.9, tr("Following the debris")), None
    for number, group in enumerate(groups):
        share, sources = following.part(number / len(groups), (number + 1) / len(groups)), starts.sources
        if len(groups) > 1 and run.settings.from_ == "parts":
            sources = cells_under(mapped[group.members], run.grid, share.quiet())
        grades = hillsides.graded(sources, group.rule, share, starts.worst)
        worst = grades if worst is None else np.maximum(worst, grades, out=worst)
    assert worst is not None
    return worst


def _from_sources(run: Run[ReachSettings], mapped: np.ndarray) -> Starts:
    outlines = read_landslides(run.project, run.items("mapped"), None, run.progress)[1]
    slid = covered(outlines, run.grid, all_touched=True, progress=run.progress.part(0.2, 0.25))
    return Starts(
        cells_under(mapped, run.grid, run.progress.part(0.25, 0.3)), None, np.flatnonzero(slid), None
    )


def _from_map(run: Run[ReachSettings]) -> Starts:
    record, share = MAP.read(run.item("susceptibility")), run.settings.source_share
    zones, slid = np.empty(run.grid.shape, np.uint8), np.empty(run.grid.shape, bool)
    for block in run.progress.part(0.2, 0.3).each(run.grid.blocks()):
        zones[block] = np.fmax(read_raster(run.path("susceptibility", ZONES_FILE), block), LEVEL_GROUND)
        slid[block] = read_raster(run.path("susceptibility", LANDSLIDES_FILE), block)
    if share is None:
        count = len(record.zones)
        return Starts(
            zones >= first_high_zone(count),
            zones >= first_highest_zone(count),
            np.flatnonzero(slid),
            record.high_zones[0].from_,
        )
    values = read_whole(run.path("susceptibility"), run.progress.quiet())
    values[zones == LEVEL_GROUND] = np.nan
    sources, least = most_susceptible(values, share / 100)
    return Starts(sources | slid, None, np.flatnonzero(slid), least)


def _held(run: Run[ReachSettings], mapped: np.ndarray, least: float) -> float | None:
    x, y = shapely.get_coordinates(shapely.point_on_surface(mapped)).T
    values = values_at(run.path("susceptibility"), x, y, run.progress)
    values = values[~np.isnan(values)]
    return float(np.mean(values >= least)) if len(values) else None


def _parts(run: Run[ReachSettings], ids: np.ndarray) -> gpd.GeoDataFrame:
    """The sources and runouts of the landslides that `read_landslides` gave these ids."""
    splits, tables = parts_by_inventory(run.project, run.recipe.inputs), []
    for number, inventory in enumerate(run.items("chosen")):
        if split := splits.get(inventory.name):
            table = read_vectors(run.project.path(split), columns=[ID, "part"], progress=run.progress)
            tables.append(table.assign(**{ID: table[ID].astype(np.int64) + number * ID_BLOCK}))
    parts = pd.concat(tables, ignore_index=True)
    return parts[parts[ID].isin(ids)]
