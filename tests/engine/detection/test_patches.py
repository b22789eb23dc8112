import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage

from engine.detection.candidates import Masks, find_candidates
from engine.detection.change import VegetationChange
from engine.detection.patches import find_patches
from engine.detection.pixels import CLOUD, WATER
from engine.grid import Grid


def change_of(loss, flags=None, cell=10):
    blank = np.zeros(loss.shape, "uint8")
    grid = Grid(0, 0, cell, *loss.shape[::-1])
    return VegetationChange(
        grid, loss.astype("int8"), blank if flags is None else flags, blank, np.zeros(256), True, True, 0, 1
    )


@given(
    arrays(
        "int8",
        array_shapes(min_dims=2, max_dims=2, max_side=14),
        elements=st.integers(0, 100),
        fill=st.nothing(),
    )
)
def test_patches_are_scipys_components_with_valid_separate_outlines(loss):
    labels, count = ndimage.label(loss >= 40, np.ones((3, 3)))
    patches = find_patches(change_of(loss), 40, 0, 1)
    assert len(patches.outlines) == count
    assert (labels[patches.rows, patches.columns] == np.arange(1, count + 1)[:, None]).all()
    assert shapely.is_valid(patches.outlines).all()
    assert shapely.union_all(patches.outlines).area == pytest.approx(shapely.area(patches.outlines).sum())


def test_outlines_follow_a_cone_to_a_fraction_of_a_cell():
    rows, columns = np.indices((40, 40)) + 0.5
    loss = np.round(np.clip(120 - 8 * np.hypot(rows - 20.3, columns - 18.6), 0, 127))
    (outline,) = find_patches(change_of(loss), 41, 0, 3).outlines
    circle = shapely.Point(186, -203).buffer(10 * (120 - 40.5) / 8, quad_segs=64)
    assert outline.hausdorff_distance(circle) < 1


def test_a_patch_across_strips_is_one_and_keeps_only_its_large_holes():
    loss = np.zeros((1200, 20))
    loss[5:1190, 2:18] = 80
    loss[600:606, 6:12] = loss[20, 9] = 0
    (outline,) = find_patches(change_of(loss), 40, 0, 4).outlines
    assert len(outline.interiors) == 1
    assert outline.area == pytest.approx(100 * (1185 * 16 - 36), rel=0.005)


def test_each_mask_names_what_it_removes_and_can_be_turned_off():
    loss, flags = np.zeros((12, 60)), np.zeros((12, 60), "uint8")
    for left in (2, 14, 26, 38):
        loss[2:10, left : left + 8] = 80
    loss[2:4, 52:54] = 80
    flags[3:9, 15:21], flags[3:9, 27:33] = CLOUD, WATER

    def masked(masks):
        found = find_candidates(change_of(loss, flags), 0.4, masks, lambda x, y: np.where(x > 370, 5.0, 30.0))
        return found["masked"].tolist()

    assert masked(Masks(min_area=500)) == ["", "cloud", "water", "slope", "size"]
    assert masked(Masks(0, 0, water=False, cloud=False)) == [""] * 5


def test_a_slide_that_ends_in_a_river_is_kept_and_a_strip_of_bank_is_not():
    loss, flags = np.zeros((30, 60)), np.zeros((30, 60), "uint8")
    loss[8:20, 10:14] = loss[19, 4:20] = loss[19, 35:55] = 80
    flags[20:24] = WATER
    found = find_candidates(change_of(loss, flags), 0.4, Masks(), lambda x, y: np.full(x.shape, 30.0))
    assert found["masked"].tolist() == ["", "water"]


def test_a_flow_that_starts_on_a_slope_passes_the_slope_mask():
    loss = np.zeros((8, 104))
    loss[2:6, 2:102] = 80
    found = find_candidates(change_of(loss), 0.4, Masks(), lambda x, y: np.where(x < 320, 30.0, 2.0))
    assert found["masked"].tolist() == [""]
