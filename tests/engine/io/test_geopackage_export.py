import sqlite3
from contextlib import closing

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely
from geopandas.testing import assert_geodataframe_equal

from engine.errors import InputError
from engine.grid import Grid
from engine.io.geopackage import open_features
from engine.io.geopackage_export import copy_layer, write_polygons
from engine.io.outlines import polygons, traced
from engine.io.patch_blobs import patch_blobs
from engine.io.vector import read_vectors, write_vectors
from engine.progress import SILENT
from tests.files import CRS, LEFT, TOP, square

TWO = shapely.MultiPolygon([square(100, 0), square(200, 0)])
POINT = shapely.Point(LEFT, TOP)


@pytest.mark.parametrize(
    ("shapes", "kind", "dimension"),
    [
        ([square(0, 0), None, square(50, 0)], "Polygon", 2),
        ([square(0, 0), None, TWO], "MultiPolygon", 2),
        ([POINT, shapely.MultiPoint([POINT]), POINT], "MultiPoint", 0),
        ([POINT, TWO.boundary, POINT], "Unknown", 1),
        ([None] * 3, "Unknown", 2),
    ],
)
def test_a_copy_has_every_value_one_kind_of_shape_and_an_index(tmp_path, shapes, kind, dimension):
    fields = {
        'a "name"': ["x", None, "Ж"],
        "count": pd.array([1, None, 2**60], "Int64"),
        "flag": [True, False, True],
        "when": pd.to_datetime(["2011-03-04 05:06", None, "1999-01-01 00:00"]),
    }
    write_vectors(source := tmp_path / "own.gpkg", gpd.GeoDataFrame(fields, geometry=shapes, crs=CRS))
    path = tmp_path / "out.gpkg"
    assert copy_layer(source, path, "slides", SILENT) == dimension
    found, wanted, info = read_vectors(path), read_vectors(source), pyogrio.read_info(path, "slides")
    assert_geodataframe_equal(found, wanted)
    assert (info["geometry_type"], info["features"]) == (kind, 3)
    assert kind == "Unknown" or set(found.geom_type.dropna()) == {kind}
    assert info["capabilities"]["fast_spatial_filter"]
    assert len(pyogrio.read_dataframe(path, bbox=square(-5, -5, 300).bounds)) == 3 - shapes.count(None)


def test_a_copy_holds_nothing_that_was_deleted(tmp_path):
    features = gpd.GeoDataFrame({"note": ["public", "a secret"]}, geometry=[POINT] * 2, crs=CRS)
    write_vectors(source := tmp_path / "own.gpkg", features)
    with open_features(source, write=True) as table:
        table.delete([2])
    copy_layer(source, path := tmp_path / "out.gpkg", "slides", SILENT)
    assert b"public" in path.read_bytes() and b"a secret" not in path.read_bytes()


def test_a_damaged_file_is_not_taken_for_a_full_disk(tmp_path):
    write_vectors(source := tmp_path / "own.gpkg", gpd.GeoDataFrame(geometry=[TWO] * 3000, crs=CRS))
    with source.open("r+b") as file:
        file.seek(4096 * 100)
        file.write(b"\xff" * 4096 * 20)
    with pytest.raises(InputError, match="damaged"):
        copy_layer(source, tmp_path / "out.gpkg", "slides", SILENT)


@pytest.mark.parametrize("crs", [CRS, "+proj=tmerc +lon_0=74.3 +ellps=GRS80", None])
def test_gdal_reads_patches_as_the_polygons_that_shapely_makes(tmp_path, crs):
    codes = np.random.default_rng(0).choice(3, (40, 50), p=[0.1, 0.7, 0.2])
    rings, grid = traced(codes, codes > 0), Grid(LEFT, TOP, 2.5, 50, 40, crs)

    def rows(system):
        blobs, areas = patch_blobs(rings, grid, system)
        return zip(blobs, areas.tolist(), strict=True)

    write_polygons(path := tmp_path / "a.gpkg", "zones", grid, {"area": "REAL"}, rows, SILENT)
    found, wanted = pyogrio.read_dataframe(path), polygons(rings, grid)
    assert found.crs == crs and shapely.get_num_interior_rings(wanted).any()
    assert shapely.equals_identical(found.geometry.array, wanted).all()
    assert found["area"].tolist() == shapely.area(wanted).tolist()
    with closing(sqlite3.connect(path)) as database:
        boxes = database.execute(
            "SELECT minx, miny, maxx, maxy FROM rtree_zones_geometry ORDER BY id"
        ).fetchall()
    assert np.allclose(boxes, shapely.bounds(wanted), rtol=0, atol=1)
