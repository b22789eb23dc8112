"""Find where debris starts, calibrate how far it runs, and follow it."""

from functools import partial
from typing import NamedTuple

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.errors import InputError
from engine.grid import Grid
from engine.inventory import ID
from engine.inventory.movements import MOVEMENTS
from engine.io.raster import read_codes, read_whole, read_whole_codes
from engine.io.raster_writer import NODATA, RasterWriter
from engine.maps.ground import read_landslides, read_parts, values_at, with_sources, without_repeats
from engine.modelling.study_area import ID_BLOCK
from engine.modelling.zone_rules import LEVEL_GROUND, first_high_zone, first_highest_zone
from engine.parallel import side_by_side
from engine.progress import Progress
from engine.project import Draft, Layer
from engine.rasterise import covered
from engine.reach.calibration import fit_of
from engine.reach.rule import GRADES, HIGH, MODERATE, SOURCE_ZONE
from engine.reach.sources import at_every_grade, cells_under, most_susceptible
from engine.reach.spreading import Hillsides
from engine.steps.reach.layers import HELD_OUT_FILE, LAYERS
from engine.steps.reach.rules import RuleGroup, find_rules
from engine.steps.reach.settings import ReachSettings
from engine.terrain.frame import Rows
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
    sources: Rows
    """The highest grade that each cell gives, or 0."""
    slid: np.ndarray
    """The cells that mapped landslides touch, as flat indices."""
    least_value: float | None = None
    held: float | None = None
    """The share of the mapped sources that have at least that value."""


def map_reach(run: Run[ReachSettings]) -> None:
    project, settings, progress, result = run.project, run.settings, run.progress, run.result(REACH.name)
    splits, chosen = parts_by_inventory(project, run.recipe.inputs), run.items("chosen")
    quiet, routing = progress.quiet(), progress.part(0, 0.3, tr("Routing debris"))

    def read_mapped() -> tuple[np.ndarray, np.ndarray, gpd.GeoDataFrame | None, Starts]:
        parts = read_parts(project, chosen, splits, quiet)
        shapes = with_sources(read_landslides(project, chosen, None, quiet), parts)
        ids, _, mapped = without_repeats(shapes, quiet)
        starts = (_from_map if settings.from_ == "susceptibility" else _from_sources)(run, mapped, quiet)
        return ids, mapped, None if parts is None else parts[parts[ID].isin(ids)], starts

    hillsides, found = side_by_side(
        lambda: Hillsides(partial(read_whole, run.path("dem"), quiet), run.grid.cell, routing), read_mapped
    )
    ids, mapped, parts, starts = found
    strips = [rows for rows, _ in run.grid.blocks()]
    if settings.from_ == "parts" and not any(
        starts.sources(rows)[hillsides.valid[rows]].any() for rows in strips
    ):
        raise InputError(
            tr("No mapped source lies on the DEM."),
            tr("Choose an inventory of this area, or another map."),
            field="inventory",
        )

    fitting = progress.part(0.3, 0.55, tr("Calibrating on mapped runouts"))
    kinds = movements_of(project, [item.name for item in chosen], ids)
    groups = find_rules(run, parts, ids, kinds, hillsides, fitting)
    rule, fits = min((group.rule for group in groups), key=lambda rule: rule.angle), []
    unset: tuple[RuleNumber, ...] = tuple(name for name in UNSET if getattr(settings, name) is None)
    if tested := [group.tests for group in groups if group.tests is not None]:
        tests = pd.concat(tested).assign(landslide_id=lambda rows: rows[ID] % ID_BLOCK)
        tests.to_csv(result.path(HELD_OUT_FILE), index=False)
        fits = [ReachFit(**fit_of(tests[tests["grade"] == grade])) for grade in GRADES]

    grades = _worst_grades(run, groups, starts, mapped, hillsides)
    grades.flat[starts.slid] = HIGH
    counts = _save(
        result,
        grades,
        starts.sources,
        hillsides.valid,
        run.grid,
        progress.part(0.9, 1, tr("Saving the reach")),
    )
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
        zone_km2=tuple((counts * run.grid.cell**2 / 1e6).tolist()),
        source_share=counts[SOURCE_ZONE] / counts.sum(),
        runout_share=counts[1:SOURCE_ZONE].sum() / counts.sum(),
        from_high_zones=settings.from_ == "susceptibility" and settings.source_share is None,
        least_susceptibility=starts.least_value,
        mapped_sources_held=starts.held,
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
            sources = at_every_grade(cells_under(mapped[group.members], run.grid, share.quiet()))
        grades = hillsides.graded(sources, group.rule, share)
        worst = grades if worst is None else np.maximum(worst, grades, out=worst)
    assert worst is not None
    return worst


def _save(
    result: Draft, grades: np.ndarray, sources: Rows, valid: np.ndarray, grid: Grid, progress: Progress
) -> np.ndarray:
    """Returns the cells of each zone: unreached, each grade, and sources."""

    def write(layer: Layer, share: Progress, *, shows_sources: bool) -> np.ndarray:
        counts = np.zeros(SOURCE_ZONE + 1, int)
        with RasterWriter(result.path(layer.file), grid, "uint8", overviews=True, progress=share) as file:
            for block in share.each(grid.blocks(256)):
                codes = np.maximum(grades[block], ~valid[block] * np.uint8(NODATA["uint8"]))
                if shows_sources:
                    np.maximum(codes, (sources(block[0]) > 0) * np.uint8(SOURCE_ZONE), out=codes)
                    counts += [np.count_nonzero(codes == zone) for zone in range(len(counts))]
                file.write(codes, block)
        return counts

    return side_by_side(
        lambda: write(LAYERS[0], progress.quiet(), shows_sources=False),
        lambda: write(LAYERS[1], progress, shows_sources=True),
    )[1]


def _from_sources(run: Run[ReachSettings], mapped: np.ndarray, progress: Progress) -> Starts:
    outlines = read_landslides(run.project, run.items("mapped"), None, progress)[1]
    slid = covered(outlines, run.grid, all_touched=True, progress=progress)
    return Starts(at_every_grade(cells_under(mapped, run.grid, progress)), np.flatnonzero(slid))


def _from_map(run: Run[ReachSettings], mapped: np.ndarray, progress: Progress) -> Starts:
    record, share, grid = MAP.read(run.item("susceptibility")), run.settings.source_share, run.grid
    slid = np.flatnonzero(read_whole_codes(run.path("susceptibility", LANDSLIDES_FILE), grid, progress))
    zones_file, count = run.path("susceptibility", ZONES_FILE), len(record.zones)

    def high_zones(rows: slice) -> np.ndarray:
        zones = read_codes(zones_file, (rows, slice(0, grid.width)))
        is_high, is_highest = zones >= first_high_zone(count), zones >= first_highest_zone(count)
        return np.maximum(is_high * np.uint8(MODERATE), is_highest * np.uint8(HIGH)) * (zones <= count)

    sources: Rows = high_zones
    if share is None:
        least = record.high_zones[0].from_
    else:
        values = read_whole(run.path("susceptibility"), progress)
        values[read_whole_codes(zones_file, grid, progress) == LEVEL_GROUND] = np.nan
        cells, least = most_susceptible(values, share / 100)
        cells.flat[slid] = True
        sources = at_every_grade(cells)
    x, y = shapely.get_coordinates(shapely.point_on_surface(mapped)).T
    own = values_at(run.path("susceptibility"), x, y, progress)
    own = own[~np.isnan(own)]
    return Starts(sources, slid, least, float(np.mean(own >= least)) if len(own) else None)
