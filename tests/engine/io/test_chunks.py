import datetime as dt
import sqlite3
import sys
import threading
from contextlib import closing

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely
from geopandas.testing import assert_geodataframe_equal
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import Cancelled
from engine.io import chunks
from engine.io.user_vectors import read_user_vectors
from engine.io.vector import read_vectors, write_vectors
from engine.progress import Progress

ROWS = 12
VALUES = {
    "text": ("str", "Río 崩"),
    "count": ("Int64", 7),
    "depth": ("float64", 1.5),
    "checked": ("boolean", True),
    "seen": ("datetime64[ms]", "2020-03-04"),
    "logged": ("datetime64[ms, UTC]", "2020-03-04T05:00:00Z"),
}


@pytest.fixture(scope="module", autouse=True)
def tiny_pieces():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "CHUNK_VERTICES", 300)
        patch.setattr(chunks, "FIRST_ROWS", 2)
        yield


def squares(count=ROWS):
    return shapely.box(np.arange(count), 0, np.arange(count) + 0.5, 1)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.lists(st.booleans(), min_size=ROWS, max_size=ROWS))
def test_pieces_give_what_one_call_gives_wherever_values_are_missing(tmp_path_factory, filled):
    folder = tmp_path_factory.mktemp("pieces")
    fields = {
        name: pd.Series([value if given else None for given in filled], dtype=dtype)
        for name, (dtype, value) in VALUES.items()
    }
    features = gpd.GeoDataFrame(fields, geometry=squares(), crs=32643)
    assert len(list(chunks.chunks(features))) > 3
    pyogrio.write_dataframe(features, folder / "whole.gpkg")
    write_vectors(folder / "chunks.gpkg", features)
    expected = pyogrio.read_dataframe(folder / "whole.gpkg")
    if not all(filled):
        expected = expected.astype({"count": "Int64", "checked": "boolean"})
    assert_geodataframe_equal(read_vectors(folder / "chunks.gpkg"), expected)


def test_later_rows_of_another_kind_are_not_forced_into_the_type_of_the_first(tmp_path):
    dates = pd.Series([dt.datetime(2020, 3, 4)] * (ROWS - 1) + ["unknown"], dtype=object)
    shapes = [*squares(ROWS - 1), shapely.Point(1, 2)]
    write_vectors(tmp_path / "mixed.gpkg", gpd.GeoDataFrame({"date": dates}, geometry=shapes, crs=32643))
    read = read_vectors(tmp_path / "mixed.gpkg")
    assert read["date"].iloc[[0, -1]].tolist() == ["2020-03-04 00:00:00", "unknown"]
    assert read.geometry.tolist() == shapes


def test_bounds_keep_to_the_shapes_that_touch_them(tmp_path):
    write_vectors(tmp_path / "row.gpkg", gpd.GeoDataFrame({"n": range(40)}, geometry=squares(40), crs=32643))
    assert sorted(read_vectors(tmp_path / "row.gpkg", bounds=(4.7, 0, 30.2, 1))["n"]) == list(range(5, 31))


@pytest.mark.parametrize("deleted", [(), (0, 3, 4, 20)])
def test_a_shapefile_gives_each_row_once_even_with_deleted_records(tmp_path, deleted):
    gpd.GeoDataFrame({"n": range(40)}, geometry=squares(40), crs=32643).to_file(tmp_path / "row.shp")
    table = bytearray((tmp_path / "row.dbf").read_bytes())
    header, record = int.from_bytes(table[8:10], "little"), int.from_bytes(table[10:12], "little")
    for row in deleted:
        table[header + row * record] = ord("*")
    (tmp_path / "row.dbf").write_bytes(table)
    assert read_user_vectors(tmp_path / "row.shp")["n"].tolist() == [n for n in range(40) if n not in deleted]


def test_a_geopackage_gives_each_row_once_even_with_gaps_in_its_numbers(tmp_path):
    features = gpd.GeoDataFrame({"n": range(40)}, geometry=squares(40), crs=32643)
    write_vectors(tmp_path / "row.gpkg", features, layer='a "row"')
    with closing(sqlite3.connect(tmp_path / "row.gpkg", isolation_level=None)) as database:
        database.execute('DELETE FROM "a ""row""" WHERE n = 0 OR n BETWEEN 3 AND 20')
    assert read_vectors(tmp_path / "row.gpkg")["n"].tolist() == [1, 2, *range(21, 40)]


def test_cancel_stops_a_write_between_pieces(tmp_path):
    stop = threading.Event()
    progress = Progress(lambda fraction, _: fraction > 0 and stop.set(), stop=stop)
    with pytest.raises(Cancelled):
        write_vectors(tmp_path / "row.gpkg", gpd.GeoDataFrame(geometry=squares(40), crs=32643), progress)
    assert 0 < len(read_vectors(tmp_path / "row.gpkg")) < 40


def test_python_runs_now_and_then_while_shapes_are_freed(monkeypatch):
    monkeypatch.setattr(chunks, "FREED_AT_ONCE", 10)
    shapes, calls = squares(45), []
    chunks.free_in_chunks(shapes)
    sys.setprofile(lambda frame, event, _: calls.append(frame.f_code.co_name) if event == "call" else None)
    del shapes
    sys.setprofile(None)
    assert calls.count("<lambda>") == 4
