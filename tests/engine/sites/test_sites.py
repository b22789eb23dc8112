import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from pyproj import Transformer

from engine.editing.overrides import add_overrides
from engine.io.raster import Raster, read_raster
from engine.io.vector import read_vectors
from engine.sites import wording
from engine.sites.answer import SiteFinder
from engine.sites.factors import THEMES, by_theme
from engine.sites.places import Site
from engine.sites.roads import ranked_stretches
from engine.sites.zone import zone_of
from engine.terrain.catalogue import FACTORS
from engine.workflow.opening import open_project
from engine.workflow.runner import run_step
from tests.engine.exports.reading import pdf_pages
from tests.engine.sites.zoned import zoned_copy
from tests.engine.steps.modelling.helpers import add_shapes, outlines

BEST_FIRST = [1, 0, 2, 3, 4]


@pytest.fixture
def project(tmp_path_factory, tmp_path):
    with open_project(zoned_copy(tmp_path_factory, tmp_path / "valley")) as opened:
        yield opened


def ask(project, shape):
    return SiteFinder.of(project, project["zoning"]).answer(Site(shape))


def deep_in(project, zone):
    polygons = read_vectors(project.path(project["zoning"])).query("zone == @zone")
    circles = shapely.maximum_inscribed_circle(polygons.geometry.to_numpy(), 5)
    return shapely.get_point(max(circles, key=shapely.length), 0)


def test_a_site_has_the_worst_zone_of_the_polygons_and_cells_that_it_touches(project):
    grid, zoning, rng = project.grid, project["zoning"], np.random.default_rng(0)
    polygons, zones = read_vectors(project.path(zoning)), read_raster(project.path(zoning, "zones.tif"))
    x, y = grid.centres(*np.indices(grid.shape))
    cells = shapely.box(x - grid.cell / 2, y - grid.cell / 2, x + grid.cell / 2, y + grid.cell / 2)
    places = shapely.points(rng.uniform(np.add(grid.bounds[:2], 200), np.add(grid.bounds[2:], -200), (40, 2)))
    seen = set()
    for shape in (*places[:20], *shapely.buffer(places[20:], rng.uniform(1, 90, 20), quad_segs=1)):
        met = {*polygons["zone"][polygons.intersects(shape)], *zones[shapely.intersects(cells, shape)]}
        found = zone_of(project, zoning, shape)
        assert found.zone == max(met, key=BEST_FIRST.index)
        assert shape.distance(shapely.Point(found.spot)) < 1e-6
        assert sum(found.shares.values()) == pytest.approx(1)
        seen.add(found.zone)
    assert len(seen) >= 3


def test_the_answer_agrees_with_the_files_and_reads_only_windows(project, monkeypatch):
    place, read = deep_in(project, 3), Raster.read

    def windowed(self, block=None, *others, **options):
        assert block is not None
        return read(self, block, *others, **options)

    stability = read_raster(project.path(project["zoning"], "stability.tif"))
    monkeypatch.setattr(Raster, "read", windowed)
    answer = ask(project, place)
    row, column = project.grid.cells(np.array(place.x), np.array(place.y))
    assert answer.found.stability == pytest.approx(stability[row, column] / 100)
    nearest = sorted(outlines(project).distance(place))[:3]
    assert [one.distance for one in answer.landslides] == pytest.approx(nearest)
    reasons = answer.cell.reasons
    themes = by_theme(reasons.pushes)
    assert reasons.usual + sum(amount for _, amount in themes) == pytest.approx(answer.cell.value, abs=1e-5)
    said = dict(wording.findings(answer))
    assert said["Advice"].startswith("Build elsewhere") and "window" not in said["Main factors"]


def test_every_terrain_factor_has_one_plain_name():
    assert all(sum(name.startswith(names) for _, names in THEMES) == 1 for name in FACTORS)


def test_a_landslide_mapped_later_counts_at_once_and_the_zoning_is_out_of_date(project, cli, tmp_path):
    place = deep_in(project, 1)
    assert ask(project, place).found.zone == 1
    add_shapes(project, "inventory", "storm", [place.buffer(20)])
    answer = ask(project, place)
    assert str(answer.zone.label) == "Mapped landslide" and "on a mapped landslide" in wording.reason(answer)
    assert "out of date" in wording.out_of_date(answer.out_of_date)
    cli("export", project.folder, "site", tmp_path / "a.pdf", "--at", place.wkt, status=2)
    assert not (tmp_path / "a.pdf").exists()


def test_a_site_outside_the_surveyed_area_is_told_so(project):
    place = deep_in(project, 1)

    def is_told(shape):
        return (
            "outside the surveyed area" in dict(wording.findings(ask(project, shape)))["Nearest landslides"]
        )

    add_shapes(project, "area", "area", [deep_in(project, 3).buffer(10)])
    assert is_told(place) and not is_told(deep_in(project, 3))


def test_an_override_gives_its_author_and_a_plot_over_the_edge_is_not_low(project):
    left, bottom, _, _ = project.grid.bounds
    corner = shapely.Point(left, bottom).buffer(150)
    add_overrides(project, [corner], "low", "Sound rock", "The surveyor", "2020-05-01")
    run_step(project, "zoning")
    inside = ask(project, shapely.Point(left + 40, bottom + 40))
    assert inside.found.zone == 1
    assert wording.reason(inside) == "Set by hand by The surveyor on 2020-05-01: Sound rock."
    over = ask(project, shapely.box(left - 40, bottom + 10, left + 40, bottom + 50))
    assert "Main factors" not in dict(wording.findings(over))
    assert str(over.zone.label) == "Not assessed" and over.found.off_map_share == pytest.approx(0.5, abs=1e-3)


def test_roads_are_cut_into_kilometres_and_ranked(project):
    left, bottom, right, top = project.grid.bounds
    points = [(left - 300, bottom + 200), ((left + right) / 2, top - 500), (right - 100, bottom + 300)]
    pieces = [Site(shapely.LineString(points[n : n + 2]), "A1") for n in (1, 0)]
    found, road = ranked_stretches(project, project["zoning"], pieces), shapely.LineString(points)
    assert sorted(one.start for one in found) == list(np.arange(0, road.length, 1000))
    assert sum(one.metres.sum() for one in found) == pytest.approx(road.length)
    worst = [one.metres[3:].sum().round(3) for one in found]
    assert worst == sorted(worst, reverse=True) and worst[0] > 0
    polygons = read_vectors(project.path(project["zoning"]))
    for one in found:
        drawn = polygons[polygons["zone"] >= 3].intersection(one.shape).length.sum()
        assert drawn - 15 <= one.metres[3:].sum() <= drawn + 150
        assert shapely.Point(one.shape.coords[0]).distance(road.interpolate(one.start)) < 1e-6
    assert next(one for one in found if one.start == 0).metres[0] >= 300


def test_the_report_of_a_place_is_one_page(project, cli, tmp_path):
    place = deep_in(project, 3)
    at = "{:.6f},{:.6f}".format(
        *Transformer.from_crs(project.grid.crs, 4326, always_xy=True).transform(place.x, place.y)
    )
    cli("export", project.folder, "site", tmp_path / "a.pdf", "--at", at, "--site-name", "School {1}")
    (page,) = pdf_pages(tmp_path / "a.pdf")
    for words in ("School {1}: High", "Build elsewhere", "keeps its zone", "Slope above", "Synthetic data"):
        assert words in " ".join(page.split())


def test_a_list_gives_a_table_and_a_page_for_each_site_and_drops_none(project, cli, tmp_path):
    low, slide = deep_in(project, 1), outlines(project).geometry[0].representative_point()
    shapes = [
        low,
        slide.buffer(5),
        shapely.Point(project.grid.left - 900, low.y),
        None,
        shapely.LineString([low, slide]),
    ]
    listed = gpd.GeoDataFrame(
        {"Name": ["Clinic", "=Shop", "Far", None, "A1"]}, geometry=shapes, crs=project.grid.crs
    )
    listed.to_crs(4326).to_file(source := tmp_path / "list.gpkg")
    for name in ("a.pdf", "a.xlsx", "a.csv", "a.docx"):
        cli("export", project.folder, "site", tmp_path / name, "--sites", source)
    first, *pages = pdf_pages(tmp_path / "a.pdf")
    assert "Outside the map" in first and "A1" in first and len(pages) == 2 and "Clinic: Low" in pages[0]
    tables = pd.read_excel(tmp_path / "a.xlsx", None)
    assert tables["Sites"]["Zone"].tolist() == ["Low", "Mapped landslide", "Outside the map", "No answer"]
    assert len(pd.read_csv(tmp_path / "a-roads.csv")) == len(tables["Roads"]) > 0


def test_bad_questions_get_a_clear_message_and_no_file(project, cli, tmp_path):
    x, y = deep_in(project, 1).coords[0]
    for options, words in (
        (("--at", "-12.5,-40.1"), "outside the map"),
        (("--at", f"POLYGON (({x} {y}, {x + 8} {y}, {x + 16} {y}, {x} {y}))"), "plot of land has no area"),
        (("--at", f"{x} {y}", "--map", "dem"), "not a zoning"),
        (("--sites", tmp_path / "none.csv"), "none.csv"),
        ((), "either one place or a list"),
    ):
        assert words in cli("export", project.folder, "site", tmp_path / "a.pdf", *options, status=2).err
    assert not (tmp_path / "a.pdf").exists()


def test_an_item_named_site_is_still_exported_and_a_report_needs_a_zoning(hills, cli, tmp_path):
    add_shapes(hills, "area", "site", [shapely.box(*hills.grid.bounds)])
    cli("export", hills.folder, "site", tmp_path / "a.gpkg")
    assert len(gpd.read_file(tmp_path / "a.gpkg", layer=0)) == 1
    assert (
        "no zoning yet"
        in cli("export", hills.folder, "site", tmp_path / "a.pdf", "--at", "1,2", status=2).err
    )
