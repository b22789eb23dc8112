import json
from itertools import chain
from zipfile import ZipFile

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from engine.io import kml
from engine.io.geojson import write_geojson
from engine.io.placemarks import placemarks
from engine.io.shape_texts import pieces

RING = shapely.box(10, 10, 11, 11, ccw=False).difference(shapely.box(10.2, 10.2, 10.4, 10.4))
SHAPES = [
    RING,
    shapely.Point(1.5, -2.25),
    None,
    shapely.MultiPolygon([shapely.box(0, 0, 1, 1), RING]),
    shapely.LineString([(0, 0), (1e-7, 3)]),
    shapely.MultiPoint([(3, 4), (5, 6)]),
    shapely.MultiLineString([[(0, 0), (1, 1)], [(-0.5, -0.25), (2, 2), (3, 2)]]),
    shapely.GeometryCollection([shapely.MultiPoint([(3, 4)]), RING, shapely.Point(-1, -1)]),
]


def read_back(path, shapes, crs=None):
    write_geojson(path, pieces(gpd.GeoDataFrame(geometry=shapes), crs))
    features = json.loads(path.read_bytes())["features"]
    return [one["geometry"] and shapely.geometry.shape(one["geometry"]) for one in features]


@given(st.lists(st.sampled_from(SHAPES), min_size=1), st.text(), st.floats())
def test_gdal_reads_back_the_shapes_and_json_the_fields(tmp_path_factory, shapes, text, value):
    path = tmp_path_factory.mktemp("geojson") / "shapes.geojson"
    fields = {"note": text, "value": value, "count": pd.array([None] + [3] * (len(shapes) - 1), "Int64")}
    table = gpd.GeoDataFrame(fields | {"day": pd.Timestamp("2011-03-04")}, geometry=shapes, crs=4326)
    parts = table[:0], table[:1], table[:0], table[1:]
    write_geojson(path, chain.from_iterable(pieces(part, "EPSG:4326") for part in parts))
    for found, shape in zip(pyogrio.read_dataframe(path, columns=[]).geometry, shapes, strict=True):
        assert found is shape or found.normalize() == shape.normalize()
    first, *others = json.loads(path.read_bytes())["features"]
    finite = value if np.isfinite(value) else None
    assert first["properties"] == {"note": text, "value": finite, "count": None, "day": "2011-03-04T00:00:00"}
    assert all(repr(other["properties"]["count"]) == "3" for other in others)


def test_a_shape_is_cut_at_the_antimeridian_and_runs_anticlockwise(tmp_path):
    across = shapely.Polygon([(179, 0), (179, 1), (-179.5, 1), (-179.5, 0)])
    found, ring = read_back(tmp_path / "fiji.geojson", [across, RING], "EPSG:4326")
    assert ring.exterior.is_ccw and not ring.interiors[0].is_ccw
    assert found.equals(shapely.box(179, 0, 180, 1) | shapely.box(-180, 0, -179.5, 1))
    assert all(part.exterior.is_ccw for part in found.geoms)


@given(st.lists(st.tuples(st.floats(-1e9, 1e9), st.sampled_from([0, -1e-9, 0.999999999, -99.5, 1e6]))))
def test_numbers_are_rounded_as_python_rounds_them(tmp_path_factory, places):
    found = read_back(tmp_path_factory.mktemp("geojson") / "a.geojson", [*map(shapely.Point, places)])
    for point, (x, y) in zip(found, places, strict=True):
        assert abs(point.x - x) <= 0.51e-8 + np.spacing(abs(x)) and point.y == round(y, 8)


@pytest.mark.parametrize("gap", [1e-6, 4e-9, 1e-10, 1e-13])
def test_a_shape_keeps_the_decimals_that_it_needs_to_stay_valid(tmp_path, gap):
    turns = np.linspace(0, 6, 50)
    notched = shapely.Polygon([(0, 0), (1e-3, 0), (1e-3, 1e-3), (5e-4, gap), (0, 1e-3)]).segmentize(7e-5)
    shapes = [
        shapely.affinity.translate(shapely.affinity.rotate(notched, n, use_radians=True), n, 1) for n in turns
    ]
    found = read_back(tmp_path / "a.geojson", shapes, "EPSG:4326")
    assert shapely.is_valid(shapes).all() and shapely.is_valid(found).all()
    places = shapely.get_coordinates(found)
    assert np.array_equal(places, places.round(8)) == (gap == 1e-6)


def test_a_hole_that_touches_a_long_edge_stays_valid_in_degrees(tmp_path):
    shell = shapely.box(340_000, 3_818_000, 342_000, 3_819_000)
    holes = [[(341_000, y), (340_900, 3_818_500), (341_100, 3_818_500)] for y in (3_818_000, 3_819_000)]
    shapes = gpd.GeoSeries([shapely.Polygon(shell.exterior, [hole]) for hole in holes], crs=32643)
    assert shapes.is_valid.all() and not shapes.to_crs(4326).is_valid.all()
    found = gpd.GeoSeries(read_back(tmp_path / "a.geojson", list(shapes), "EPSG:32643"), crs=4326)
    assert found.is_valid.all()
    assert found.to_crs(32643).area.tolist() == pytest.approx(shapes.area.tolist(), rel=1e-4)


def test_a_shape_that_is_empty_or_lies_nowhere_is_null(tmp_path):
    shapes = [shapely.Polygon(), shapely.Point(1e30, 0), shapely.Point(500_000, 0)]
    assert read_back(tmp_path / "a.geojson", shapes, "EPSG:32643") == [None, None, shapely.Point(75, 0)]


def test_gdal_reads_back_every_kind_of_placemark(tmp_path):
    shapes = [shape for shape in SHAPES[:-1] if shape]
    depths = [None, *range(1, len(shapes))]
    [piece] = pieces(gpd.GeoDataFrame({"depth": pd.array(depths, "Int64")}, geometry=shapes), "EPSG:4326")
    with ZipFile(tmp_path / "all.kmz", "w") as archive, kml.document(archive, "", "") as file:
        file.write(placemarks(piece, piece.fields["depth"], pd.Series(["#000000"] * len(shapes)), {}))
    found = pyogrio.read_dataframe(tmp_path / "all.kmz")
    assert shapely.equals(found.geometry.array, shapes).all()
    assert found["depth"].fillna("").tolist() == found["Name"].tolist() == [str(n or "") for n in depths]
