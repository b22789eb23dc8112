import numpy as np
import pytest
import shapely

from engine.inventory.pairs import shared_areas

CORNER = 500_000.0, 9_150_000.0


def patches(count: int, random: np.random.Generator, *, on_cells: bool) -> np.ndarray:
    """With holes and several parts, and either way round. On cells, many of their edges coincide."""
    if on_cells:
        x, y = np.moveaxis(CORNER + 10 * random.integers(0, 6, (count, 14, 2)), -1, 0)
        pieces = shapely.box(x, y, x + 10, y + 10)
    else:
        pieces = shapely.buffer(
            shapely.points(CORNER + random.uniform(0, 60, (count, 9, 2))), 11, quad_segs=3
        )
    pieces[::3, 1:] = None
    shapes = shapely.union_all(pieces, axis=1)
    shapes[::2] = shapely.reverse(shapes[::2])
    return shapes


@pytest.mark.parametrize("on_cells", [False, True])
def test_shared_areas_are_those_of_geos(on_cells):
    shapes = patches(60, np.random.default_rng(0), on_cells=on_cells)
    first, second = shapes[np.indices((60, 60)).reshape(2, -1)]
    expected, found = shapely.area(shapely.intersection(first, second)), shared_areas(first, second)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-5)
    assert np.array_equal(found == 0, expected < 1e-6)
    assert np.array_equal(shared_areas(shapes, shapes), shapely.area(shapes))


def test_what_has_no_area_shares_none():
    others = [shapely.Point(1, 1), shapely.LineString([(0, 0), (2, 2)]), shapely.Polygon(), None]
    squares = np.full(len(others), shapely.box(0, 0, 2, 2))
    assert shared_areas(squares, np.array(others)).tolist() == [0] * 4
    assert shared_areas(squares[:0], squares[:0]).size == 0
