"""The shapes that keep their exact outlines: mapped landslides, parcels and overrides."""

import numpy as np
import pandas as pd
import shapely

from engine.grid import Grid
from engine.inventory.cleaning import keep_clear_of
from engine.io.outlines import outlines
from engine.io.raster import read_whole_codes
from engine.io.vector import read_vectors
from engine.rasterise import burn
from engine.steps.zoning.cells import ZonedCells
from engine.steps.zoning.settings import ZoningSettings
from engine.steps.zoning.shapes import parcel_zones
from engine.text.phrases.zoning import OVERRIDE_ON_LANDSLIDE
from engine.workflow.kinds.maps import LANDSLIDES_FILE
from engine.workflow.kinds.zoning import Override
from engine.workflow.step import Run
from engine.zoning.cutting import without
from engine.zoning.reasons import REASON_VALUES
from engine.zoning.rules import EMPTY, Reason

OWN_FIELDS = "zone", "label", "reason", "stability"


def exact_shapes(
    run: Run[ZoningSettings], cells: ZonedCells, slides: np.ndarray, overrides: pd.DataFrame, worst: int
) -> tuple[list[pd.DataFrame], tuple[Override, ...]]:
    """Tables to lay over the patches, one after another and the landslides first. They are marked in `cells`."""
    grid, progress, ground = run.grid, run.progress.quiet(), _ground(cells, run.grid)
    slides = _within(slides, ground)
    slides = slides[shapely.area(slides) > 0]
    tables = [pd.DataFrame({"zone": worst, "reason": REASON_VALUES[Reason.LANDSLIDE], "geometry": slides})]
    slid = read_whole_codes(run.path("susceptibility", LANDSLIDES_FILE), grid, progress).view(bool)
    for block in progress.each(grid.blocks(64)):
        cells.mark(block, slid[block], worst, Reason.LANDSLIDE)
    if item := run.optional("parcels"):
        parcels = keep_clear_of(read_vectors(run.project.path(item), progress=progress), OWN_FIELDS)[0]
        zoned = parcel_zones(parcels, cells.zones, cells.reasons, grid, progress)
        zoned["geometry"] = _within(zoned["geometry"].to_numpy(), ground)
        zoned = zoned[shapely.area(zoned["geometry"].to_numpy()) > 0].sort_values("zone", kind="stable")
        tables.append(zoned)
        zones = zoned["zone"].to_numpy(np.uint8)
        burnt = burn(zoned["geometry"].to_numpy(), grid, zones, fill=EMPTY, progress=progress)
        cells.mark(np.s_[:, :], (burnt != EMPTY) & (burnt != cells.zones) & ~slid, burnt, Reason.PARCEL)
    listed = []
    for row in progress.each(list(overrides.itertuples())):
        drawn = _within(np.array([row.geometry]), ground)
        (shape,) = without(drawn, slides)
        if shape.area < drawn[0].area * (1 - 1e-9):
            progress.notice(OVERRIDE_ON_LANDSLIDE(number=row.number))
        if shape.area:
            reason = f"{REASON_VALUES[Reason.OVERRIDE]} {row.number}: {row.reason}"
            tables.append(pd.DataFrame({"zone": row.zone, "reason": reason, "geometry": [shape]}))
            block = grid.block_around(shape.bounds)
            inside, touched = (burn(drawn, grid.part(block), all_touched=every) for every in (False, True))
            # A cell that is only partly covered can be raised, but not lowered.
            covered = (inside | (touched & (cells.zones[block] < row.zone))) & ~slid[block]
            cells.mark(block, covered, row.zone, Reason.OVERRIDE)
        facts = {name: getattr(row, name) for name in ("number", "zone", "reason", "author", "date")}
        listed.append(Override(**facts, area_km2=shape.area / 1e6))
    return tables, tuple(listed)


def _ground(cells: ZonedCells, grid: Grid) -> shapely.Geometry:
    """The outline of the cells that have a height."""
    if (on_dem := cells.zones != EMPTY).all():
        return shapely.box(*grid.bounds)
    return shapely.multipolygons(outlines(on_dem.view(np.uint8), on_dem, grid)[0])


def _within(shapes: np.ndarray, ground: shapely.Geometry) -> np.ndarray:
    shapely.prepare(ground)
    clipped = shapes.copy()
    for index in np.flatnonzero(~shapely.covers(ground, shapes)):
        parts = shapely.get_parts(shapely.intersection(shapes[index], ground))
        clipped[index] = shapely.MultiPolygon([part for part in parts if part.area])
    return clipped
