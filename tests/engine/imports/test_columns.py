"""What each column is taken for: judged by its values, corrected by the user, kept, and used by every step."""

import csv
import json
import random
import sqlite3
import unicodedata
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pyogrio
import pytest
import rasterio
import rasterio.shutil
import shapely
from openpyxl import Workbook

from engine.errors import InputError
from engine.imports.add import add_file
from engine.imports.columns import change_columns
from engine.imports.options import AddOptions, FieldOptions
from engine.inventory.dates import read_dates
from engine.io.raster import read_raster
from engine.io.user_vectors import read_user_vectors
from engine.io.vector import read_vectors
from engine.workflow.field_roles import field_roles
from engine.workflow.runner import run_step
from tests.awkward_files import DEGREES, POINTS, SQUARES
from tests.files import CRS, TRANSFORM, heights, raster_file, shapes_file

PLACES = [dict(zip(("lon", "lat", "x", "y"), (*DEGREES(p.x, p.y), p.x, p.y), strict=True)) for p in POINTS]


def table(project, heading, row, name="a.csv"):
    lines = [heading, *(row.format(n=n, **place) for n, place in enumerate(PLACES))]
    (path := project.folder.parent / name).write_text("\n".join(lines), encoding="utf-8")
    return path


def added(project, path, **options):
    item = add_file(project, "inventory", path, AddOptions(**options))
    found = read_vectors(project.path(item))
    return found, field_roles(project, [item], found)


def assert_placed(found, shapes=POINTS):
    assert shapely.hausdorff_distance(found.geometry.to_numpy(), shapes).max() < 0.05


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("p;_p_latitude;_p_longitude;_p_altitude", "{lat} {lon} 900 4;{lat};{lon};900"),
        ("site-crown-Latitude,site-crown-Longitude,KEY", "{lat},{lon},k{n}"),
        ("Latitud,Longitud (m),Longitud", "{lat},4{n},{lon}"),
        ("EV_Long,EV_Lat,Long,Lat", "{lon},{lat},7336500{n},3460000{n}"),
        ("lat,lon,easting,northing", "{lat},{lon},{x},{y}"),
        ("Survey of 2020\n\nid;pohjoinen;itä;depth", "{n};{y};{x};1.5"),
        ("", "{lon},{lat}"),
        ("sep=,\nCoordinates", "{lat}N {lon}E"),
        ("GPS", "{lat}, {lon}"),
        ("name;where", "a;{lon} {lat}"),
        ("name,WKT", "a,POINT ({x} {y})"),
        ("Breite;Länge", "{lat}N;{lon}O"),
        ("широта;долгота", "{lat} с.ш.;{lon} в.д."),
        ("lat,lon,houses_hit", "{lat},{lon},no\n{lat},{lon},yes"),
    ],
)
def test_coordinates_are_found_by_their_values(hills, heading, row):
    found, _ = added(hills, table(hills, heading, row))
    assert_placed(found[~found.geometry.duplicated()])


@pytest.mark.parametrize("form", ["WKT", "ODK"])
def test_outlines_in_one_column(hills, tmp_path, form):
    rings = (";".join("{1} {0} 0 0".format(*DEGREES(*xy)) for xy in s.exterior.coords) for s in SQUARES)
    cells = shapely.to_wkt(SQUARES) if form == "WKT" else list(rings)
    pd.DataFrame(PLACES).assign(outline=cells).to_csv(tmp_path / "a.csv", index=False)
    assert_placed(added(hills, tmp_path / "a.csv")[0], SQUARES)
    assert_placed(added(hills, tmp_path / "a.csv", shape="none")[0])


@pytest.mark.parametrize(
    ("heading", "row", "message", "choice"),
    [
        (
            "top_x,top_y,toe_x,toe_y",
            "{x},{y},{x:.0f},{y_off}",
            "several sets .* top_x, top_y; toe_x, toe_y",
            "top_x",
        ),
        ("lon,lat", "{lat},{lon}", "lon, lat .* swapped", "lat"),
        ("x,y,a,b", "1.5,2.5,{x},{y}", "under x, y .* not on the DEM", "a"),
    ],
)
def test_what_is_ambiguous_is_asked_once_for_each_form(hills, heading, row, message, choice):
    row = row.replace("{y_off}", str(POINTS[0].y - 90))
    with pytest.raises(InputError, match=message) as asked:
        added(hills, table(hills, heading, row))
    assert asked.value.field == "x" and choice in asked.value.choices
    assert_placed(added(hills, table(hills, heading, row), x=choice)[0])
    assert_placed(added(hills, table(hills, heading, row, "b.csv"))[0])
    assert any("as you chose for 'inventory'" in str(notice) for notice in hills["b"].notices)


def test_a_table_that_misses_the_dem_names_its_columns(hills):
    with pytest.raises(InputError, match=r"does not overlap.* read from east, north"):
        added(hills, table(hills, "east,north", "1000{n},20000"))


def test_the_presence_column_can_be_named(hills):
    path = table(hills, "x,y,damaged", "{x},{y},1\n{x},{y},0")
    assert added(hills, path, presence_field="damaged")[0]["damaged"].tolist() == [1] * 3
    assert len(added(hills, path, where="x > 0")[0]) == 3
    assert len(added(hills, path, presence_field="none")[0]) == 6


def test_every_step_uses_the_chosen_date_and_type(hills):
    heading, row = "x,y,date,survey_date,type,k", "{x},{y},2010,08/05/12,soil,a\n{x},{y},2010,09/06/13,soil,b"
    added(
        hills, table(hills, heading, row), date_field="survey_date", date_order="year-first", type_field="K"
    )
    added(hills, table(hills, "x,y,year", "{x},{y},2001", "b.csv"))

    def counted(inventory):
        facts = run_step(hills, "describe", {"inventory": inventory})[0].facts
        return [{group["label"]: group["count"] for group in facts[key]} for key in ("by_year", "by_type")]

    assert counted("inventory") == [{"2008": 3, "2009": 3}, {"a": 3, "b": 3}]
    (both,) = run_step(hills, "combine", {"inventories": ["inventory", "b"]})
    assert counted(both.name)[0] == {"2001": 3, "2008": 3, "2009": 3}
    identity = hills["inventory"].identity
    changed = change_columns(hills, "inventory", FieldOptions(date_field="date", type_field="none"))
    assert changed.identity != identity and counted("inventory") == [{"2010": 6}, {}]
    assert [str(notice) for notice in changed.notices][2:] == ["Event dates are read from date."]


@pytest.mark.parametrize(
    ("heading", "cells", "dates", "types"),
    [
        ("kapan,soil_type,category", "14/05/2010,clay,rock_fall", ("kapan",), ("category",)),
        ("event_date,name", "1273838400000,Slide by the mill", ("event_date",), ()),
        ("year,fecha", "2010,1{n}/05/2010 12:00:00 a. m.", ("fecha",), ()),
    ],
)
def test_dates_and_types_are_found_by_their_values(hills, heading, cells, dates, types):
    found, roles = added(hills, table(hills, f"x,y,{heading}", "{x},{y}," + cells))
    assert (tuple(roles.dates), roles.types) == (dates, types) and roles.years(found)[0].tolist() == [
        2010
    ] * 3


@pytest.mark.parametrize("seed", range(12))
def test_a_table_saved_another_way_gives_the_same_result(hills, tmp_path, seed):
    pick = random.Random(seed).choice
    separator, case = pick(",;\t|"), pick([str.lower, str.upper, str.title])
    spelling = pick(
        ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y %I:%M %p", "%d.%m.%Y", "%d %B %Y", "%d-%b-%Y", "%Y%m%d"]
    )
    mark, accents, blank = pick(".,"), pick(["NFC", "NFD"]), pick(["", "NA", "#N/A", "-", "null"])
    days, types, deaths = (
        [date(2010, 5, 14), date(2017, 3, 2), date(2021, 4, 8)],
        ["caída", "flujo", "caída"],
        [0, blank, 4],
    )
    rows = [[case(name) for name in ("latitude", "longitude", "event date", "type", "deaths")]]
    for place, day, kind, dead in zip(PLACES, days, types, deaths, strict=True):
        numbers = [str(place[axis]).replace(".", mark) for axis in ("lat", "lon")]
        rows.append(
            [*numbers, day.strftime(spelling), unicodedata.normalize(accents, pick([kind, case(kind)])), dead]
        )
    order = random.Random(seed).sample(range(5), 5)
    with (tmp_path / "a.csv").open("w", encoding=pick(["utf-8", "utf-8-sig"]), newline="") as file:
        writer = csv.writer(
            file, delimiter=separator, lineterminator=pick(["\n", "\r\n"]), quoting=pick([0, 1])
        )
        writer.writerows(
            pick([[], [["Landslides, 2010 to 2021"], []]]) + [[row[n] for n in order] for row in rows]
        )
    found, roles = added(hills, tmp_path / "a.csv")
    assert_placed(found)
    assert read_dates(found[next(iter(roles.dates))]).first.tolist() == days
    assert roles.labels(found).str.lower().tolist() == types and roles.labels(found).nunique() == 2
    assert found[case("deaths")].tolist() == [0, pd.NA, 4]


def test_error_cells_are_empty(tmp_path):
    book = Workbook()
    for row in (["x", "y", "rock"], [1, 2, "#N/A"], [3, 4, "shale"]):
        book.active.append(row)
    book.create_sheet("sums").append(["#DIV/0!"])
    book.save(tmp_path / "a.xlsx")
    assert read_user_vectors(tmp_path / "a.xlsx")["rock"].isna().tolist() == [True, False]


def test_an_ods_workbook(hills, tmp_path):
    pyogrio.write_dataframe(pd.DataFrame(PLACES), tmp_path / "a.ods")
    assert_placed(added(hills, tmp_path / "a.ods")[0])


@pytest.mark.parametrize("name", ["a.mif", "a.tab", "a.gdb", "a.dxf", "a.geojsonl", "a.gml"])
def test_gdal_decides_what_a_file_is(hills, tmp_path, name):
    (folder := tmp_path / "files").mkdir()
    shapes = shapely.get_exterior_ring(SQUARES) if name == "a.dxf" else SQUARES
    path = shapes_file(folder / name, [shapely.from_wkb(shape.wkb) for shape in shapes], Layer=["a"] * 3)
    if name == "a.gdb":
        with zipfile.ZipFile(path := folder / "a.zip", "w") as archive:
            for part in (folder / name).iterdir():
                archive.write(part, f"survey/a.gdb/{part.name}")
    before = set(folder.iterdir())
    assert_placed(added(hills, path)[0], SQUARES)
    assert set(folder.iterdir()) == before


def test_coded_domains_give_their_labels(tmp_path):
    path = shapes_file(tmp_path / "a.gpkg", SQUARES, kind=[1, 2, 9])
    with sqlite3.connect(path) as database:
        database.executescript(
            "CREATE TABLE gpkg_data_columns (table_name, column_name, name, title, description, mime_type,"
            " constraint_name); INSERT INTO gpkg_data_columns VALUES ('a', 'kind', NULL, NULL, NULL, NULL, 'd');"
            "CREATE TABLE gpkg_data_column_constraints (constraint_name, constraint_type, value, min,"
            " min_is_inclusive, max, max_is_inclusive, description);"
            "INSERT INTO gpkg_data_column_constraints (constraint_name, constraint_type, value, description)"
            " VALUES ('d', 'enum', '1', 'Debris flow'), ('d', 'enum', '2', 'Rock fall');"
        )
    database.close()
    assert read_user_vectors(path)["kind"].tolist() == ["Debris flow", "Rock fall", "9"]


def test_the_encoding_in_a_dbf_is_honoured(tmp_path):
    path = shapes_file(tmp_path / "a.shp", SQUARES[:1], options={"encoding": "cp1251"}, kind=["Обвал"])
    path.with_suffix(".cpg").unlink()
    content = bytearray(path.with_suffix(".dbf").read_bytes())
    content[29] = 0xC9
    path.with_suffix(".dbf").write_bytes(content)
    assert read_user_vectors(path)["kind"].tolist() == ["Обвал"]


def test_the_table_in_a_balloon_becomes_fields(tmp_path):
    rows = "<table><tr><td>Type</td><td>flow &amp; fall</td></tr><tr><td>Year</td><td>2010</td></tr></table>"
    (path := tmp_path / "a.kml").write_text(
        f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document><Placemark><description><![CDATA[{rows}]]>'
        "</description><Point><coordinates>1,2</coordinates></Point></Placemark></Document></kml>"
    )
    assert read_user_vectors(path)[["Type", "Year"]].to_numpy().tolist() == [["flow & fall", 2010]]


def test_a_netcdf_variable_is_asked_for(hills, tmp_path):
    two = raster_file(tmp_path / "two.tif", np.stack([heights(), heights() * 2]), TRANSFORM, CRS)
    rasterio.shutil.copy(two, path := tmp_path / "a.nc", driver="netCDF")
    with pytest.raises(InputError, match="several variables") as asked:
        add_file(hills, "factor", path)
    item = add_file(hills, "factor", path, AddOptions(layer=asked.value.choices[1]))
    np.testing.assert_allclose(read_raster(hills.path(item)), heights() * 2, rtol=1e-6)


def test_whole_numbers_and_flags_keep_their_type_beside_an_empty_row(cli, hills, tmp_path):
    values = [
        {"deaths": 3, "checked": True},
        {"deaths": None, "checked": None},
        {"deaths": 0, "checked": False},
    ]
    features = [
        {
            "type": "Feature",
            "properties": fields,
            "geometry": {"type": "Point", "coordinates": [p["lon"], p["lat"]]},
        }
        for fields, p in zip(values, PLACES, strict=True)
    ]
    (path := tmp_path / "a.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": features})
    )
    added(hills, path)
    hills.close()
    for suffix in ("gpkg", "shp", "geojson", "csv", "xlsx", "kmz"):
        cli("export", hills.folder, "inventory", out := tmp_path / f"out.{suffix}")
        found = read_user_vectors(out)
        assert found["deaths"].astype("string").fillna("").tolist() == ["3", "", "0"], suffix
        assert found["checked"].astype("string").fillna("").tolist() == ["True", "", "False"], suffix


@pytest.mark.parametrize("name", ["a.geojson", "a.mif"])
def test_an_encoding_can_be_stated_for_any_format_and_is_offered_again(hills, tmp_path, name):
    path = shapes_file(tmp_path / name, SQUARES, kind=["@"] * 3)
    text = path.with_suffix(".mid") if name == "a.mif" else path
    text.write_bytes(text.read_bytes().replace(b"@", "Обвал".encode("cp1251")))
    assert added(hills, path, encoding="cp1251")[0]["kind"].tolist() == ["Обвал"] * 3
    with pytest.raises(InputError, match="cp1251: 'Обвал'") as asked:
        added(hills, path)
    assert asked.value.choices[0] == "cp1251"


@pytest.mark.parametrize(
    "rows", ["a,somewhere\nb,POINT (1 2)\nc,POINT (2 3)", "a,POINT (1\nb,POINT (1 2)\nc,POINT (2 3)"]
)
def test_a_faulty_first_row_is_not_taken_for_the_headings(tmp_path, rows):
    (path := tmp_path / "a.csv").write_text(f"site,outline\n{rows}")
    with pytest.raises(InputError, match=r"Row 2 .* under outline"):
        read_user_vectors(path)


def test_the_command_shows_and_changes_the_columns(cli, hills):
    added(hills, table(hills, "x,y,year,survey_year", "{x},{y},2010,2020"))
    hills.close()
    assert "Event date: year" in cli("columns", hills.folder).out
    assert "holds no dates" in cli("columns", hills.folder, "--date-field", "x", status=2).err
    assert "Event date: survey_year" in cli("columns", hills.folder, "--date-field", "survey_year").out
