import numpy as np
import pytest

from engine.cli import run_command
from engine.exports import ExportOptions, export
from engine.grid import Grid
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.io.raster import read_raster
from engine.io.raster_writer import write_raster
from engine.terrain.shading import USUAL_LIGHTING
from tests.engine.exports.plain import rocks
from tests.files import raster_file


@pytest.mark.parametrize(
    ("crs", "left", "top", "rise"),
    [("EPSG:32643", 500_000, 3_800_000, (1, 0)), ("EPSG:3031", 2_000_000, 1500, (0, -1))],
    ids=["north at the top", "north at the right"],
)
def test_light_from_true_north_falls_on_a_slope_that_faces_north(tmp_path, crs, left, top, rise):
    grid = Grid(left, top, 10, 40, 300, crs)
    rows, columns = np.indices(grid.shape, "float32")
    write_raster(tmp_path / "dem.tif", grid, 500 + 2.5 * (rise[0] * rows + rise[1] * columns))
    create_project(tmp_path / "project", tmp_path / "dem.tif").close()
    command = ["export", str(tmp_path / "project"), "hillshade", str(tmp_path / "shade.tif")]
    assert run_command([*command, "--azimuth", "0", "--exaggeration", "2"]) == 0
    angle = 45 - np.degrees(np.arctan(0.5))
    assert read_raster(tmp_path / "shade.tif") == pytest.approx(1 + 254 * (1 - angle / 135), abs=0.6)


def test_a_light_asks_for_the_hillshade_even_where_a_layer_has_that_name(cli, own, tmp_path):
    add_file(own, "category", raster_file(tmp_path / "hillshade.tif", rocks()))
    cli("export", own.folder, "hillshade", tmp_path / "theirs.tif")
    export(own, "hillshade", tmp_path / "lit.tif", ExportOptions(**vars(USUAL_LIGHTING)))
    assert np.array_equal(read_raster(tmp_path / "theirs.tif")[:50], rocks()[:50])  # above the void
    assert len(np.unique(read_raster(tmp_path / "lit.tif"))) > 20
