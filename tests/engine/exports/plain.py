"""A small project whose every cell and shape the tests know."""

import numpy as np
import shapely

from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import AddOptions
from tests.files import LEFT, SHAPE, TOP, heights, raster_file, shapes_file, square

NAMES = ['=HYPERLINK("x")', "<b>A & B</b> $x^2$", "Оползень بالاکوٹ", "-5", '汶川 "1"; 2']


def rocks():
    codes = np.full(SHAPE, 3, "int16")
    codes[10:20, 10:20], codes[40:50, 50:70] = 7, 12
    return codes


def make_plain(folder):
    """Hills with a void, three rocks, and landslides with awkward names. Nothing has been run."""
    dem = heights()
    dem[50:54, 70:76] = np.nan
    ring = square(300, 100, 90).difference(square(330, 130))
    shapes = [square(100, 100), ring, square(600, 400), square(200, 400), shapely.Point(LEFT + 55, TOP - 455)]
    fields = {
        "name": NAMES,
        "observation_a": [-1.5, 2, 3, 4, np.nan],
        "observation_b": [10, 20, 30, 40, 50],
        "fid": [7, 7, 8, 8, 9],
    }
    with create_project(folder / "plain", raster_file(folder / "dem.tif", dem)) as project:
        add_file(
            project,
            "inventory",
            shapes_file(folder / "slides.fgb", shapes, **fields, options={"SPATIAL_INDEX": "NO"}),
        )
        add_file(project, "category", raster_file(folder / "rocks.tif", rocks()), AddOptions(name="rocks"))
    return folder / "plain"
