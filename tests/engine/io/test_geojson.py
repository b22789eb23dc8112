import json

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import shapely
from hypothesis import given
from hypothesis import strategies as st

from engine.io import kml
from engine.io.geojson import write_geojson

RING = shapely.box(10, 10, 11, 11, ccw=False).difference(shapely.box(10.2, 10.2, 10.4, 10.4))
SHAPES = [
    RING,
    shapely.Point(1.5, -2.25),
    None,
    shapely.MultiPolygon([shapely.box(0, 0, 1, 1), RING]),
    shapely.LineString([(0, 0), (1e-7, 3)]),
    shapely.MultiPoint([(3, 4), (5, 6)]),
]


@given(st.lists(st.sampled_from(SHAPES), min_size=1), st.text(), st.floats())
def test_gdal_reads_back_the_shapes_and_json_the_fields(tmp_path_factory, shapes, text, value):
    path = tmp_path_factory.mktemp("geojson") / "shapes.geojson"
    fields = {"note": text, "value": value, "count": pd.array([None] + [3] * (len(shapes) - 1), "Int64")}
    table = gpd.GeoDataFrame(fields | {"day": pd.Timestamp("2011-03-04")}, geometry=shapes, crs=4326)
    write_geojson(path, [table[:1], table[:0], table[1:]])
    for found, shape in zip(pyogrio.read_dataframe(path, columns=[]).geometry, shapes, strict=True):
        assert found is shape or found.equals(shape)
    first, *others = json.loads(path.read_bytes())["features"]
    finite = value if np.isfinite(value) else None
    assert first["properties"] == {"note": text, "value": finite, "count": None, "day": "2011-03-04T00:00:00"}
    assert all(repr(other["properties"]["count"]) == "3" for other in others)


def test_a_shape_is_cut_at_the_antimeridian_and_runs_anticlockwise(tmp_path):
    across = shapely.Polygon([(179, 0), (179, 1), (-179.5, 1), (-179.5, 0)])
    write_geojson(tmp_path / "fiji.geojson", [gpd.GeoDataFrame(geometry=[across], crs=4326)])
    (found,) = pyogrio.read_dataframe(tmp_path / "fiji.geojson").geometry
    assert found.equals(shapely.box(179, 0, 180, 1) | shapely.box(-180, 0, -179.5, 1))
    assert all(part.exterior.is_ccw for part in found.geoms)


def test_gdal_reads_back_every_kind_of_placemark(tmp_path):
    shapes = np.array([shape for shape in SHAPES if shape])
    marks = kml.placemarks(shapes, ["name"] * len(shapes), ["#000000"] * len(shapes), {}, {})
    (tmp_path / "all.kml").write_text(kml.opening("", "") + "".join(marks) + kml.CLOSING)
    assert shapely.equals(pyogrio.read_dataframe(tmp_path / "all.kml").geometry.array, shapes).all()
