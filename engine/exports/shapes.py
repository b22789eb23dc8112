"""Shapes as a GeoPackage, a shapefile or GeoJSON, and their fields as a table."""

from pathlib import Path

import geopandas as gpd
import pandas as pd

from engine.exports.contents import format_of
from engine.exports.layers import LayerSource
from engine.exports.qgis_style import shapes_qml
from engine.figures.map_layers import layer_label
from engine.io.datums import crs_on_globe
from engine.io.geopackage import SHAPE_FIELD
from engine.io.geopackage_export import copy_layer
from engine.io.printable import distinct, one_line
from engine.io.shapefile import by_kind, fit_for_shapefile, write_shapefile
from engine.io.vector import write_vectors
from engine.progress import Progress
from engine.text import ENGLISH, speaking
from engine.text.phrases.exports import LOCAL_GEOJSON, SHAPES_APART


def write_shapes(source: LayerSource, path: Path, progress: Progress) -> None:
    """What loads numba is imported only where it is needed."""
    writers = {".gpkg": _write_geopackage, ".shp": _write_shapefiles, ".geojson": _write_geojson}
    writers[format_of(path)](source, path, progress)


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


def _write_geopackage(source: LayerSource, path: Path, progress: Progress) -> None:
    with speaking(ENGLISH):  # Programs read a table by its name.
        name = _table_name(layer_label(source.item, source.layer))
    if source.layer.is_raster:
        from engine.exports.patches import as_shapes, write_patches

        write_patches(source, path, name, progress)
        _add_style(path, name, shapes_qml(as_shapes(source.layer), 2))
    else:
        dimension = copy_layer(source.path, path, name, progress)
        _add_style(path, name, shapes_qml(source.layer, dimension))


def _write_shapefiles(source: LayerSource, path: Path, progress: Progress) -> None:
    if source.layer.is_raster:
        from engine.exports.patches import patch_tables

        write_shapefile(path, patch_tables(source, progress), "Polygon", progress.quiet())
        return
    features = fit_for_shapefile(source.features(progress), progress.notice)
    for n, (kind, part) in enumerate(by_kind(features).items() or [("", features)]):
        file = path.with_stem(f"{path.stem}_{kind}") if n else path
        if n:
            progress.notice(SHAPES_APART[kind](file=file.name))
        write_shapefile(file, [part], _geometry_type(part), progress)


def _write_geojson(source: LayerSource, path: Path, progress: Progress) -> None:
    from engine.io.geojson import write_geojson
    from engine.io.shape_texts import pieces

    project = source.project
    if not project.grid.crs:
        progress.notice(LOCAL_GEOJSON)
    if source.layer.is_raster:
        from engine.exports.patches import patch_tables

        crs = crs_on_globe(project.grid) if project.grid.crs else None
        tables = patch_tables(source, progress)
        write_geojson(path, (piece for table in tables for piece in pieces(table, crs, progress.quiet())))
    else:
        write_geojson(path, source.pieces(progress))


def _geometry_type(features: gpd.GeoDataFrame) -> str:
    kinds = set(features.geom_type.dropna())
    return max(kinds, key=len) if len({kind.removeprefix("Multi") for kind in kinds}) == 1 else "Polygon"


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
        "f_geometry_column": SHAPE_FIELD,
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
