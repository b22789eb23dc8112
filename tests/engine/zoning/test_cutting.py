import numpy as np
import pytest
import shapely

from engine.grid import Grid
from engine.io.outlines import outlines
from engine.zoning import cutting


@pytest.mark.parametrize("seed", range(12))
def test_a_large_patch_is_cut_ring_by_ring_as_it_would_be_whole(seed, monkeypatch):
    random = np.random.default_rng(seed)
    mask = random.random((40, 40)) < (0.7, 0.9, 0.98)[seed % 3]
    patches = outlines(mask, mask, Grid(0, 40, 1, 40, 40))[0]
    centres = shapely.points(random.uniform(-2, 42, (40, 2)))
    discs = shapely.buffer(centres, random.uniform(0.2, 2, 40), quad_segs=2)
    discs[:3] = shapely.buffer(
        shapely.boundary(shapely.buffer(centres[:3], 7, quad_segs=2)), 0.3, quad_segs=1
    )
    discs[3:9] = shapely.box(*(corner := random.integers(0, 39, (2, 6))), *corner + 1)
    cover = shapely.union_all(discs)
    if seed % 2:
        patches = np.array([shapely.multipolygons(patches)])
    monkeypatch.setattr(cutting, "LARGE", 0)
    found, expected = cutting.without(patches, shapely.get_parts(cover)), shapely.difference(patches, cover)
    assert shapely.is_valid(found).all()
    assert shapely.area(shapely.symmetric_difference(found, expected)).max() < 1e-9


def test_a_large_patch_that_nothing_touches_stays_as_it_is(monkeypatch):
    monkeypatch.setattr(cutting, "LARGE", 0)
    patch = shapely.Polygon([(0, 0), (9, 0), (0, 9)])
    for beside in (shapely.box(7, 7, 8, 8), shapely.box(20, 20, 21, 21)):
        assert cutting.without(np.array([patch]), np.array([beside]))[0].equals(patch)
