import json
import shutil

import geopandas as gpd
import numpy as np
import pytest
import shapely
from pyproj import CRS

from engine.example.project import create_example
from engine.figures import theme
from engine.figures.content import Plot
from engine.grid import Grid
from engine.io.raster import read_raster
from engine.io.raster_writer import write_raster
from engine.io.vector import read_vectors, write_vectors
from engine.project import Project
from engine.rasterise import burn
from engine.workflow.as_json import item_record
from engine.workflow.registry import describe, get_step, present
from engine.workflow.runner import run_step
from tests.real_data import data_set


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reach") / "example"
    with create_example(folder, small=True) as project:
        run_step(project, "exposure")
    return folder


@pytest.fixture
def folder(mapped, tmp_path):
    return shutil.copytree(mapped, tmp_path / "example")


def result(folder, name):
    project = Project.open(folder, read_only=True)
    return project, project[name]


def test_reach_starts_from_the_high_zones_and_runs_only_downhill_of_them(mapped):
    project, reach = result(mapped, "reach")
    grades, zones = (read_raster(project.path(reach, layer.file)) for layer in reach.layers)
    ranked, dem = (
        read_raster(project.path(project["susceptibility"], "zones.tif")),
        read_raster(project.path(project["dem"])),
    )
    sources, runout = zones == 4, (zones > 0) & (zones < 4)
    np.testing.assert_array_equal(sources, ranked >= 4)
    assert dem[runout].mean() < dem[sources].mean()
    np.testing.assert_array_equal(grades[~sources], zones[~sources])
    assert set(grades[ranked == 5]) == {3}
    assert set(grades[ranked == 4]) == {2, 3}
    assert (grades[ranked == 0] > 0).any(), "debris reaches level ground"
    assert reach.facts["runout_share"] == pytest.approx(runout.mean())
    assert "first estimate" in describe(project, reach).verdict


def test_a_chosen_share_counts_only_the_slopes(folder, cli):
    cli("run", folder, "reach", "--source-share", 10)
    project, reach = result(folder, "reach")
    values = read_raster(project.path(project["susceptibility"]))
    top = values >= reach.facts["least_susceptibility"]
    assert top.sum() / (values > 0).sum() == pytest.approx(0.1, abs=0.002)
    slid = read_raster(project.path(project["susceptibility"], "landslides.tif")) > 0
    np.testing.assert_array_equal(read_raster(project.path(reach, "zones.tif")) == 4, top | slid)


@pytest.mark.parametrize("name", ["reach", "exposure"])
def test_results_have_tables_plots_and_a_method(mapped, name):
    project, item = result(mapped, name)
    shown = present(project, item)
    plots = [each for each in shown if isinstance(each, Plot)]
    assert all(len(each.frame) for each in shown if each not in plots)
    with theme.themed():
        assert theme.draw(plots[0]).axes[0].has_data()
    assert {"reach": "reach", "exposure": "worst zone"}[name] in get_step(name).method(project, item)


def test_points_alone_start_debris_under_stated_defaults(folder, cli, tmp_path):
    project, inventory = result(folder, "inventory")
    points = read_vectors(project.path(inventory)).representative_point()
    write_vectors(tmp_path / "points.gpkg", gpd.GeoDataFrame(geometry=points))
    cli("add", folder, "inventory", tmp_path / "points.gpkg", "--name", "points")
    assert (
        "default reach angle and spread"
        in cli("run", folder, "reach", "--from", "parts", "--inventory", "points").out
    )
    project, reach = result(folder, "reach")
    shown = item_record(project, reach, {})
    assert (shown["angle"], shown["held_out"]) == (25, None)
    assert (read_raster(project.path(reach))[project.grid.cells(points.x, points.y)] == 3).all()
    assert len(present(project, reach)) == 1
    assert "exposure" in project.stale()


def test_exposure_counts_every_house_once_and_lists_the_worst_first(folder, cli):
    cli("run", folder, "exposure", "--against", "reach", "--add-up", "Residents")
    project, exposure = result(folder, "exposure")
    houses, roads = (read_vectors(project.path(project[name])) for name in ("houses", "road network"))
    totals = {measure["measure"]: measure for measure in exposure.facts["measures"]}
    assert totals["houses: Residents"]["total"] == houses["residents"].sum()
    assert totals["houses"]["total"] == len(houses)
    inside = roads.intersection(shapely.box(*project.grid.bounds)).length.sum() / 1000
    assert totals["road network (km)"]["total"] == pytest.approx(inside, abs=0.002)
    reached = read_raster(project.path(project["reach"])) > 0
    touching = sum(
        reached[burn(np.array([house]), project.grid, all_touched=True)].any() for house in houses.geometry
    )
    assert totals["houses"]["exposed"] == pytest.approx(touching, abs=1)
    districts = read_vectors(project.path(exposure))
    assert districts["houses, in all"].sum() == len(houses)
    assert districts["houses: Residents, highly exposed"].is_monotonic_decreasing


def test_a_field_that_is_no_amount_is_refused(folder, cli):
    assert "residents" in cli("run", folder, "exposure", "--add-up", "people", status=2).err
    assert "not a valid amount" in cli("run", folder, "exposure", "--add-up", "village", status=2).err


def test_exposure_without_districts_keeps_the_users_clashing_fields(folder, cli, tmp_path):
    project, houses = result(folder, "houses")
    schools = read_vectors(project.path(houses)).head(3).assign(Exposure="south")
    write_vectors(tmp_path / "schools.gpkg", schools)
    with Project.open(folder) as project:
        for name in ("districts", "houses", "road network"):
            project.remove(name)
    assert "Add buildings" in cli("run", folder, "exposure", status=2).err
    cli("add", folder, "assets", tmp_path / "schools.gpkg", "--name", "स्कूल")
    assert "of 3 स्कूल" in cli("run", folder, "exposure").out
    project, exposure = result(folder, "exposure")
    assert read_vectors(project.path(exposure))["Exposure_input"].tolist() == ["south"] * 3
    assert [table.frame["स्कूल"].sum() for table in present(project, exposure)] == [3, 3, 3]


def test_chilean_debris_flows_left_out_are_covered(cli, tmp_path):
    data, folder = data_set("chile-olivares"), tmp_path / "olivares"
    cli("new", folder, "--dem", data / "dem_25m.tif")
    cli("add", folder, "inventory", data / "debris_flow_runout_polygons.shp")
    cli("run", folder, "reach", "--from", "parts")
    halves = json.loads(cli("show", folder, "reach", "--json").out)["halves"]
    assert [half["flows"] for half in halves] == [37, 36]
    assert all(half["coverage"] >= 0.8 and half["area_ratio"] <= 3 for half in halves)


def test_balakots_small_slides_stop_on_the_slope(cli, tmp_path):
    data, folder = data_set("pakistan-balakot"), tmp_path / "balakot"
    cli("new", folder, "--dem", data / "AW3D30.tif")
    cli("add", folder, "inventory", data / "landslides.shp")
    assert "will go further" in cli("run", folder, "reach", "--from", "parts").err
    project, reach = result(folder, "reach")
    assert all(half["coverage"] >= 0.8 and half["area_ratio"] <= 5 for half in reach.facts["halves"])
    assert all("Longest runout (m)" in table.frame for table in present(project, reach)[:2])
    assert "99% of the mapped runout" in get_step("reach").method(project, reach)


def test_a_district_on_empty_cells_is_not_shown_as_safe(cli, tmp_path):
    grid, folder = Grid(500_000, 3_001_000, 10, 100, 100, CRS.from_epsg(32645).to_wkt()), tmp_path / "p"
    rows, columns = np.indices(grid.shape)
    write_raster(tmp_path / "dem.tif", grid, np.where(columns < 50, 2000 - 10.0 * rows, np.nan))
    cli("new", folder, "--dem", tmp_path / "dem.tif")
    files = {
        "inventory": shapely.points([(205, 905)]),
        "assets": shapely.points([(205, 805), (805, 805), (805, 905), (805, 205)]),
        "districts": [shapely.box(0, 500, 1000, 1000), shapely.box(0, 0, 1000, 500)],
    }
    for role, shapes in files.items():
        placed = gpd.GeoSeries(shapes, crs=grid.crs).translate(500_000, 3_000_000)
        gpd.GeoDataFrame({"name": list("abcd")[: len(shapes)]}, geometry=placed).to_file(
            tmp_path / f"{role}.gpkg"
        )
        cli("add", folder, role, tmp_path / f"{role}.gpkg")
    cli("run", folder, "reach", "--from", "parts")
    cli("run", folder, "exposure", "--against", "reach")
    project, exposure = result(folder, "exposure")
    assert read_vectors(project.path(exposure))["exposure"].tolist() == ["Over 50%", "Not mapped"]
    assert present(project, exposure)[0].frame.to_numpy().tolist() == [["a", 1, 1, 3, 2], ["b", 0, 0, 1, 1]]
    assert describe(project, exposure).numbers[0][1] == "1 (100% of those mapped)"
