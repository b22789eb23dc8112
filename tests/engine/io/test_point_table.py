import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.io.user_vectors import read_user_vectors

EXPECTED = [[73.5, 34.25], [-73.75, -34.5]]


def read(tmp_path, text, encoding="utf-8", **options):
    (path := tmp_path / "points.CSV").write_bytes(text.encode(encoding))
    return read_user_vectors(path, **options)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n73.5,34.25\n-73.75,-34.5\n",
        "\ufeffLat;LONG\r\n34,25;73,5\r\n-34,5;-73,75\r\n",
        'Survey of 2020, east side\n\n"Latitude (°N)","Longitude (°E)"\n"34,25","73,5"\n\n,\n-34.5,−73.75',
        "sep=;\nPOINT_X;POINT_Y;;\n73.5;34.25;;\nPOINT_X;POINT_Y;;\n-73.75;-34.5;;",
        "n\t Easting \tNorthing\n1\t 73.5\t34.25 \n2\t-73.75\t-34.5",
        "id,x,y\n1,73.5,34.25\n2,-73.75,-34.5\nTotal,-0.25,-0.25",
        "lon_dd lat_dd\n73.5E 34.25N\nW73.75 S34.5",
        "lat;lon\n34°15'N;73°30'00\"E\n34º 30′ S;73 45 0 W",
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    assert read(tmp_path, text).get_coordinates().to_numpy().tolist() == EXPECTED


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ("712,367.5", "9,557,227.5"),
        ("712.367,5", "9.557.227,5"),
        ("712 367,5", "9\u00a0557\u00a0227,5"),
        ("7.123675E5", "9557227.5 m"),
    ],
)
def test_marked_thousands(tmp_path, x, y):
    assert read(tmp_path, f"x;y\n{x};{y}").get_coordinates().to_numpy().tolist() == [[712367.5, 9557227.5]]


@pytest.mark.parametrize("mark", ",.")
def test_whole_metres_with_marked_thousands(tmp_path, mark):
    table = read(tmp_path, "x;y\n312,367;9,557,227".replace(",", mark))
    assert table.get_coordinates().to_numpy().tolist() == [[312367, 9557227]]


def test_three_decimals_are_not_thousands(tmp_path):
    assert read(tmp_path, "x;y\n103,367;31,227").get_coordinates().to_numpy().tolist() == [[103.367, 31.227]]


@given(st.floats(-1e7, 1e7), st.floats(-1e7, 1e7), st.sampled_from(".,"), st.integers(0, 6))
def test_any_printed_number_reads_back(tmp_path_factory, x, y, mark, decimals):
    texts = [f"{value:.{decimals}f}" for value in (x, y)]
    table = read(tmp_path_factory.mktemp("t"), "x;y\n" + ";".join(texts).replace(".", mark))
    assert table.get_coordinates().to_numpy().tolist() == [[float(text) for text in texts]]


def test_other_columns_keep_their_meaning(tmp_path):
    table = read(tmp_path, "x;y;code;depth;note;area\n1;2;007;1,5;NA;1,234\n3;4;8;;=A1;2,500")
    assert table["code"].tolist() == ["007", "8"]
    assert table["depth"].iloc[0] == 1.5
    assert table["note"].tolist() == ["NA", "=A1"]
    assert table["area"].tolist() == ["1,234", "2,500"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n3,four", "Row 3 .* 'four' under y"),
        ("x,y\n73,5,34,25", "Row 2 .* more values"),
        ("a,b\n1,2", "No columns with coordinates .* a, b"),
        ("", "is empty"),
        ("x,y\n1.2.3,4", "not a coordinate"),
        ('x,y,note\n1,2,"open\n3,4,b\n', "never closes"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_an_encoding_is_stated_and_never_guessed(tmp_path):
    text = "x,y,place\n1,2,汶川"
    with pytest.raises(InputError, match="gbk: '1,2,汶川'"):
        read(tmp_path, text, "gbk")
    assert read_user_vectors(tmp_path / "points.CSV", encoding="gbk")["place"].tolist() == ["汶川"]


def test_a_workbook_with_a_title_and_a_sheet_of_notes(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "field.xlsx") as book:
        pd.DataFrame([["Read me"]]).to_excel(book, sheet_name="notes", header=False, index=False)
        rows = [
            ["Landslides", None],
            [None, None],
            ["Lat", "LONG"],
            [34.25, "73,5"],
            [None, None],
            [-34.5, -73.75],
        ]
        pd.DataFrame(rows).to_excel(book, sheet_name="points", header=False, index=False)
    table = read_user_vectors(path)
    assert table.get_coordinates().to_numpy().tolist() == EXPECTED
    assert table.index.tolist() == [4, 6]


@pytest.mark.parametrize("areas", [("1,250.5", "12,040"), ("1.250,5", "12.040"), ("1 250,5", "12\u00a0040")])
def test_marked_thousands_in_other_columns(tmp_path, areas):
    assert read(tmp_path, "x;y;area\n1;2;{}\n3;4;{}".format(*areas))["area"].tolist() == [1250.5, 12040]
