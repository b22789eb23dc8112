from dataclasses import replace

import numpy as np
import pytest
import rasterio

from benchmarks.detection_accuracy import image_project, photograph, write_image
from engine.detection.bands import identify_bands
from engine.errors import InputError
from engine.imports.add import add_file
from engine.io.raster import Raster
from engine.workflow.kinds import IMAGE


@pytest.fixture
def project(tmp_path, country):
    with image_project(tmp_path, (country.grid, country.elevation)) as project:
        yield project


def stored(project, item):
    with Raster(project.path(item)) as raster:
        return np.array([raster.read(band=band) for band in raster.dataset.indexes])


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["LC08_L2SP_218074_20190114_T1_SR_B5", "LC08_L2SP_218074_20190114_T1_SR_B4"], {"nir": 1, "red": 2}),
        (["LT05_L2SP_218074_SR_B3", "LT05_L2SP_218074_SR_B4"], {"red": 1, "nir": 2}),
        (
            [f"T43SCT_20230214T054901_B0{n}_10m" for n in (2, 3, 4, 8)],
            {"blue": 1, "green": 2, "red": 3, "nir": 4},
        ),
        (
            ["Coastal", "Blue", "Green", "Red", "Red edge", "Near-infrared"],
            {"blue": 2, "green": 3, "red": 4, "nir": 6},
        ),
        (["red_river_nir", "red_river_red"], {"nir": 1, "red": 2}),
        ([""] * 6, {}),
    ],
)
def test_bands_are_told_by_their_names(labels, expected):
    assert identify_bands(labels, [np.ones(4)] * len(labels)) == expected


@pytest.mark.parametrize(
    "order",
    ["red nir", "nir red", "red green blue", "nir red green", "red green blue nir", "blue green red nir"],
)
def test_unnamed_bands_are_told_by_their_values(country, order):
    bands = dict(zip(("red", "green", "blue", "nir"), country.after, strict=True))
    found = identify_bands([""] * len(order.split()), [bands[colour] for colour in order.split()])
    assert found == {colour: number for number, colour in enumerate(order.split(), 1)}


def test_one_file_a_file_a_band_and_tiles_give_the_same_image(project, country, tmp_path):
    grid, values = country.image_grid, country.after
    bands = [write_image(tmp_path / f"band{n}.tif", (grid, values[[n]])) for n in range(4)]
    tiles = [
        write_image(tmp_path / f"tile{n}.tif", (grid.part(block), values[:, *block]))
        for n, block in enumerate(grid.blocks(200, 300))
    ]
    for files in ([write_image(tmp_path / "whole.tif", (grid, values))], bands, tiles):
        assert np.array_equal(stored(project, add_file(project, "image", files)), values)


def test_an_undeclared_black_margin_is_empty_and_white_is_not(project, country, tmp_path):
    values = photograph(country.after)
    values[:, :20] = 0
    values[0, 50, 50] = 0
    image = stored(
        project, add_file(project, "image", write_image(tmp_path / "a.tif", (country.image_grid, values)))
    )
    assert np.isnan(image[:, :20]).all()
    assert np.isfinite(image[:, 20:]).all()
    assert np.nanmax(image) == 255


def test_a_fourth_band_is_transparency_only_if_it_looks_like_it(project, country, tmp_path):
    colour = photograph(country.after)
    for fourth, count in ((np.full_like(colour[:1], 255), 3), (photograph(country.after[3:] / 2), 4)):
        path = write_image(tmp_path / f"{count}.tif", (country.image_grid, np.concatenate([colour, fourth])))
        with rasterio.open(path) as written:
            assert written.colorinterp[3].name == "alpha"
        assert IMAGE.read(add_file(project, "image", path)).bands == count


def test_an_image_of_another_place_is_refused(project, country, tmp_path):
    far = replace(country.image_grid, left=600_000)
    with pytest.raises(InputError, match="far"):
        add_file(project, "image", write_image(tmp_path / "far.tif", (far, country.after)))
    assert not project.of_kind("image")
