import csv
import re
from datetime import datetime

import geopandas as gpd
import numpy as np
import openpyxl
import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from engine.io.printable import distinct
from engine.io.shapefile import fit_for_shapefile
from engine.io.spreadsheet import write_csv
from engine.io.workbook import write_xlsx

AWKWARD = st.text("=+-@#;,\"' \t\n1a(Ж", min_size=1, max_size=8)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@given(st.lists(AWKWARD, min_size=2, max_size=6), st.sampled_from(["str", "object", "category"]))
def test_no_text_becomes_a_formula(folder, texts, dtype):
    table = pd.DataFrame({texts[0]: pd.Series(texts[1:], dtype=dtype)})
    write_csv(folder / "a.csv", table)
    write_xlsx(folder / "a.xlsx", [(texts[0], table)])
    with (folder / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for [cell] in csv.reader(file)]
    assert [cell.replace("'", "") for cell in cells] == [text.replace("'", "") for text in texts]
    assert all(
        re.fullmatch(r"[-+][\d,]+", cell) or not cell.lstrip().startswith(tuple("=+-@")) for cell in cells
    )
    [column] = openpyxl.load_workbook(folder / "a.xlsx").active.columns
    assert [(cell.value, cell.data_type) for cell in column] == [(text, "s") for text in texts]


def test_a_workbook_keeps_each_kind_of_value(folder):
    values = {
        "float32": np.float32(0.1),
        "long id": 2**60 + 1,
        "infinite": np.inf,
        "flag": True,
        "day": pd.Timestamp("2005-10-08"),
        "zoned": pd.Timestamp("2005-10-08 08:50+05:00"),
        "control": "a\x00b",
        "missing": pd.NaT,
    }
    write_xlsx(
        folder / "b.xlsx", [("One", pd.DataFrame({name: [value] for name, value in values.items()}))] * 2
    )
    book = openpyxl.load_workbook(folder / "b.xlsx")
    assert book.sheetnames == ["One", "One_2"]
    wanted = (
        0.1,
        str(2**60 + 1),
        "inf",
        True,
        datetime(2005, 10, 8),
        "2005-10-08T08:50:00+05:00",
        "a b",
        None,
    )
    assert list(book.active.values)[1] == wanted


@given(st.lists(st.text("aAЖ_2", min_size=1, max_size=12), max_size=12))
def test_shortened_names_fit_and_stay_apart(names):
    short = distinct(names, 10)
    assert len({name.casefold() for name in short}) == len(names)
    assert all(len(name.encode()) <= 10 for name in short)


def test_a_name_that_fits_is_not_taken_by_one_that_was_shortened():
    assert distinct(["confidence_input", "confidence"], 10) == ["confiden_2", "confidence"]


def test_text_too_long_for_a_shapefile_is_cut_between_letters_and_told():
    told = []
    features = gpd.GeoDataFrame(
        {"notes": ["a" + "Ж" * 200, "short", None]}, geometry=[shapely.Point(0, 0)] * 3
    )
    assert fit_for_shapefile(features, told.append)["notes"].tolist()[:2] == ["a" + "Ж" * 126, "short"]
    assert "notes was shortened" in str(told[0])


def test_a_number_too_large_for_a_shapefile_is_kept_as_text():
    told = []
    features = gpd.GeoDataFrame({"depth": [-3.4e38, 2.5]}, geometry=[shapely.Point(0, 0)] * 2)
    assert fit_for_shapefile(features, told.append)["depth"].tolist() == ["-3.4e+38", "2.5"]
    assert "as text" in str(told[0])
