"""Tables as field teams and catalogues keep them."""

import numpy as np
import pandas as pd
import pytest
from affine import Affine
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Transformer

from engine.errors import InputError
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.inventory.dates import read_dates
from engine.inventory.roles import FieldRoles, guessed_roles
from engine.io.user_vectors import read_user_vectors
from engine.io.vector import read_vectors
from tests.files import LEFT, TOP, heights, raster_file


def table(folder, text):
    (path := folder / "slides.csv").write_text(text, encoding="utf-8")
    return path


def added(project, text):
    return read_vectors(project.path(add_file(project, "inventory", table(project.folder.parent, text))))


def place(folder, text):
    return read_user_vectors(table(folder, text)).get_coordinates().to_numpy()[0].tolist()


@pytest.mark.parametrize(
    "text",
    [
        "lat_deg,lat_min,lat_sec,lon_deg,lon_min,lon_sec\n-4,12,36,-79,20,24",
        "LatD,LatM,LatS,LatH,LonD,LonM,LonS,LonH\n4,12,36,S,79,20,24,W",
        "Latitude (deg),Latitude (min),Latitude (sec),N/S,Longitude (deg),Longitude (min),Longitude (sec),E/W\n"
        "4,12,36,S,79,20,24,W",
        "Lat,min,sec,Lon,min,sec\n-4°,12',36″,-79°,20',24″",
        "Latitude,,,,Longitude,,,\n4,12,36,S,79,20,24,W",
        "lat_grados;lat_minutos;lat_hem;lon_grados;lon_minutos;lon_hem\n4;12,6;Sur;79;20,4;Oeste",
        "lintang_derajat,bujur_derajat,lintang_menit,bujur_menit,lintang_detik,bujur_detik\n-4,-79,12,20,36,24",
        "纬度(度),纬度(分),纬度(秒),经度(度),经度(分),经度(秒)\n-4,12,36,-79,20,24",
        "y_deg,y_min,y_sec,x_deg,x_min,x_sec\n4,12,36S,79,20,24W",
        "lat_deg,lat_min,lat_sec,lon_deg,lon_min,lon_sec\n-4,12 min,3.6E+01,-79,20.4,\n-4,1,1,-79,1,1",
        "lat,NS,lon,EW\n4.21,S,79.34,W",
        "Latitude (°S),Longitude (°W)\n4.21,79.34",
        "lat,lat_min,lon,lon_min,aspect\n-4.21,-4.3,-79.34,-79.4,E",
    ],
)
def test_an_angle_in_several_columns(tmp_path, text):
    assert place(tmp_path, text) == pytest.approx([-79.34, -4.21])


def test_a_row_that_lacks_a_part_of_its_angle_has_no_place(tmp_path):
    text = "lat,lat_min,lat_sec,lon,lon_min,lon_sec\n4,12,36,79,20,24\n4,,36,79,20,24\n4,12,,79,20,24"
    assert read_user_vectors(table(tmp_path, text)).geometry.isna().tolist() == [False, True, True]


def test_an_aspect_is_no_hemisphere(tmp_path):
    assert place(tmp_path, "lon,lat,aspect\n85.5,27.5,S") == [85.5, 27.5]


@given(st.integers(-179 * 3600, 179 * 3600), st.integers(-89 * 3600, 89 * 3600))
def test_any_angle_in_three_columns_reads_back(tmp_path_factory, x, y):
    cells = [f"{'-' * (n < 0)}{abs(n) // 3600},{abs(n) // 60 % 60},{abs(n) % 60}" for n in (x, y)]
    text = "lon_d,lon_m,lon_s,lat_d,lat_m,lat_s\n" + ",".join(cells)
    assert place(tmp_path_factory.mktemp("t"), text) == pytest.approx([x / 3600, y / 3600])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lat,a,b,lon,c,d\n27,12,30,85,20,10", "lon and lat .* whole degrees only"),
        ("lat,lat_min,lon,lon_min\n27,72,85,20", "Row 2 .* '72' under lat_min"),
    ],
)
def test_parts_that_make_no_angle(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        place(tmp_path, text)


@pytest.mark.parametrize(
    ("latitude", "heading", "zones"),
    [
        (28.2, "zone", ("44R", "45R")),
        (28.2, "UTM Zone", ("44 N", "45 N")),
        (28.2, "Zone", ("44", "45")),
        (34.0, "zone", ("44S", "45S")),
        (-8.0, "zona", ("44S", "45S")),
        (-8.0, "huso", ("44", "45")),
        (-8.0, "fuso", ("44L", "45l")),
        (-8.0, "epsg", ("32744", "EPSG:32745")),
    ],
)
def test_each_row_is_read_in_its_own_zone(tmp_path, latitude, heading, zones):
    def utm(zone, longitude):
        code = (32600 if latitude > 0 else 32700) + zone
        return Transformer.from_crs(4326, code, always_xy=True).transform(longitude, latitude), code

    ((x, y), code), rows = utm(44, 84), (utm(44, 83.999)[0], utm(45, 84.001)[0])
    dem = raster_file(
        tmp_path / "dem.tif", heights(), Affine(10, 0, x - 400, 0, -10, y + 300), f"EPSG:{code}"
    )
    lines = [f"{zone},{east},{north}" for zone, (east, north) in zip(zones, rows, strict=True)]
    with create_project(tmp_path / "p", dem) as project:
        found = added(project, "\n".join([f"{heading},easting,northing", *lines, ",,"]))
    np.testing.assert_allclose(found.get_coordinates(), [rows[0], utm(44, 84.001)[0]], rtol=0, atol=0.01)


@pytest.mark.parametrize("zones", [("1", "2"), ("3", "43"), ("A", "B"), ("43S", "")])
def test_other_zones_move_nothing(hills, zones):
    found = added(hills, f"zone,x,y\n{zones[0]},{LEFT + 10},{TOP - 10}\n{zones[1]},{LEFT + 20},{TOP - 10}")
    assert (found.geometry.x - LEFT).tolist() == pytest.approx([10, 20])


def test_a_row_without_its_zone_among_several(hills):
    with pytest.raises(InputError, match=r"Row 4 .* no UTM zone under zone"):
        added(
            hills, "zone,x,y\n" + "\n".join(f"{zone},{LEFT + 10},{TOP - 10}" for zone in ("43S", "44S", ""))
        )


def test_landslides_at_one_place_are_duplicates_only_if_all_their_facts_agree(hills):
    facts = ["2010-05-14,slide", "2017-11-23,slide", "2017-11-23,flow", "2010-05-14,slide"]
    rows = [f"{n},2023-01-0{n},{fact},{LEFT + 10},{TOP - 10}" for n, fact in enumerate(facts, 1)]
    assert added(hills, "\n".join(["id,created_date,date,type,x,y", *rows]))["id"].tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    "heading",
    [
        "CreationDate", "EditDate", "last_edited_date", "created_da", "date_updated", "SubmissionDate",
        "_submission_time", "start", "end", "today", "survey_date", "Date mapped", "MapYear", "fecha_registro",
        "data_vistoria", "tanggal_survei", "调查日期", "date_observed",
    ],
)  # fmt: skip
def test_the_date_of_a_record_is_not_that_of_its_landslide(heading):
    fields = pd.DataFrame(
        {heading: pd.to_datetime(["2023-03-14"] * 2), "Date of landslide": ["2010-07-20", None]}
    )
    np.testing.assert_array_equal(guessed_roles(fields).years(fields)[0], [2010, np.nan])
    assert FieldRoles({heading: None}).years(fields)[0].tolist() == [2023, 2023]


@pytest.mark.parametrize(
    "heading", ["start_date", "reported_event_date", "Fecha", "Year_obs", "year", "time"]
)
def test_the_dates_of_events(heading):
    fields = pd.DataFrame({heading: ["2010-07-20"]})
    assert guessed_roles(fields).years(fields)[0].tolist() == [2010]


@pytest.mark.parametrize(
    "time", ["T00:30:00+01:00", " 23:30:00-0500", " 00:10 GMT+5:45", " 00:30 CET", "T00:30:00.000Z"]
)
def test_a_time_with_an_offset_keeps_its_local_day(time):
    assert str(read_dates(pd.Series([f"2021-01-01{time}"])).first[0]) == "2021-01-01"
