import numpy as np
import pytest
from scipy.cluster.vq import kmeans
from scipy.sparse import coo_array, csgraph
from scipy.spatial import KDTree

from engine.grid import Grid
from engine.inventory.groups import linked_groups
from engine.modelling.places import k_means, nearest
from engine.modelling.study_area import random_cells


@pytest.mark.parametrize("count", [1, 16, 17, 700])
def test_the_nearest_places_are_those_of_a_k_d_tree(count):
    random = np.random.default_rng(count)
    road = np.cumsum(random.normal(size=(count, 2)), axis=0) + np.array([5e5, 9e6])
    places = road.mean(axis=0) + 20 * random.normal(size=(300, 2))
    for known in (road, random.permutation(road)):
        distances, positions = KDTree(known).query(places)
        assert np.array_equal(nearest(known, places)[0], positions)
        assert nearest(known, places)[1] == pytest.approx(distances)


def test_of_equally_near_places_the_first_wins():
    known = np.array([[0, 0], [2, 0]] * 20)
    assert nearest(known, np.array([[3, 0], [1, 0]]))[0].tolist() == [1, 0]


@pytest.mark.parametrize("distinct", [4, 500])
def test_clusters_are_those_of_scipy(distinct):
    random = np.random.default_rng(0)
    places = random.choice(random.uniform(0, 1e4, (distinct, 2)), 900)
    theirs, _ = kmeans(
        places,
        min(distinct, 10),
        4,
        1e-5 * np.ptp(places - places.mean(axis=0)),
        seed=np.random.default_rng(1),
    )
    assert k_means(places, 10, np.random.default_rng(1)) == pytest.approx(theirs)


@pytest.mark.parametrize("links", [0, 60, 400])
def test_linked_groups_are_numbered_as_scipy_numbers_components(links):
    first, second = np.random.default_rng(0).integers(200, size=(2, links))
    graph = coo_array((np.ones(links), (first, second)), (200, 200))
    assert np.array_equal(linked_groups(200, first, second), csgraph.connected_components(graph, False)[1])


@pytest.mark.parametrize("share", [0.002, 0.5, 1])
def test_as_many_random_cells_as_are_marked_are_all_of_them(share):
    cells, grid = np.random.default_rng(0).random((70, 99)) < share, Grid(0, 0, 10, 99, 70)
    places = random_cells(cells, grid, cells.sum(), np.random.default_rng(1))
    assert np.array_equal(grid.cells(*places), np.nonzero(cells))
