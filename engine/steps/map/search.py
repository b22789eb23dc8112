"""The squares in which to look for more landslides."""

import geopandas as gpd
import numpy as np
import shapely

from engine.figures.palette import BLUE
from engine.grid import Grid
from engine.io.vector import write_vectors
from engine.maps.ground import values_at
from engine.maps.publish import MapGround
from engine.modelling.search_places import places_to_search
from engine.modelling.study_area import random_cells
from engine.progress import Progress
from engine.project import Draft, Layer, Style
from engine.steps.map.record import SearchSquare
from engine.text.phrases.maps import SEARCH_NEXT
from engine.workflow.kinds.maps import OUTSIDE_FILE, SEARCH_FILE, VALUES_FILE

PROBES = 30_000


def add_search_squares(
    result: Draft, grid: Grid, ground: MapGround, progress: Progress
) -> tuple[SearchSquare, ...]:
    """For a map whose values are written."""
    x, y = random_cells(ground.slopes, grid, PROBES, np.random.default_rng(0), evenly=True)
    values, guessed = (values_at(result.path(file), x, y, progress) for file in (VALUES_FILE, OUTSIDE_FILE))
    known = np.column_stack([ground.landslides.x, ground.landslides.y])
    area = np.count_nonzero(ground.slopes) * grid.cell**2
    centres, side = places_to_search(np.column_stack([x, y]), values, guessed, known, area)
    if len(centres):
        squares = shapely.box(*(centres - side / 2).T, *(centres + side / 2).T)
        frame = gpd.GeoDataFrame({"order": np.arange(len(squares)) + 1}, geometry=squares, crs=grid.crs)
        write_vectors(result.path(SEARCH_FILE), frame)
        style = Style(kind="shapes", colour=BLUE, fill=0.1)
        result.layers.append(Layer(file=SEARCH_FILE, title=SEARCH_NEXT, style=style))
    return tuple(SearchSquare(x=east, y=north, side_m=side) for east, north in centres.tolist())
