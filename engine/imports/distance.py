"""Import roads, rivers or faults as the distance to them."""

import shapely

from engine.distance import DistanceField
from engine.errors import InputError
from engine.imports.factors import store_factor
from engine.imports.request import Request
from engine.imports.shapes import ANY_SHAPE, requested_shapes, usable_shapes, with_clear_fields
from engine.io.raster_source import SourceCells
from engine.io.vector import write_vectors
from engine.project import Layer, Style
from engine.text import tr
from engine.text.phrases import imports as words

BITS = 13
"""Of a distance: within 6 cm in a kilometre, in less than half the room."""


def import_distance(request: Request) -> None:
    grid = request.grid
    # A fault beyond the DEM's edge is still the nearest one to the cells along that edge.
    margin = 2 * max(grid.shape) * grid.cell
    features, cleaning = usable_shapes(request, requested_shapes(request, margin / 2), ANY_SHAPE)
    features = features.clip(shapely.box(*grid.bounds).buffer(margin, join_style="mitre").bounds, sort=True)
    if features.empty:
        raise InputError(
            tr("Nothing in {name} lies on or near the DEM.", name=request.file_name),
            tr("Check that both show the same area."),
            field="file",
        )
    field = DistanceField(features.geometry.to_numpy(), grid.cell)
    distances = SourceCells(grid.blocks(512, 1024), lambda block: field.on(grid.part(block)))
    store_factor(request, distances, cleaning, unit="m", bits=BITS)
    write_vectors(request.draft.path("features.gpkg"), with_clear_fields(request, features))
    style = Style(kind="shapes", colour="#333333", fill=0.1)
    request.draft.layers.append(Layer(file="features.gpkg", title=words.FEATURES, style=style))
