"""The zoning of the synthetic example."""

import shutil

import geopandas as gpd
import numpy as np
import pytest
import shapely

from engine.editing.overrides import add_overrides, remove_override
from engine.errors import InputError
from engine.io.raster import read_raster
from engine.io.vector import read_vectors
from engine.project import Project
from engine.workflow.kinds import EXPOSURE, MAP, REACH, ZONING
from engine.workflow.registry import describe
from engine.workflow.runner import run_step, update
from tests.engine.steps.modelling.helpers import add_shapes, neighbour, outlines, train

CLASSES = (
    "name,share,colour,advice\n"
    "Green,10,#00ff00,- none\nYellow,20 %,ffff00,Ask\nBlue,30,#0000ff,\nRed,40,#FF0000,=1+1\n"
)


@pytest.fixture
def said(cli):
    return lambda *arguments, status=0: "".join(cli(*arguments, status=status))


@pytest.fixture(scope="module")
def made(prepared, tmp_path_factory):
    with Project.open(shutil.copytree(prepared, tmp_path_factory.mktemp("zoning") / "example")) as project:
        train(project)
        run_step(project, "zoning")
    return project.folder


@pytest.fixture
def zoned(made, tmp_path):
    with Project.open(shutil.copytree(made, tmp_path / "example")) as opened:
        yield opened


def polygons(project):
    return outlines(project, "zoning")


def zone_at(project, place):
    table = polygons(project)
    return table[table.intersects(place)].iloc[0]


def plot_in(project, label, radius=30):
    table = polygons(project)
    largest = max(table.geometry[table["label"] == label], key=lambda shape: shape.area)
    return shapely.Point(shapely.maximum_inscribed_circle(largest, 1).coords[0]).buffer(radius)


def assert_tiles(project):
    shapes = polygons(project).geometry.to_numpy()
    ground = np.isfinite(read_raster(project.path(project["dem"]))).sum() * project.grid.cell**2
    assert shapely.is_valid(shapes).all()
    assert shapely.area(shapes).sum() == pytest.approx(ground, rel=1e-7)
    assert shapely.union_all(shapes).area == pytest.approx(ground, rel=1e-7)


def test_it_tiles_the_area_with_exact_landslides_and_reasons(zoned):
    table, record = polygons(zoned), ZONING.read(zoned["zoning"])
    assert_tiles(zoned)
    assert set(table["label"]) - {"Not assessed"} == {"Low", "Moderate", "High", "Mapped landslide"}
    mapped = outlines(zoned).union_all() & shapely.box(*zoned.grid.bounds)
    assert (table[table["label"] == "Mapped landslide"].union_all() ^ mapped).area < 1e-3
    assert table["reason"].str.len().min() > 0 and table["reason"].str.contains("debris").any()
    assert table["stability"].dropna().between(0, 1).all() and 0.5 < record.stability < 1
    assert record.basis == "held-out" and sum(one.area_share for one in record.classes) == pytest.approx(1)
    zones, reach = (
        read_raster(zoned.path(zoned[name], file))
        for name, file in (("zoning", "zones.tif"), ("reach", None))
    )
    assert (zones[reach > 0] >= 2).all()


def test_a_smaller_scale_has_fewer_polygons_and_too_large_a_one_is_refused(zoned):
    before = ZONING.read(zoned["zoning"])
    assert ZONING.read(run_step(zoned, "zoning", {"scale": 4 * before.scale})[0]).polygons < before.polygons
    with pytest.raises(InputError, match="too coarse for a scale"):
        run_step(zoned, "zoning", {"scale": 500})


def test_it_keeps_the_geologists_own_reach(zoned):
    run_step(zoned, "reach", {"angle": 20})
    run_step(zoned, "zoning")
    assert [REACH.read(item).angle for item in REACH.items(zoned)] == [20]


def test_another_map_is_zoned_with_its_own_reach(zoned):
    ratings = [{"factor": "slope", "rating": 1}, {"factor": "slope", "from_": 25, "rating": 2}]
    run_step(zoned, "overlay", {"ratings": ratings})
    record = ZONING.read(run_step(zoned, "zoning", {"susceptibility": "overlay"}, name="second")[0])
    assert record.basis == "mapped" and record.stability is None
    assert list(zoned[record.reach].recipe.inputs["susceptibility"].found) == ["overlay"]
    update(zoned)
    assert not zoned.stale()


def test_overrides_survive_a_new_model_and_never_clear_a_landslide(zoned):
    plot, slide = plot_in(zoned, "Low"), plot_in(zoned, "Mapped landslide", 200)
    add_overrides(zoned, [plot], "high", "Fresh cracks", "Survey office", "2024-03-01")
    add_overrides(zoned, [slide], "Low", "Sound rock", "Survey office")
    assert "zoning" in zoned.stale()
    run_step(zoned, "train", {"trees": 10, "folds": 3}, seed=3)
    update(zoned)
    assert_tiles(zoned)
    found = zone_at(zoned, plot.centroid)
    assert (found.label, found.reason) == ("High", "override 1: Fresh cracks")
    assert found.geometry.area == pytest.approx(plot.area)
    assert zone_at(zoned, slide.centroid).label == "Mapped landslide"
    assert any(
        "Override 2 covers a mapped landslide" in text for text in describe(zoned, zoned["zoning"]).notices
    )
    assert ZONING.read(zoned["zoning"]).overrides[0].date == "2024-03-01"
    for number in (1, 2):
        remove_override(zoned, number)
    update(zoned)
    assert not ZONING.read(zoned["zoning"]).overrides


def test_overrides_on_the_command_line(made, tmp_path, said):
    with Project.open(folder := shutil.copytree(made, tmp_path / "example")) as project:
        plot = gpd.GeoSeries([plot_in(project, "Low")], crs=project.grid.crs)
    plot.to_crs(4326).to_file(tmp_path / "plot.geojson")
    plot.translate(50_000).to_file(tmp_path / "far.gpkg")
    given = "override", folder, "--outline", tmp_path / "plot.geojson", "--author", "Survey office"
    assert "needs a reason" in said(*given, "--zone", "High", status=2)
    assert "no class 'Red'" in said(*given, "--zone", "Red", "--reason", "Cracks", status=2)
    assert "1. High: Cracks (Survey office, " in said(*given, "--zone", "High", "--reason", "Cracks")
    assert "by hand in 1 place" in said("run", folder, "zoning")
    (tmp_path / "four.csv").write_text(CLASSES)
    assert "made for a zoning of 3 classes" in said(
        "run", folder, "zoning", "--classes", tmp_path / "four.csv", status=2
    )
    assert "no override 7" in said("override", folder, "--remove", "7", status=2)
    assert "No zone is set" in said("override", folder, "--remove", "1")


def test_an_offices_classes_pass_on_as_a_file(made, tmp_path, said):
    folder, path = shutil.copytree(made, tmp_path / "example"), tmp_path / "classes.csv"
    path.write_text(CLASSES)
    assert "is Red" in said("run", folder, "zoning", "--classes", path)
    said("export", folder, "zoning", tmp_path / "passed.csv", "--content", "classes")
    said("run", folder, "zoning", "--classes", tmp_path / "passed.csv", "--name", "again")
    project = Project.open(folder, read_only=True)
    assert ZONING.read(project["again"]) == ZONING.read(project["zoning"])
    assert [one.advice for one in ZONING.read(project["again"]).ranked] == ["- none", "Ask", "", "=1+1"]
    for damage, cause in (
        (CLASSES.replace("40", "30").encode(), "add up to 90%"),
        (CLASSES.replace("#0000ff", "sky").encode(), "six digits"),
        (CLASSES.replace("Blue", "red").encode(), "a different name"),
        (CLASSES[:25].encode(), "no rows"),
        (b"\x89PNG\r\n\xff", "not a table"),
    ):
        path.write_bytes(damage)
        assert cause in said("run", folder, "zoning", "--classes", path, status=2)


def test_a_parcel_takes_its_worst_zone_and_keeps_its_fields(zoned):
    low, slide = plot_in(zoned, "Low", 10), plot_in(zoned, "Mapped landslide", 60)
    add_shapes(zoned, "parcels", "cadastre", [low, slide], owner=["a", "b"], zone=["farm", "town"])
    run_step(zoned, "zoning", {"unit": "parcels"})
    assert_tiles(zoned)
    parcels = polygons(zoned).dropna(subset="owner").set_index("owner")
    assert parcels["label"].to_dict() == {"a": "Low", "b": "Mapped landslide"}
    assert parcels.geometry["b"].area == pytest.approx(slide.area) and "town" in parcels.loc["b"].tolist()


def test_a_slope_unit_has_one_zone_apart_from_debris(zoned):
    run_step(zoned, "zoning", {"unit": "slope-units"})
    assert_tiles(zoned)
    units = read_raster(zoned.path(zoned["units"], "units.tif"))
    zones, reasons = (read_raster(zoned.path(zoned["zoning"], file)) for file in ("zones.tif", "reasons.tif"))
    own = (units > 0) & (reasons == 1)
    assert own.sum() > 1000 and len(set(zip(units[own], zones[own], strict=True))) == len(set(units[own]))


def test_no_house_is_counted_lower_than_the_zoning_shows_it(zoned):
    left, bottom, right, top = zoned.grid.bounds
    houses = shapely.points(np.random.default_rng(0).uniform((left, bottom), (right, top), (3000, 2)))
    add_shapes(zoned, "assets", "plots", houses)
    (item,) = run_step(zoned, "exposure")
    layer = next(layer for layer in item.layers[1:] if "plots" in str(layer.title))
    placed = read_vectors(zoned.path(item, layer.file)).sjoin(polygons(zoned)[["label", "geometry"]])
    order = {"Low": 0, "Not assessed": 1, "Moderate": 2, "High": 3, "Mapped landslide": 4}
    counted, shown = placed["landslide_zone"].map(order), placed["label"].map(order)
    assert (counted >= shown).all() and (counted == shown).mean() > 0.9
    assert ((placed["exposure"] == "Highly exposed") == (counted >= 3)).all()
    assert {"susceptibility_zone", "reach_zone"} < set(placed.columns)
    assert list(EXPOSURE.read(item).maps) == ["zoning", "susceptibility", "reach"]


def test_a_dem_alone_is_zoned_and_says_what_that_rests_on(zoned):
    with neighbour(zoned) as bare:
        (item,) = run_step(bare, "zoning")
        assert_tiles(bare)
        assert not MAP.read(bare["susceptibility"]).score and ZONING.read(item).stability is None
        assert "has not been checked here" in " ".join(describe(bare, item).details)
