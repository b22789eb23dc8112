import zipfile

import numpy as np
import pandas as pd
import pytest
import shapely
from pyproj import Transformer

from engine.errors import InputError
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import AddOptions
from engine.inventory import ID
from engine.io.vector import read_vectors
from engine.workflow.kinds.landslides import INVENTORY, OwnInventoryRecord
from tests.files import CRS, LEFT, SHAPE, TOP, heights, raster_file, shapes_file, snapshot, square

SQUARES = [square(100, 100), square(300, 200, 50), square(500, 400, 4)]


@pytest.fixture
def add(hills):
    def run(path, **options):
        return read_vectors(hills.path(add_file(hills, "inventory", path, AddOptions(**options))))

    return run


def assert_same_shapes(found, expected, within=0.02):
    assert len(found) == len(expected)
    assert shapely.hausdorff_distance(found.geometry.to_numpy(), expected).max() <= within


def zipped(path, files, folder=""):
    with zipfile.ZipFile(path, "w") as archive:
        for file in files:
            archive.write(file, folder + file.name)
    return path


@pytest.mark.parametrize("name", ["a.shp", "Склоны v1.2.GPKG", "a.geojson", "a.kml", "a.kmz", "a.zip"])
def test_formats_in_another_crs(tmp_path, add, name):
    path = tmp_path / name
    plain = tmp_path / {".kmz": "doc.kml", ".zip": "in.shp"}.get(path.suffix, name)
    options = {"driver": "KML"} if plain.suffix == ".kml" else {}
    shapes_file(plain, SQUARES, to_crs=4326, options=options, Name=["один", "=2", "三"], year=[1, 2, 3])
    if plain != path:
        zipped(path, tmp_path.glob(plain.stem + ".*"), "survey/" * (path.suffix == ".zip"))
    found = add(path)
    assert_same_shapes(found, SQUARES)
    assert found["Name"].tolist() == ["один", "=2", "三"]
    assert found["year"].astype(int).tolist() == [1, 2, 3]


def test_gpx_waypoints(tmp_path, add):
    lon, lat = Transformer.from_crs(CRS, 4326, always_xy=True).transform(LEFT + 50, TOP - 70)
    (path := tmp_path / "walk.gpx").write_text(
        f'<gpx version="1.1" creator="x"><wpt lat="{lat}" lon="{lon}"><ele>9</ele><name>scar</name></wpt></gpx>'
    )
    found = add(path)
    assert_same_shapes(found, [shapely.Point(LEFT + 50, TOP - 70)])
    assert list(found.columns) == [ID, "ele", "name", "geometry"]


def test_the_layer_is_asked_for_where_there_are_several(tmp_path, add):
    path = tmp_path / "two.gpkg"
    shapes_file(path, SQUARES[:1], options={"layer": "old"})
    shapes_file(path, SQUARES[1:], options={"layer": "new"})
    with pytest.raises(InputError) as asked:
        add(path)
    assert (asked.value.field, asked.value.choices) == ("layer", ("old", "new", "*"))
    assert_same_shapes(add(path, layer="New"), SQUARES[1:])
    assert add(path, layer="*")["layer_name"].tolist() == ["old", "new", "new"]


def test_a_file_without_a_crs_shares_the_project_s(tmp_path, add):
    assert_same_shapes(add(shapes_file(tmp_path / "a.shp", SQUARES, crs=None)), SQUARES, 0)
    assert_same_shapes(add(shapes_file(tmp_path / "a.geojson", SQUARES, crs=None)), SQUARES, 0)


def test_a_wrong_crs_is_refused_with_both_extents_and_can_be_corrected(tmp_path, hills, add):
    path, before = shapes_file(tmp_path / "a.gpkg", SQUARES, crs="EPSG:32642"), snapshot(hills.folder)
    with pytest.raises(
        InputError, match=r"a\.gpkg does not overlap.*x 350100 to 350504.*x 350000 to 350800.*is wrong"
    ):
        add(path)
    assert snapshot(hills.folder) == before
    assert_same_shapes(add(path, crs=CRS), SQUARES, 0)


def test_swapped_axes_are_named_as_the_cause(tmp_path, add):
    with pytest.raises(InputError, match="swapped"):
        add(shapes_file(tmp_path / "a.gpkg", shapely.transform(SQUARES, lambda xy: xy[:, ::-1])))


def test_faulty_shapes_are_repaired_or_set_aside_and_listed(tmp_path, hills, add):
    bow_tie = shapely.Polygon(
        np.array([(0, 0), (40, 40), (40, 0), (0, 40)]) + np.array([LEFT + 600, TOP - 100])
    )
    shapes = [
        shapely.force_3d(SQUARES[0], 7), bow_tie, None, shapely.Polygon(), SQUARES[0].reverse(),
        shapely.MultiPolygon(SQUARES[1:]), shapely.Point(LEFT + 9, TOP - 9), SQUARES[1].exterior, square(9000, 0),
    ]  # fmt: skip
    found = add(shapes_file(tmp_path / "a.gpkg", shapes, note=list("abcdafghi")))
    item = hills["inventory"]
    assert found[ID].tolist() == [1, 2, 6, 7, 9]
    assert found.area.tolist() == [900, 800, 2516, 0, 900]
    assert found.is_valid.all()
    assert not found.has_z.any()
    record = item.read(OwnInventoryRecord)
    assert record.repaired == (2,)
    assert record.set_aside == {"no shape": (3, 4), "duplicates": (5,), "lines": (8,)}
    assert read_vectors(hills.path(item, "set-aside.gpkg"))["note"].tolist() == list("cdah")
    assert "Outside the DEM, and so not used by models: id 9." in map(str, item.notices)


def test_only_a_landslide_without_any_height_is_outside_the_dem(tmp_path):
    ground = heights().astype("float32")
    ground[10:30, 10:30], ground[19:21, 19:21] = np.nan, 900
    in_gap, across_rim, on_island = square(110, 110), square(280, 110), square(160, 160, 80)
    shapes = [square(500, 400), in_gap, across_rim, on_island, square(790, 100), square(900, 100)]
    with create_project(tmp_path / "gap", raster_file(tmp_path / "gap.tif", ground)) as project:
        item = add_file(project, "inventory", shapes_file(tmp_path / "a.gpkg", shapes))
    assert list(map(str, item.notices)) == ["Outside the DEM, and so not used by models: ids 2 and 6."]


def test_a_duplicate_may_run_the_other_way_but_equal_bounds_make_none(tmp_path, add):
    whole = square(100, 100)
    half = shapely.Polygon(shapely.get_coordinates(whole)[:3])
    found = add(shapes_file(tmp_path / "a.gpkg", [whole, half, shapely.reverse(whole), square(300, 200)]))
    assert found[ID].tolist() == [1, 2, 4]


def test_an_outline_of_the_study_area_is_flagged(tmp_path, hills, add):
    add(shapes_file(tmp_path / "a.gpkg", [*SQUARES, square(0, 0, 600)]))
    assert any(
        "as large as the study area" in notice and "id 4" in notice
        for notice in map(str, hills["inventory"].notices)
    )


def test_fields_named_like_ours_are_kept(tmp_path, add):
    found = add(
        shapes_file(
            tmp_path / "a.geojson", SQUARES, Landslide_ID=list("xxy"), fid=list("aab"), geom=[1, 2, 3]
        )
    )
    assert found.drop(columns="geometry").to_dict("list") == {
        ID: [1, 2, 3],
        "Landslide_ID_input": list("xxy"),
        "fid": list("aab"),
        "geom": [1, 2, 3],
    }


@pytest.mark.parametrize(("background", "declared"), [(0, None), (255, 255), (-9999, None)])
def test_the_patches_of_a_raster_become_landslides(tmp_path, add, background, declared):
    cells = np.full(SHAPE, background, "int16")
    cells[10:13, 10:13], cells[30, 30], cells[31, 31] = 1, 1, 1
    found = add(raster_file(tmp_path / "a.tif", cells, nodata=declared))
    assert found.area.tolist() == [900, 200]
    assert found.geometry[0].equals(SQUARES[0])


@pytest.mark.parametrize("sidecar", [None, "UTF-8"])
def test_a_legacy_encoding_is_asked_for_with_a_preview(tmp_path, add, sidecar):
    path = shapes_file(tmp_path / "a.shp", SQUARES[:1], options={"encoding": "cp1251"}, место=["Оползень"])
    assert add(path)["место"].tolist() == ["Оползень"]
    path.with_suffix(".cpg").write_text(sidecar) if sidecar else path.with_suffix(".cpg").unlink()
    with pytest.raises(InputError, match=r"cp1251: '(Оползень|место)'") as asked:
        add(path)
    assert asked.value.field == "encoding"
    assert add(path, encoding="cp1251")["место"].tolist() == ["Оползень"]


@pytest.mark.parametrize("flags", [("TRUE", "FALSE"), ("1", "0"), ("yes", "no")])
@pytest.mark.parametrize("where", ["lslpts = 'TRUE'", "lslpts = 1", '"lslpts" = true'])
def test_rows_without_a_landslide_are_not_taken_for_landslides(tmp_path, add, flags, where):
    path = tmp_path / "points.csv"
    pd.DataFrame({"x": LEFT + np.array([10, 20, 30]), "y": TOP - 10, "lslpts": [*flags, flags[0]]}).to_csv(
        path, index=False
    )
    with pytest.raises(InputError) as asked:
        add(path)
    assert asked.value.field == "where"
    for condition in (where, asked.value.choices[0]):
        assert (add(path, where=condition).geometry.x - LEFT).tolist() == [10, 30]
    assert len(add(path, where=asked.value.choices[1])) == 3


@pytest.mark.parametrize("where", ['"yaer" <> 3', "year >", "year = 1900"])
def test_a_filter_that_cannot_be_meant_is_refused(tmp_path, add, where):
    with pytest.raises(InputError, match="The fields are: year"):
        add(shapes_file(tmp_path / "a.gpkg", SQUARES, year=[2001, 2002, 2003]), where=where)


def test_an_import_is_replaced_only_when_asked(tmp_path, hills, add):
    add(shapes_file(tmp_path / "first.gpkg", SQUARES))
    later = shapes_file(tmp_path / "later.gpkg", SQUARES[:1])
    add(later)
    with pytest.raises(InputError, match="already holds"):
        add(later, name="inventory")
    assert {item.name: INVENTORY.read(item).count for item in hills.of_kind("inventory")} == {
        "inventory": 3,
        "later": 1,
    }
    add(later, name="inventory", replace=True)
    assert hills["inventory"].identity == hills["later"].identity
