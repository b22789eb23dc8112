import geopandas as gpd
import numpy as np
import pytest
import shapely
from matplotlib.colors import to_rgb

from engine.exports.qgis_style import shapes_qml
from engine.figures import palette
from engine.figures.map_shapes import feature_colours
from engine.imports.add import add_file
from engine.io.vector import read_vectors
from engine.steps.reach.layers import GRADE_CLASSES
from engine.workflow.opening import open_project
from engine.workflow.runner import run_step

TYPES = ["Flow", "slide", " flow ", None, "FLOW", "fall"]
DATES = ["2008-05-12", "2008", "12 May 2011", None, "1999-01-01", "2011"]


@pytest.fixture
def folder(hills, tmp_path):
    left, bottom, *_ = hills.grid.bounds
    side = hills.grid.cell * 3
    shapes = [shapely.box(0, 0, side, side) for _ in TYPES]
    placed = [
        shapely.affinity.translate(s, left + side * (2 * n + 1), bottom + side) for n, s in enumerate(shapes)
    ]
    gpd.GeoDataFrame({"type": TYPES, "date": DATES}, geometry=placed, crs=hills.grid.crs).to_file(
        tmp_path / "a.gpkg"
    )
    add_file(hills, "inventory", tmp_path / "a.gpkg")
    run_step(hills, "separate")
    hills.close()
    return hills.folder


def labels_drawn(folder):
    with open_project(folder, read_only=True) as project:
        assert not project.stale()
        style = project["inventory"].layers[0].style
        labels = {one.colour: str(one.label).lower() for one in style.classes}
        return [
            labels[colour]
            for colour in feature_colours(read_vectors(project.path(project["inventory"])), style)
        ]


def test_landslides_take_the_colour_of_their_type_or_year(folder, cli):
    cli("style", folder, "inventory", "--colour-by", "type")
    assert labels_drawn(folder) == ["flow", "slide", "flow", "other or unknown", "flow", "fall"]
    cli("style", folder, "inventory", "--colour-by", "year")
    assert labels_drawn(folder) == ["2008", "2008", "2011", "other or unknown", "1999", "2011"]


def test_a_style_outlasts_a_rerun_reaches_qgis_and_can_be_reset(folder, cli):
    with open_project(folder, read_only=True) as project:
        made = project["parts"].layers[0]
    colours = ["red", "#00ff00", "navy"][: len(made.style.classes)]
    cli("style", folder, "parts", "--class-colours", *colours, "--outline", "white", "--opacity", 40)
    cli("run", folder, "separate", "--force")
    with open_project(folder, read_only=True) as project:
        layer = project["parts"].layers[0]
    assert (layer.style.classes[0].colour, layer.style.outline, layer.opacity) == ("#ff0000", "#ffffff", 0.4)
    assert '"255,0,0,' in shapes_qml(layer, 2) and '"255,255,255,255"' in shapes_qml(layer, 2)
    cli("style", folder, "parts", "--reset")
    with open_project(folder, read_only=True) as project:
        assert project["parts"].layers[0] == made


def test_a_style_that_cannot_be_drawn_is_refused_and_nothing_is_saved(folder, cli):
    before = (folder / "project.scarpline").read_bytes()
    for name, *options, cause in (
        ("dem", "--ramp", "sunset", "sunset"),
        ("dem", "--low", "1e9", "cannot run from"),
        ("dem", "--colour", "red", "does not apply"),
        ("inventory", "--colour", "rouge", "#d55e00"),
        ("inventory", "--labels", "village", "no field 'village'"),
        ("inventory", "--colour-by", "year", "--field", "type", "contains no dates"),
        ("parts", "--class-colours", "red", "one colour for each"),
        ("parts", "--layer", "roof", "no layer"),
    ):
        assert cause in cli("style", folder, name, *options, status=2).err
    assert (folder / "project.scarpline").read_bytes() == before


# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
VISIONS = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def lab(colour, vision):
    seen = np.clip(np.dot(VISIONS[vision], np.power(to_rgb(colour), 2.2)), 0, 1)
    x, y, z = np.cbrt(np.dot([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]], seen))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISIONS)
def test_what_is_drawn_together_differs_in_any_colour_vision(vision):
    pairs = [(palette.RUNOUT_ON_REACH, grade.colour) for grade in GRADE_CLASSES]
    for pair in (*pairs, (palette.RUNOUT_ON_REACH, palette.SOURCE), (palette.HOUSES, palette.ROADS)):
        assert np.linalg.norm(lab(pair[0], vision) - lab(pair[1], vision)) > 25, pair
