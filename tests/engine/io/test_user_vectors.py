import json

import geopandas as gpd
import pandas as pd
import pyogrio
import pytest
import shapely

from engine.errors import LimitError
from engine.inventory.dates import read_dates
from engine.io import chunks
from engine.io.user_vectors import read_user_vectors
from engine.io.vector import MAX_FIELDS, read_vectors, write_vectors
from tests.files import CRS, square

TIMES = ["2021-01-01T00:30:00+01:00", "2021-07-01T00:30:00+02:00", None, "2021-08-01T23:30:00-05:00"]


@pytest.mark.parametrize("suffix", [".geojson", ".gpkg", ".fgb", ".gml", ".kml", ".gpx", ".shp"])
@pytest.mark.parametrize("rows", [1, 500])
def test_local_days_are_kept_across_offsets(tmp_path, monkeypatch, suffix, rows):
    monkeypatch.setattr(chunks, "FIRST_ROWS", rows)
    field = "timestamp" if suffix == ".kml" else "time"
    points = [
        {"type": "Feature", "properties": {field: time}, "geometry": {"type": "Point", "coordinates": [n, 2]}}
        for n, time in enumerate(TIMES)
    ]
    (source := tmp_path / "source.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": points})
    )
    features = pyogrio.read_dataframe(source, mixed_offsets_as_utc=False, datetime_as_string=suffix == ".shp")
    pyogrio.write_dataframe(
        features, path := tmp_path / f"a{suffix}", driver="LIBKML" if suffix == ".kml" else None
    )
    write_vectors(tmp_path / "stored.gpkg", read_user_vectors(path))
    stored = read_vectors(tmp_path / "stored.gpkg")
    days = read_dates(stored[field].iloc[stored.geometry.x.argsort()]).first
    assert days.astype("datetime64[D]").astype(str).tolist() == [
        "2021-01-01",
        "2021-07-01",
        "NaT",
        "2021-08-01",
    ]


def test_too_many_fields_are_named_as_the_cause(tmp_path):
    table = pd.DataFrame([range(MAX_FIELDS + 1)]).add_prefix("f")
    wide = gpd.GeoDataFrame(table, geometry=[square(0, 0)], crs=CRS)
    with pytest.raises(LimitError, match="1,999 fields"):
        write_vectors(tmp_path / "a.gpkg", wide)
    write_vectors(tmp_path / "a.gpkg", wide.drop(columns="f0"))
    assert read_vectors(tmp_path / "a.gpkg").shape == (1, MAX_FIELDS + 1)


@pytest.mark.parametrize("suffix", [".geojson", ".shp", ".gpkg"])
def test_a_field_called_geometry_is_kept(tmp_path, suffix):
    shapes = gpd.GeoSeries([shapely.Point(1, 2), shapely.Point(3, 4)], crs=4326)
    given = gpd.GeoDataFrame({"geometry": ["planar", "wedge"], "depth": [2, 3], "at": shapes}, geometry="at")
    given.to_file(path := tmp_path / f"slides{suffix}")
    found = read_user_vectors(path)
    assert list(found) == ["geometry_text", "depth", "geometry"] and found.crs == shapes.crs
    assert (
        list(found["geometry_text"]) == ["planar", "wedge"]
        and found.geom_equals(shapes.set_axis([1, 2])).all()
    )
