import numpy as np
import pytest
import shapely
from affine import Affine
from hypothesis import given
from hypothesis import strategies as st

from engine.distance import DistanceField
from engine.errors import InputError
from engine.grid import Grid
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import AddOptions
from engine.io.raster import read_raster
from engine.workflow.kinds import CATEGORY
from engine.workflow.registry import describe
from tests.files import LEFT, SHAPE, TOP, centres, ground, heights, raster_file, shapes_file, square


@pytest.fixture
def add(hills):
    def run(role, path, **options):
        item = add_file(hills, role, path, AddOptions(**options))
        return item, read_raster(hills.path(item))

    return run


def test_a_factor_on_another_grid_is_interpolated(tmp_path, add):
    transform = Affine(17, 0, LEFT - 53, 0, -13, TOP + 41)
    item, values = add(
        "factor", raster_file(tmp_path / "rain.tif", ground(*centres(transform, (60, 60))), transform)
    )
    np.testing.assert_allclose(values, heights(), atol=0.11)
    assert item.name == "rain"
    assert "resampled" in str(item.notices[0])


@pytest.mark.parametrize("cell", [10, 13])
def test_an_import_of_many_blocks_is_the_same_on_any_number_of_threads(tmp_path, monkeypatch, cell):
    own, other = (Affine(side, 0, LEFT, 0, -side, TOP) for side in (10, cell))
    values = np.random.default_rng(0).uniform(500, 600, (1100, 2100)).astype("float32")
    values[300:700, 900:1100] = -9999
    dem, rain = (
        raster_file(tmp_path / "dem.tif", values, own),
        raster_file(tmp_path / "rain.tif", values, other),
    )
    found = []
    for threads in "14":
        monkeypatch.setenv("SCARPLINE_THREADS", threads)
        with create_project(tmp_path / threads, dem) as project:
            add_file(project, "factor", rain)
            found.append([(item.identity, item.notices) for item in project.items])
            stored = read_raster(project.path(project["dem"]))
    assert found[0] == found[1]
    np.testing.assert_array_equal(stored, np.where(values < 0, np.nan, values))


@pytest.mark.parametrize("cell", [2.5, 7, 35])
def test_classes_are_never_interpolated(tmp_path, add, cell):
    transform = Affine(cell, 0, LEFT, 0, -cell, TOP)
    x, _ = centres(transform, (int(700 / cell), int(900 / cell)))
    item, values = add(
        "category",
        raster_file(tmp_path / "rock.tif", np.where(x < LEFT + 350, 0, 20).astype("uint8"), transform),
    )
    np.testing.assert_array_equal(values, np.where(centres()[0] < LEFT + 350, 0, 20))
    assert CATEGORY.read(item).classes == {0: "0", 20: "20"}


def test_finer_classes_give_their_mode(tmp_path, add):
    fine = np.full((SHAPE[0] * 3, SHAPE[1] * 3), 4, "uint8")
    fine[1::3, 1::3] = 9
    assert (
        add("category", raster_file(tmp_path / "a.tif", fine, Affine(10 / 3, 0, LEFT, 0, -10 / 3, TOP)))[1]
        == 4
    ).all()


def test_measurements_are_not_taken_for_classes(tmp_path, add):
    with pytest.raises(InputError, match="not whole numbers"):
        add("category", raster_file(tmp_path / "a.tif", heights()))


def test_partial_cover_is_stated(hills, tmp_path, add):
    item, values = add("factor", raster_file(tmp_path / "a.tif", heights()[:, :20]))
    assert np.isnan(values[:, 20:]).all()
    assert describe(hills, item).notices == ("a.tif covers only 25.0% of the DEM.",)


def test_polygons_give_classes_by_a_field(tmp_path, add):
    shapes = [square(100, 100), square(0, 0, 400), square(400, 0, 400)]
    path = shapes_file(
        tmp_path / "a.gpkg", shapes, rock=["schist", "granite", " schist\n"], depth=[1.5, 2, 3]
    )
    with pytest.raises(InputError) as asked:
        add("category", path)
    assert asked.value.choices == ("rock", "depth")
    item, values = add("category", path, field="ROCK")
    assert CATEGORY.read(item).classes == {1: "granite", 2: "schist"}
    assert values[[0, 11, 0], [0, 11, 50]].tolist() == [1, 2, 2]
    assert np.isnan(values[40:]).all()
    assert add("factor", path)[1][[0, 11, 0], [0, 11, 50]].tolist() == [2, 1.5, 3]


def test_distance_counts_features_beyond_the_edge(tmp_path, add):
    fault = shapely.LineString([(LEFT - 200, TOP + 5000), (LEFT - 200, TOP - 5000)])
    values = add("distance", shapes_file(tmp_path / "fault.gpkg", [fault]))[1]
    np.testing.assert_allclose(values, centres()[0] - LEFT + 200, atol=1)


@given(st.integers(0, 10**6), st.integers(1, 150), st.integers(1, 150))
def test_distances_agree_with_shapely(seed, width, height):
    random = np.random.default_rng(seed)
    points = random.uniform(-200, 900, (12, 2))
    shapes = np.array(
        [
            shapely.LineString(points[:4]),
            shapely.MultiPoint(points[4:11]),
            shapely.Point(points[11]).buffer(90),
            shapely.Point(points[11] + 300).buffer(0.1),
        ]
    )
    grid = Grid(0, 700, 10, width, height)
    exact = shapely.distance(
        shapely.points(*centres(grid.transform, grid.shape)), shapely.GeometryCollection(list(shapes))
    )
    np.testing.assert_allclose(DistanceField(shapes, 10).on(grid), exact, atol=0.051 * grid.cell)
