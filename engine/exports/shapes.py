"""Shapes as a GeoPackage, a shapefile or GeoJSON, and their fields as a table."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd
import shapely

from engine.exports.layers import LayerSource
from engine.exports.qgis_style import shapes_qml
from engine.exports.rasters import as_shapes, polygons
from engine.figures.map_layers import layer_label
from engine.io.chunks import chunks
from engine.io.datums import crs_on_globe
from engine.io.geojson import write_geojson
from engine.io.printable import distinct, one_line
from engine.io.shapefile import by_kind, fit_for_shapefile, verify_shapefile
from engine.io.vector import write_vectors
from engine.progress import Progress
from engine.project import Layer
from engine.text import ENGLISH, speaking
from engine.text.phrases.exports import LOCAL_GEOJSON, SHAPES_APART


def write_shapes(source: LayerSource, path: Path, progress: Progress) -> None:
    project, item, layer, suffix = source.project, source.item, source.layer, path.suffix.lower()
    with speaking(ENGLISH):  # Programs read a table by its name.
        title = layer_label(item, layer)
    if suffix == ".geojson" and not project.grid.crs:
        progress.notice(LOCAL_GEOJSON)
    globe = crs_on_globe(project.grid) if suffix == ".geojson" and project.grid.crs else None

    def placed(table: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
        return table.set_crs(globe, allow_override=True).to_crs(4326) if globe else table

    if layer.is_raster:
        tables = map(placed, polygons(project, item, layer, progress))
        _write(path, tables, "Polygon", as_shapes(layer), title, progress.quiet())
        return
    features = source.features(progress)
    files = {path: placed(features)}
    if suffix == ".shp":
        features = fit_for_shapefile(features, progress.notice)
        first, *others = by_kind(features).items() or [("", features)]
        files = {path: first[1]} | {path.with_stem(f"{path.stem}_{kind}"): part for kind, part in others}
        for kind, _ in others:
            progress.notice(SHAPES_APART[kind](file=f"{path.stem}_{kind}.shp"))
    for file, part in files.items():
        kind = _geometry_type(part, suffix)
        _write(file, [part], kind, layer, title, progress)


def attribute_table(source: LayerSource, progress: Progress) -> pd.DataFrame:
    """The fields, and where each shape lies."""
    project, features = source.project, source.features(progress)
    table, inner = pd.DataFrame(features.drop(columns="geometry")), features.representative_point()
    places = {"easting": inner.x.round(2), "northing": inner.y.round(2)}
    if project.grid.crs:
        degrees = inner.set_crs(crs_on_globe(project.grid), allow_override=True).to_crs(4326)
        places |= {"latitude": degrees.y.round(7), "longitude": degrees.x.round(7)}
    names = distinct([*table.columns, *places], 1000)[len(table.columns) :]
    return table.assign(**dict(zip(names, places.values(), strict=True)))


def _geometry_type(features: gpd.GeoDataFrame, suffix: str) -> str:
    kinds = set(features.geom_type.dropna())
    if len({kind.removeprefix("Multi") for kind in kinds}) == 1:
        return max(kinds, key=len)
    return "Polygon" if suffix == ".shp" else "Unknown"


def _write(
    path: Path, tables: Iterable[gpd.GeoDataFrame], kind: str, layer: Layer, title: str, progress: Progress
) -> None:
    suffix = path.suffix.lower()
    options: dict[str, Any] = {"geometry_type": kind, "promote_to_multi": kind.startswith("Multi")}
    if suffix == ".geojson":
        write_geojson(path, (piece for table in tables for piece in chunks(table, progress, cost=2)))
        return
    if suffix == ".gpkg":
        options["layer"] = name = _table_name(title)
    dimension, count = 2, 0
    for n, table in enumerate(tables):
        write_vectors(path, table, progress, append=n > 0, **options)
        count += len(table)
        if len(table):
            dimension = max(0, int(shapely.get_dimensions(table.geometry.array).max()))
    if suffix == ".gpkg":
        _add_style(path, name, shapes_qml(layer, dimension))
    else:
        verify_shapefile(path, count)


def _table_name(title: str) -> str:
    name = "".join(letter if letter.isalnum() or not letter.isascii() else "_" for letter in one_line(title))
    name = name.strip("_").lower()
    return (
        name if name and not name.startswith(("gpkg", "sqlite", "rtree", "layer_styles")) else f"the_{name}"
    )


def _add_style(path: Path, table: str, qml: str) -> None:
    """The table in which QGIS looks for a layer's default style."""
    row = {
        "f_table_catalog": "",
        "f_table_schema": "",
        "f_table_name": table,
        "f_geometry_column": "geometry",
        "styleName": table,
        "styleQML": qml,
        "styleSLD": "",
        "useAsDefault": True,
        "description": "",
        "owner": "",
        "ui": "",
        "update_time": pd.Timestamp.now("UTC").floor("s"),
    }
    write_vectors(path, pd.DataFrame([row]), layer="layer_styles", layer_options={"FID": "id"})
