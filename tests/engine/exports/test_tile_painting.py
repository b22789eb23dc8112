from dataclasses import replace

import numpy as np
import pytest

from engine.exports.layers import drawn_layer
from engine.exports.tile_painting import tile_painter
from engine.figures.painting import painter
from engine.project import Project


@pytest.mark.parametrize("pixels_a_cell", [1, 3])
@pytest.mark.parametrize(
    ("name", "files", "printed"),
    [
        ("susceptibility", ("zones.tif", "outside.tif"), False),
        ("susceptibility", ("", "outside.tif"), False),
        ("zoning", ("",), True),
        ("inventory", ("",), False),
        ("after", ("",), False),
    ],
)
def test_tiles_have_the_colours_of_a_sheet(demo, name, files, printed, pixels_a_cell):
    project = Project.open(demo, read_only=True)
    item, grid, dem = project[name], project.grid, project.path(project["dem"])
    layers = [
        drawn_layer(project, item, next(layer for layer in item.layers if layer.file.endswith(file)))
        for file in files
    ]
    n = pixels_a_cell
    frame = replace(grid, cell=grid.cell / n, width=grid.width * n, height=grid.height * n)
    found = tile_painter(layers, grid, grid.crs, dem, printed=printed)(frame, 1.0)
    wanted = painter(layers, dem, printed=printed)(frame).view(np.uint32)[..., 0]
    assert len(np.unique(wanted)) > 50
    assert np.array_equal(found, wanted)
