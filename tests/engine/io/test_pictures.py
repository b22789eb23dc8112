import io

import numpy as np
import pytest
from PIL import Image

from engine.io.pictures import halved, is_clear, png_bytes, warped


def noise(opacities):
    chance = np.random.default_rng(0)
    colours = chance.integers(0, 256, (21, 35, 4), np.uint8)
    colours[..., 3] = chance.choice(opacities, (21, 35))
    return colours


def words(colours):
    return colours.view(np.uint32)[..., 0]


@pytest.mark.parametrize(("opacities", "mode"), [([255], "RGB"), ([0, 90, 255], "RGBA")])
def test_pillow_reads_a_png_back(opacities, mode):
    colours = noise(opacities)
    image = Image.open(io.BytesIO(png_bytes(words(colours)[2:, 3:])))
    assert image.mode == mode and np.array_equal(image.convert("RGBA"), colours[2:, 3:])


def test_only_opacity_tells_whether_a_picture_is_clear():
    assert is_clear(words(noise([0]))) and not is_clear(words(noise([0, 1])))


def test_halving_agrees_with_pillow():
    colours = noise([0, 255])
    found = halved(words(colours))[..., np.newaxis].view(np.uint8).astype(int)
    assert np.abs(found - np.asarray(Image.fromarray(colours).reduce(2))).max() <= 3


def test_warping_agrees_with_pillow():
    colours, corners = noise([255]), np.array([[[-3.1, 1.3], [30.2, -2.7]], [[2.3, 19.1], [38.9, 24.4]]])
    found = warped(words(colours), np.array([0, 50]), np.array([0, 40]), corners)
    quad = corners[(0, 1, 1, 0), (0, 0, 1, 1)].ravel().tolist()
    wanted = Image.fromarray(colours).transform((50, 40), Image.Transform.QUAD, quad)
    assert np.array_equal(found, words(np.asarray(wanted)))
