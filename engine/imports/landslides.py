"""Import an inventory, or the mapped sources of its landslides."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.errors import InputError
from engine.figures.palette import PURPLE, VERMILION
from engine.imports.absences import drops_landslides, refuse_background
from engine.imports.columns import with_date_and_type, with_presence
from engine.imports.request import Request
from engine.imports.shapes import requested_shapes, store_shapes, usable_shapes, with_clear_fields
from engine.inventory import ID
from engine.inventory.cleaning import POINT, POLYGON
from engine.io.file_kinds import are_photos
from engine.io.raster import sample_raster
from engine.io.vector import write_vectors
from engine.parallel import in_batches
from engine.progress import SILENT, Progress
from engine.project import Draft, Layer, Style
from engine.text import listed_ids, tr
from engine.text.phrases import imports as words
from engine.workflow.kinds.landslides import (
    InventoryRecord,
    OwnInventoryRecord,
    SourcesRecord,
)
from engine.workflow.kinds.shapes import ColumnRecord

INVENTORY_FILE = "landslides.gpkg"
HUGE_SHARE = 0.5


def import_inventory(request: Request) -> None:
    selective = []

    def note(whole: gpd.GeoDataFrame, kept: gpd.GeoDataFrame) -> None:
        selective.append(drops_landslides(whole, kept))

    if are_photos(request.paths):
        from engine.imports.photos import photo_points  # loads Pillow

        features = photo_points(request, note)
    else:
        features = requested_shapes(request, 0, note)
    columns = with_date_and_type(features, request.columns or ColumnRecord(), request.progress)
    request.columns = with_presence(
        request.project, request.file_name, features, columns, request.options.where, request.progress
    )
    landslides, cleaning = usable_shapes(request, features, (POLYGON, POINT), duplicates="shape and facts")
    landslides = _numbered(request, landslides)
    _check_places(request, landslides)
    sizes = store_inventory(request.draft, landslides, request.progress.quiet())
    row_filter = request.options.where if any(selective) else None
    request.draft.record = OwnInventoryRecord(**dict(sizes), **dict(cleaning), row_filter=row_filter)


def import_sources(request: Request) -> None:
    features = requested_shapes(request)
    if not request.options.where:
        refuse_background(request.project, request.file_name, features)
    sources, cleaning = usable_shapes(request, features, (POLYGON,), duplicates="shape")
    store_shapes(request, "sources.gpkg", sources, PURPLE, 0.15)
    request.draft.record = SourcesRecord(count=len(sources), **dict(cleaning))


def store_inventory(
    draft: Draft, landslides: gpd.GeoDataFrame, progress: Progress = SILENT
) -> InventoryRecord:
    """Fill the draft of any item of the kind `inventory`, however its landslides were found."""
    # Editing may put a point among outlines, or leave an outline in several parts.
    write_vectors(draft.path(INVENTORY_FILE), landslides, progress, geometry_type="Unknown")
    draft.layers = [Layer(file=INVENTORY_FILE, style=Style(kind="shapes", colour=VERMILION))]
    areas = landslides.area
    polygons, area = int((areas > 0).sum()), float(areas.sum()) / 1e6
    draft.record = record = InventoryRecord(
        count=len(landslides), polygons=polygons, points=len(landslides) - polygons, area_km2=area
    )
    return record


def _numbered(request: Request, landslides: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """Number landslides by their row in the file, unless it is our own export with its numbers intact."""
    given = landslides.get(ID)
    if given is not None and pd.api.types.is_integer_dtype(given) and given.is_unique and given.min() > 0:
        return with_clear_fields(request, landslides)
    landslides = with_clear_fields(request, landslides, [ID])
    landslides.insert(0, ID, landslides.index)
    return landslides


def _check_places(request: Request, landslides: gpd.GeoDataFrame) -> None:
    outside = pd.Index(landslides[ID][_off_the_dem(request, landslides)])
    if len(outside) == len(landslides):
        raise InputError(
            tr(
                "None of the landslides in {name} overlaps the DEM where it has heights.",
                name=request.file_name,
            ),
            tr("Check that both show the same area, and that the coordinate system is right."),
            field="crs",
        )
    if len(outside):
        request.progress.notice(words.LANDSLIDES_OUTSIDE(ids=listed_ids(outside)))
    study_area = request.dem.area_km2 * 1e6
    if len(huge := pd.Index(landslides[ID][landslides.area > HUGE_SHARE * study_area])):
        request.progress.notice(words.HUGE_LANDSLIDES(ids=listed_ids(huge)))


def _off_the_dem(request: Request, landslides: gpd.GeoDataFrame) -> np.ndarray:
    """Those of which neither a vertex nor a point inside has a height. For most, the first vertex tells."""
    grid, shapes = request.grid, landslides.geometry.to_numpy()

    def have_heights(places: np.ndarray) -> np.ndarray:
        if request.dem.cells == grid.size:
            return grid.holds(*grid.cells(*places.T))
        return ~np.isnan(sample_raster(request.project.path(request.project["dem"]), *places.T))

    def first_vertices(some: np.ndarray) -> np.ndarray:
        counts = shapely.get_num_coordinates(some)
        return shapely.get_coordinates(some)[np.cumsum(counts) - counts]

    progress = request.progress.quiet()
    off = ~have_heights(np.vstack([first_vertices(some) for some in in_batches(shapes, progress)]))
    for rows in in_batches(np.flatnonzero(off), progress):
        for tried in (shapes[rows], shapely.point_on_surface(shapes[rows])):
            places, owners = shapely.get_coordinates(tried, return_index=True)
            off[rows[owners[have_heights(places)]]] = False
    return off
