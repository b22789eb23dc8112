import numpy as np
import pytest
from matplotlib.text import Text
from pyproj import Transformer

from engine.figures.contours import contour_interval, draw_contours, steeper_gradient
from engine.figures.graticule import angle_text, draw_graticule
from engine.figures.map_layers import MapLayer
from engine.figures.maps import draw_map
from engine.figures.page import Page, wrap
from engine.figures.painting import paint
from engine.figures.stream_lines import stream_links
from engine.grid import Grid
from engine.project import Category, Style
from tests.files import CRS, LEFT, SHAPE, TOP, raster_file

GRID = Grid(LEFT, TOP, 10, *SHAPE[::-1])
ROWS, COLUMNS = np.indices(SHAPE, "float32")


def test_level_ground_is_printed_in_the_legends_colour(tmp_path):
    dem = raster_file(tmp_path / "dem.tif", 0 * ROWS + 100)
    style = Style(kind="classes", classes=(Category(value=1, label="a", colour="#e8703c"),))
    picture = paint([MapLayer((np.ones(SHAPE), GRID.bounds), style)], GRID, dem, printed=True)
    assert np.abs(picture[2:-2, 2:-2].astype(int) - (0xE8, 0x70, 0x3C, 255)).max() <= 1
    assert steeper_gradient(dem) == 0


def test_contours_lie_at_their_heights(tmp_path):
    dem = raster_file(tmp_path / "dem.tif", 5 * (COLUMNS + 0.5) - 100)  # 1 in 2, through the sea's level
    assert contour_interval(steeper_gradient(dem), 10) == 10
    draw_contours(axes := Page(80, 60).axes(0, 0, 80, 60), dem, GRID.bounds, 10, 10, 1)
    lines = [path.vertices for drawn in axes.collections for path in drawn.get_paths()]
    lines.sort(key=lambda line: line[0, 0])
    for level, line in zip(range(-90, 300, 10), lines, strict=True):
        assert line[:, 0] == pytest.approx(LEFT + 2 * (level + 100), abs=0.1)
    assert axes.texts
    for text in axes.texts:
        assert text.get_position()[0] == pytest.approx(LEFT + 2 * (int(text.get_text()) + 100), abs=0.1)


def test_streams_run_downhill_and_know_their_length(tmp_path):
    cells = np.zeros(SHAPE, "uint8")
    cells[30, 10:70] = cells[25:30, 40] = 1
    dem = raster_file(tmp_path / "dem.tif", np.abs(ROWS - 30) - COLUMNS)
    ends, upstream = stream_links(raster_file(tmp_path / "streams.tif", cells), dem)
    assert len(ends) == 64
    assert (ends[:, 1, 0] >= ends[:, 0, 0]).all()
    assert upstream.max() == pytest.approx(580)
    assert upstream[ends[:, 0, 1] > TOP - 300].max() == pytest.approx(40)


@pytest.mark.parametrize(("side", "patches"), [(1, 0), (12, 1)])
def test_only_patches_wide_enough_to_read_are_hatched(side, patches):
    cells = np.zeros(SHAPE, "float32")
    cells[20 : 20 + side, 30 : 30 + side] = 1
    axes = Page(40, 30).axes(0, 0, 40, 30)
    draw_map(axes, [MapLayer((cells, GRID.bounds), Style(kind="hatch"))], GRID.bounds)
    assert len(axes.collections) == patches
    for patch in axes.collections:
        assert patch.get_paths()[0].contains_point((LEFT + 360, TOP - 260))


def test_degrees_are_written_where_they_lie():
    page = Page(200, 200)
    draw_graticule(page, page.axes(10, 10, 160, 120), CRS, GRID.bounds, (10, 10, 160, 120))
    texts = [text for text in page.figure.artists if isinstance(text, Text) and text.get_text()]
    assert len(texts) >= 4
    for text in texts:
        x, y = np.clip(text.get_position(), 10, (170, 130))
        east, north = Transformer.from_crs(CRS, 4326, always_xy=True).transform(
            LEFT + 5 * (x - 10), TOP - 5 * (y - 10)
        )
        is_latitude = text.get_text().endswith("N")
        seconds = 3600 * (north if is_latitude else east)
        assert abs(seconds - round(seconds)) < 0.01
        assert text.get_text() == angle_text(round(seconds), is_latitude=is_latitude)
    assert angle_text(-14_430, is_latitude=True) == "4°00′30″ S"
    assert angle_text(3600 * 181, is_latitude=False) == "179°00′ W"


def test_lines_break_between_words_and_keep_a_unit_with_its_number():
    assert wrap("up to 86 m. in 5 maps", 9, len) == ["up to", "86 m. in", "5 maps"]
    assert wrap("abcdefghij k", 4, len) == ["abcd", "efgh", "ij k"]
