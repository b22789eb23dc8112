import geopandas as gpd
import numpy as np
import pytest
import shapely
from affine import Affine
from pyproj import Transformer
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.figures.colours import colourise
from engine.grid import Grid
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.io.raster import Raster, sample_raster
from engine.io.vector import read_vectors
from engine.progress import SILENT
from engine.project import Category, Style
from engine.workflow.kinds import CATEGORY
from engine.workflow.runner import run_step
from gui.canvas import RasterOverlay, ShapeOverlay, Tool
from gui.canvas.furniture import ARROW_RADIUS, PAD
from gui.canvas.probe import place_text
from gui.canvas.shapes import Shapes
from gui.session import Selection
from tests.files import raster_file
from tests.gui.driving import click, click_map, drag_map, on_screen, settle


def colour_at(ws, x, y):
    settle(ws)
    return ws.canvas.viewport.grab().toImage().pixelColor(on_screen(ws, x, y)).getRgb()[:3]


def picture(ws):
    settle(ws)
    image = ws.canvas.viewport.grab().toImage()
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4).astype(int)


def alone(ws, *names):
    layers = ws.canvas.layers
    layers.stack.arrange([])
    layers.set_shaded(False)
    for name in names:
        layers.set_visible(name, True)
        layers.set_opacity(name, ws.project[name].layers[0].file, 1.0)


def styled(ws, name, x, y):
    item = ws.project[name]
    value = sample_raster(ws.project.path(item), np.array([x]), np.array([y]))
    return tuple(colourise(value[None], item.layers[0].style)[0, 0, :3])


@pytest.fixture
def landslides(ws):
    return read_vectors(ws.project.path(ws.project["inventory"]))


@pytest.fixture
def largest(ws, landslides):
    row = landslides.loc[landslides.area.idxmax()]
    ws.canvas.zoom_to(row.geometry.bounds, 1.0)
    settle(ws)
    return row, *shapely.get_coordinates(shapely.maximum_inscribed_circle(row.geometry))[0]


def test_each_cell_is_drawn_in_its_place_and_colour(ws):
    alone(ws, "roads")
    x, y = ws.project.grid.centres(np.arange(90, 100), np.arange(110, 120))
    ws.canvas.zoom_to((x.min(), y.min(), x.max(), y.max()), 2)
    for point in zip(x, y, strict=True):
        assert colour_at(ws, *point) == styled(ws, "roads", *point)


def test_order_opacity_and_swipe(ws):
    alone(ws, "geology", "roads")
    x, y = ws.project.grid.centres(96, 120)
    ws.canvas.zoom_to((x - 50, y - 50, x + 50, y + 50))
    below, above = styled(ws, "geology", x, y), styled(ws, "roads", x, y)
    assert colour_at(ws, x, y) == above
    ws.canvas.layers.set_clip("roads", (x + 10, y - 50, x + 50, y + 50))
    assert (colour_at(ws, x, y), colour_at(ws, x + 30, y)) == (below, styled(ws, "roads", x + 30, y))
    ws.canvas.layers.set_clip("roads", None)
    ws.order.opacity.setValue(50)
    assert colour_at(ws, x, y) == pytest.approx((np.array(below, int) + above) / 2, abs=2)
    click(ws.order.lower_button)
    assert colour_at(ws, x, y) == below


def test_only_what_is_in_view_is_read(ws, monkeypatch):
    cells, read = [], Raster.read
    monkeypatch.setattr(Raster, "read", lambda *a, **k: cells.append((got := read(*a, **k)).size) or got)
    x, y = ws.project.grid.centres(96, 120)
    ws.canvas.zoom_to((x - 50, y - 50, x + 50, y + 50))
    settle(ws)
    assert 0 < sum(cells) < ws.project.grid.size / 10


def test_a_drag_pans_and_the_wheel_zooms_about_the_cursor(ws, qapp):
    x, y = ws.project.grid.centres(96, 120)
    target = on_screen(ws, x + 300, y - 200)
    drag_map(ws, [(x, y), (x + 300, y - 200)])
    assert (on_screen(ws, x, y) - target).manhattanLength() <= 2
    pixel, at = ws.canvas.pixel(), ws.canvas.view.to_screen(x, y)
    plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    qapp.sendEvent(ws.canvas.viewport, QWheelEvent(at, QPointF(), QPoint(), QPoint(0, 120), *plain))
    assert ws.canvas.pixel() < pixel and ws.canvas.view.to_map(at) == pytest.approx((x, y), abs=0.01)
    assert 0.3 < ws.canvas.scale_bar.metres / ws.canvas.pixel() / ws.canvas.scale_bar.width() < 1


def test_a_click_selects_and_identifies(ws, largest):
    row, x, y = largest
    plain = colour_at(ws, x, y)
    click_map(ws, x, y)
    assert ws.session.selection == Selection("inventory", frozenset([row.landslide_id]))
    assert colour_at(ws, x, y) != plain
    identify = ws.results.panel("identify")
    assert identify.isVisible() and dict(identify.fields.frame.to_numpy())["name"] == row["name"]
    (code,) = sample_raster(ws.project.path(ws.project["geology"]), *np.transpose([ws.canvas.last_click]))
    rock = CATEGORY.read(ws.project["geology"]).classes[int(code)]
    assert dict(identify.values.frame.to_numpy())["Geology"] == rock
    QTest.keyClick(ws.canvas.view, Qt.Key.Key_Escape)
    assert colour_at(ws, x, y) == plain


def test_the_status_bar_gives_the_height_under_the_cursor(ws, window):
    x, y = ws.project.grid.centres(96, 120)
    ws.canvas.zoom_to((x - 50, y - 50, x + 50, y + 50))
    QTest.mouseMove(ws.canvas.viewport, on_screen(ws, x, y))
    settle(ws)
    (height,) = sample_raster(ws.project.path(ws.project["dem"]), np.array([x]), np.array([y]))
    assert (
        f"E {x:,.0f}" in window.status.text.text()
        and f"Elevation: {height:,.0f} m" in window.status.text.text()
    )
    QApplication.sendEvent(ws.canvas.view, QEvent(QEvent.Type.Leave))
    assert window.status.text.text() == ""


def test_landslides_stand_out_from_a_warm_ramp_and_from_other_landslides(ws, landslides, largest, tmp_path):
    _, x, y = largest
    landslides.set_geometry(landslides.translate(300, 0)).to_file(tmp_path / "later.gpkg")
    add_file(ws.project, "inventory", tmp_path / "later.gpkg")
    run_step(ws.project, "terrain")
    ws.session.refresh()
    ws.canvas.zoom_to((x - 200, y - 200, x + 500, y + 200))
    alone(ws, "inventory", "later")
    first, second = np.array(colour_at(ws, x, y)), np.array(colour_at(ws, x + 300, y))
    assert first[0] > first[2] and second[0] < second[2]
    alone(ws, "slope")
    ground = colour_at(ws, x, y)
    ws.canvas.layers.set_visible("inventory", True)
    assert colour_at(ws, x, y)[2] > ground[2] + 20
    run_step(ws.project, "separate")
    ws.session.refresh()
    alone(ws, "slope", "parts")
    settle(ws)
    assert all(QColor(ink).blue() > QColor(ink).red() for ink in ws.canvas.layers.vector("parts").shapes.inks)


def test_thousands_of_specks_leave_the_ground_to_be_seen(qapp):
    x, y = np.random.default_rng(0).uniform(0, 100, (2, 2000))
    features = gpd.GeoDataFrame(geometry=shapely.box(x, y, x + 0.3, y + 0.3))
    image = Shapes.of(features, Style(kind="shapes")).paint(Grid(0, 100, 1, 100, 100), SILENT)
    assert 0.1 < np.count_nonzero(np.frombuffer(image.constBits(), np.uint32)) / 100**2 <= 0.2


@pytest.mark.parametrize("ratio", [1, 2])
def test_a_speck_shows_its_source_at_the_same_size_on_any_screen(qapp, ratio):
    features = gpd.GeoDataFrame({"part": ["source", "runout"]}, geometry=[shapely.box(5, 5, 5.1, 5.1)] * 2)
    classes = (
        Category(value="source", label="Source", colour="#ff0000"),
        Category(value="runout", label="Runout", colour="#0000ff"),
    )
    shapes = Shapes.of(features, Style(kind="shapes", field="part", classes=classes))
    image = shapes.paint(Grid(0, 10, 1 / ratio, 10 * ratio, 10 * ratio), SILENT, ratio)
    pixels = np.frombuffer(image.constBits(), np.uint32)
    assert pixels[pixels > 0].tolist() == [0xFFFF0000] * (2 * ratio) ** 2


def test_a_tests_landslides_stay_on_the_susceptibility_map_and_leave_any_other(ws):
    run_step(ws.project, "train", {"trees": 10, "folds": 3})
    run_step(ws.project, "map")
    run_step(ws.project, "test", {"date_field": "date"})
    ws.session.refresh()
    for name, stays in (("test", True), ("susceptibility", True), ("slope", False)):
        ws.session.show(name)
        assert ws.canvas.layers.is_visible("test") == stays


def test_a_patch_looks_like_the_edited_layer_drawn_afresh(ws, landslides, largest):
    row, x, y = largest
    before, layers = picture(ws), ws.canvas.layers
    moved = landslides[landslides.landslide_id == row.landslide_id]
    moved = moved.set_geometry(moved.translate(150, 60)).assign(name="moved")
    layers.patch("inventory", moved, [])
    patched = picture(ws)
    assert np.abs(patched - before).max() > 50
    layers.vector("inventory").show_shapes(layers.vector("inventory").shapes)
    assert np.abs(picture(ws) - patched).max() < 40
    click_map(ws, x + 150, y + 60)
    assert ws.canvas.picked[1]["name"] == "moved"
    layers.patch("inventory", None, [row.landslide_id])
    click_map(ws, x + 150, y + 60)
    assert row.landslide_id not in ws.session.selection.ids


def test_holes_overlaps_lines_points_and_specks(qapp):
    ring = shapely.box(0, 0, 60, 60).difference(shapely.box(20, 20, 40, 40))
    others = shapely.box(50, 0, 70, 10), shapely.LineString([(0, 80.5), (60, 80.5)]), shapely.Point(80, 80)
    features = gpd.GeoDataFrame(geometry=[ring, *others, shapely.box(90, 50, 90.1, 50.1), None])
    image = Shapes.of(features, Style(kind="shapes", fill=0.4)).paint(Grid(0, 100, 1, 100, 100), SILENT)
    alphas = [
        image.pixelColor(x, 99 - y).alpha()
        for x, y in ((10, 10), (30, 30), (55, 5), (30, 80), (80, 80), (90, 50))
    ]
    assert alphas == pytest.approx([102, 0, 102, 255, 255, 255], abs=2)


def jagged(random, x, y, radius, corners):
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    radii = radius * random.uniform(0.6, 1, corners)
    return shapely.Polygon(np.column_stack([x + radii * np.cos(angles), y + radii * np.sin(angles)]))


@pytest.fixture
def vast():
    """A polygon with many holes, islands in some of them, and a collection within a collection."""
    random = np.random.default_rng(1)
    holes = [jagged(random, x, y, 90, 12) for x in range(-2000, 2001, 200) for y in range(-2000, 2001, 200)]
    land = shapely.Polygon(jagged(random, 0, 0, 5000, 300).exterior, [hole.exterior for hole in holes])
    islands = shapely.MultiPolygon([hole.centroid.buffer(20) for hole in holes[::2]])
    return gpd.GeoDataFrame(geometry=[land.reverse(), None, shapely.GeometryCollection([islands])])


@pytest.mark.parametrize(
    "left, top, pixel", [(-300, 250, 3), (3300, 300, 2), (95, 105, 0.01), (-4400, 2000, 7)]
)
def test_any_view_of_a_vast_polygon_is_filled_where_it_holds_the_ground(qapp, vast, left, top, pixel):
    frame = Grid(left, top, pixel, 200, 200)
    image = Shapes.of(vast, Style(kind="shapes", fill=0.4)).paint(frame, SILENT)
    alphas = np.frombuffer(image.constBits(), np.uint32) >> 24
    places = shapely.points(*frame.centres(*np.indices(frame.shape).reshape(2, -1)))
    whole = shapely.union_all(vast.geometry)
    shapely.prepare([whole, edge := whole.boundary])
    clear = ~shapely.dwithin(edge, places, 4 * pixel)
    assert clear.sum() > 1000
    assert alphas[clear].tolist() == (102 * shapely.contains(whole, places[clear])).tolist()


def test_a_click_finds_the_shape_that_shapely_finds(vast):
    shapes = Shapes.of(vast, Style(kind="shapes"))
    found = set()
    for x, y in np.random.default_rng(2).uniform(-250, 250, (150, 2)):
        distances = vast.distance(shapely.Point(x, y))
        found.add(picked := shapes.pick(x, y, 5))
        assert picked == (distances.idxmin() if distances.min() <= 5 else None)
    assert found == {0, 2, None}


def test_a_new_colour_needs_no_reading_and_few_hidden_layers_are_kept(ws, monkeypatch):
    layers, reads, read = ws.canvas.layers, [], Shapes.read
    monkeypatch.setattr(Shapes, "read", lambda *arguments: reads.append(arguments[0]) or read(*arguments))
    layer = ws.project["inventory"].layers[0]
    ws.session.restyle("inventory", layer.restyled(layer.style.model_copy(update={"colour": "#123456"}), 1))
    settle(ws)
    assert layers.vector("inventory").shapes.inks == ("#123456",) and not reads
    monkeypatch.setattr("gui.canvas.layers.KEPT_HIDDEN", 2)
    first, second = [item.name for item in ws.project.of_kind("assets", "districts")][:2]
    for name in (first, second, first, "inventory"):
        alone(ws, name)
        settle(ws)
    assert [ws.project.path(ws.project[name]) for name in (first, second, "inventory")] == reads


def test_overlays_lie_at_their_coordinates(ws, largest):
    _, x, y = largest
    plain = colour_at(ws, x, y)
    cells = RasterOverlay(ws.canvas.view)
    alone(ws)
    cells.set(np.array([[[255, 0, 0, 255]], [[0, 0, 255, 255]]], np.uint8), (x - 20, y - 20, x + 20, y + 20))
    assert (colour_at(ws, x, y + 10), colour_at(ws, x, y - 10)) == ((255, 0, 0), (0, 0, 255))
    shapes = ShapeOverlay(ws.canvas.view, "#123456", fill=1)
    shapes.set([shapely.Point(x, y).buffer(15)])
    assert colour_at(ws, x, y) == QColor("#123456").getRgb()[:3]
    shapes.remove()
    cells.remove()
    ws.canvas.layers.set_shaded(True)
    ws.session.show("inventory")
    assert colour_at(ws, x, y) == plain


def test_a_tool_takes_clicks_and_the_drags_it_asks_for(ws):
    seen = []

    class Spy(Tool):
        drags = False

        def press(self, event):
            return self.drags

        def click(self, event):
            seen.append("click")

        def release(self, event):
            seen.append("release")

        def deactivate(self):
            seen.append("down")

    action = ws.canvas.add_tool_button("ruler", "Spy", Spy)
    action.trigger()
    x, y = ws.project.grid.centres(96, 120)
    bounds = ws.canvas.bounds()
    click_map(ws, x, y)
    ws.canvas.tool.drags = True
    drag_map(ws, [(x, y), (x + 200, y)])
    assert ws.canvas.bounds() == bounds
    QTest.keyClick(ws.canvas.view, Qt.Key.Key_Escape)
    assert seen == ["click", "release", "down"] and ws.canvas.tool is None and not action.isChecked()


def arrow_turn(ws):
    """Degrees clockwise from the top, of the arrow as it is drawn: its ink lies towards its tail."""
    settle(ws)
    bar = ws.canvas.scale_bar
    image = bar.pixmap().toImage()
    x, y = PAD + bar.fontMetrics().horizontalAdvance("N") + ARROW_RADIUS + 2, image.height() / 2
    reach = range(-ARROW_RADIUS, ARROW_RADIUS + 1)
    places = [(int(x) + across, int(y) + down) for across in reach for down in reach]
    inked = [place for place in places if image.pixelColor(*place).lightness() < 128]
    across, down = np.mean(inked, axis=0) + 0.5 - (x, y)
    return np.degrees(np.arctan2(-across, down))


@pytest.mark.parametrize(
    ("crs", "longitude", "latitude", "turn", "axis"),
    [("EPSG:32633", 15, 46, 0, "E"), ("EPSG:3413", -149, 70, 104, "X"), ("EPSG:2053", 29, -29, 180, "X")],
)
def test_the_arrow_points_to_true_north(open_project, tmp_path, crs, longitude, latitude, turn, axis):
    x, y = Transformer.from_crs(4326, crs, always_xy=True).transform(longitude, latitude)
    heights = np.add.outer(np.arange(60.0), np.arange(60.0))
    dem = raster_file(tmp_path / "dem.tif", heights, Affine(10, 0, x, 0, -10, y), crs)
    create_project(tmp_path / "project", [dem]).close()
    ws = open_project(tmp_path / "project")
    assert abs(ws.canvas.scale_bar.north_angle) == turn
    assert (arrow_turn(ws) - turn + 180) % 360 - 180 == pytest.approx(0, abs=12)
    assert place_text(ws.project.grid, x, y).startswith(axis)
