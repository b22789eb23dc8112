"""Cut the slopes into units, and save them as polygons and as cells."""

import geopandas as gpd
import numpy as np

from engine.errors import InputError
from engine.figures.palette import INK
from engine.io.outlines import outlines
from engine.io.raster import read_whole
from engine.io.raster_writer import NODATA, RasterWriter
from engine.io.vector import write_vectors
from engine.maps.ground import read_falls
from engine.modelling.level_ground import LEAST_SLOPES, can_fail
from engine.project import Layer, Style
from engine.steps.units.record import CutUnitsRecord
from engine.steps.units.settings import UnitsSettings
from engine.terrain.slope_units import slope_units, smallest_area_for
from engine.text import tr
from engine.text.phrases.terrain import SMALLEST_UNIT_RAISED
from engine.workflow.kinds import DEM, UNITS
from engine.workflow.kinds.units import UNIT_FIELD, UNIT_NUMBERS_FILE, UNITS_FILE
from engine.workflow.step import Run

HECTARE = 10_000
LAYER = Layer(file=UNITS_FILE, style=Style(kind="shapes", colour=INK, fill=0.08), opacity=0.6)


def cut_units(run: Run[UnitsSettings]) -> None:
    grid, progress, result = run.grid, run.progress, run.result(UNITS.name)
    wanted = run.settings.smallest and run.settings.smallest * HECTARE
    smallest = smallest_area_for(grid.cell, wanted)
    if wanted and smallest > wanted:
        progress.notice(SMALLEST_UNIT_RAISED(cell=grid.cell, size=smallest / HECTARE))
    slopes = can_fail(
        read_falls(run.project, progress.part(0, 0.1, tr("Finding the slopes"))), LEAST_SLOPES[0]
    )
    cutting = progress.part(0.1, 0.8, tr("Following ridges and streams"))
    units, totals = slope_units(
        read_whole(run.path("dem"), progress.quiet()), grid.cell, slopes, smallest, cutting
    )
    cells = totals.cells[1:]
    if not len(cells):
        raise InputError(
            tr("The DEM has no slope of {size:,.2f} ha or more.", size=smallest / HECTARE),
            tr("Choose a lower size for the smallest unit, or check that the DEM's heights are in metres."),
            field="smallest",
        )

    saving = progress.part(0.8, 1, tr("Saving the slope units"))
    with RasterWriter(result.path(UNIT_NUMBERS_FILE), grid, "int32") as writer:
        for block in saving.part(0, 0.2).each(grid.blocks()):
            writer.write(np.where(units[block], units[block], NODATA["int32"]), block)
    # Both come in the order of each unit's first cell.
    shapes, numbers = outlines(units, units > 0, grid)
    hectares = cells * grid.cell**2 / HECTARE
    fields = {
        UNIT_FIELD: numbers,
        "area_ha": hectares.round(4),
        "mean_slope": totals.mean_slopes.round(1),
        "aspect_cv": totals.circular_variances.round(3),
    }
    table = gpd.GeoDataFrame(fields, geometry=shapes, crs=grid.crs)
    write_vectors(result.path(UNITS_FILE), table, saving.part(0.6, 1))
    low, median, high = np.percentile(hectares, (5, 50, 95)).tolist()
    result.layers = [LAYER]
    result.record = CutUnitsRecord(
        count=len(cells),
        median_ha=median,
        circular_variance=totals.circular_variance,
        smallest_ha=smallest / HECTARE,
        usual_ha=(low, high),
        coverage=cells.sum() / DEM.read(run.item("dem")).cells,
    )
