"""Import the surveyed area, the assets, the districts they are summed by, and parcels."""

import geopandas as gpd
import pandas as pd
import shapely

from engine.errors import InputError
from engine.figures.palette import GREEN, HOUSES, ROADS, SURVEYED
from engine.imports.request import Request
from engine.imports.shapes import (
    ANY_SHAPE,
    named_field,
    requested_shapes,
    store_shapes,
    usable_shapes,
    with_clear_fields,
)
from engine.inventory.cleaning import LINE, POLYGON
from engine.io.vector import write_vectors
from engine.project import Draft, Layer, Style
from engine.text import tr
from engine.text.phrases import imports as words
from engine.workflow.kinds.places import AreaRecord, AssetsRecord, DistrictsRecord
from engine.workflow.kinds.shapes import CleaningRecord
from engine.workflow.kinds.zoning import PARCELS_FILE, ParcelsRecord

AREA_FILE = "area.gpkg"
SMALL_SURVEY = 0.01
NAME_WORDS = ("name", "nom", "district", "village")


def import_area(request: Request) -> None:
    shapes, cleaning = _on_the_grid(request, (POLYGON,))
    area = store_area(request.draft, with_clear_fields(request, shapes)).area_km2
    request.draft.record = AreaRecord(area_km2=area, **dict(cleaning))
    share = area / request.dem.area_km2
    if share < SMALL_SURVEY:
        request.progress.notice(words.SMALL_SURVEY(share=share))


def store_area(draft: Draft, shapes: gpd.GeoDataFrame) -> AreaRecord:
    write_vectors(draft.path(AREA_FILE), shapes, geometry_type="Unknown")
    draft.layers = [
        Layer(file=AREA_FILE, title=words.SURVEYED_AREA, style=Style(kind="shapes", colour=SURVEYED, fill=0))
    ]
    draft.record = record = AreaRecord(area_km2=shapes.union_all().area / 1e6)
    return record


def import_assets(request: Request) -> None:
    assets, cleaning = _on_the_grid(request, ANY_SHAPE)
    lines = int((shapely.get_dimensions(assets.geometry.array) == LINE).sum())
    store_shapes(request, "assets.gpkg", assets, ROADS if 2 * lines > len(assets) else HOUSES, 0.8)
    request.draft.record = AssetsRecord(count=len(assets), lines=lines, **dict(cleaning))


def import_districts(request: Request) -> None:
    districts, cleaning = _on_the_grid(request, (POLYGON,))
    districts = with_clear_fields(request, districts)
    texts = [
        field
        for field in districts.columns.drop("geometry")
        if pd.api.types.is_string_dtype(districts[field])
    ]
    if len(districts.columns) == 1:
        districts["name"], texts = [f"Area {number}" for number in districts.index], ["name"]
    likely = [field for field in texts if any(word in field.lower() for word in NAME_WORDS)]
    field = named_field(
        request,
        districts,
        likely or texts,
        tr("{name} does not show which field holds the names.", name=request.file_name),
    )
    store_shapes(request, "districts.gpkg", districts, GREEN, 0)
    request.draft.record = DistrictsRecord(count=len(districts), field=field, **dict(cleaning))


def import_parcels(request: Request) -> None:
    parcels, cleaning = _on_the_grid(request, (POLYGON,))
    store_shapes(request, PARCELS_FILE, parcels, "#555555", 0)
    request.draft.record = ParcelsRecord(count=len(parcels), **dict(cleaning))


def _on_the_grid(request: Request, dimensions: tuple[int, ...]) -> tuple[gpd.GeoDataFrame, CleaningRecord]:
    features, cleaning = usable_shapes(request, requested_shapes(request), dimensions)
    inside = features.intersects(shapely.box(*request.grid.bounds))
    if not inside.any():
        raise InputError(
            tr("Nothing in {name} lies on the DEM.", name=request.file_name),
            tr("Check that both show the same area."),
            field="file",
        )
    if not inside.all():
        request.progress.notice(words.FEATURES_OUTSIDE(count=(~inside).sum()))
    return features[inside], cleaning
