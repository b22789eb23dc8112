"""The terrain's streams as lines, thinned out to suit a map's scale."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from scipy import sparse
from scipy.sparse import csgraph

from engine.grid import Bounds
from engine.io.raster import Raster

COLOUR = "#1f78c8"
WIDTHS = ((5, 0.45), (60, 0.9))
"""The length upstream, in millimetres on paper, from which a stream is drawn, and its width in points."""


@lru_cache(1)  # An atlas draws them on every page.
def stream_links(streams: Path, dem: Path) -> tuple[np.ndarray, np.ndarray]:
    """The two ends of each link between stream cells, and the longest course above it in metres.

    The links of a course follow one another, downstream.
    """
    with Raster(streams) as raster:
        grid = raster.grid
        found = [
            np.argwhere(raster.read(at) == 1) + np.array([at[0].start, at[1].start]) for at in grid.blocks()
        ]
    rows, columns = np.concatenate(found).T
    if not (count := len(rows)):
        return np.empty((0, 2, 2)), np.empty(0)
    places, keys = np.column_stack(grid.centres(rows, columns)), rows * (grid.width + 1) + columns
    with Raster(dem) as raster:
        heights = raster.sample(*places.T)
    graph = sparse.csr_array((count + 1, count + 1))
    for down, across in ((0, 1), (1, -1), (1, 0), (1, 1)):
        wanted = keys + down * (grid.width + 1) + across
        near = np.searchsorted(keys, wanted).clip(max=count - 1)
        (linked,) = np.nonzero(keys[near] == wanted)
        lengths = np.full(len(linked), np.hypot(down, across))
        graph += sparse.csr_array((lengths, (linked, near[linked])), graph.shape)
    # One more node, below the lowest cell of every network, lets one search find the way down from all cells.
    networks, by_height = csgraph.connected_components(graph, directed=False)[1], np.argsort(heights)
    outlets = by_height[np.unique(networks[by_height], return_index=True)[1]]
    graph += sparse.csr_array((np.ones(len(outlets)), (outlets, np.full(len(outlets), count))), graph.shape)
    distances, below = csgraph.dijkstra(graph, directed=False, indices=count, return_predecessors=True)
    farthest, next_of = distances.tolist(), below.tolist()
    heads, above = list(range(count + 1)), list(range(count + 1))
    for cell in np.argsort(-distances)[:-1].tolist():
        if farthest[cell] > farthest[lower := next_of[cell]]:
            farthest[lower], heads[lower], above[lower] = farthest[cell], heads[cell], cell
    (upper,) = np.nonzero(below[:count] != count)
    upper = upper[np.lexsort((-distances[upper], np.array(heads)[upper]))]
    before = np.array(above)[upper]
    inner, before = upper[before != upper], before[before != upper]
    for _ in range(2):  # Rounds off the cells' steps.
        places[inner] = (places[before] + 2 * places[inner] + places[below[inner]]) / 4
    ends = np.stack([places[upper], places[below[upper]]], axis=1)
    return ends, (np.array(farthest) - distances)[upper] * grid.cell


def draw_streams(
    axes: Axes, streams: Path, dem: Path, bounds: Bounds, metres_a_unit: float, weight: float
) -> None:
    ends, upstream = stream_links(streams, dem)
    seen = np.any(np.all((ends >= bounds[:2]) & (ends <= bounds[2:]), axis=2), axis=1)
    for least, width in WIDTHS:
        if len(links := ends[seen & (upstream >= least * metres_a_unit)]):
            (starts,) = np.nonzero(np.append(True, (links[1:, 0] != links[:-1, 1]).any(axis=1)))
            vertices = np.insert(links[:, 1], starts, links[starts, 0], axis=0)
            lines = np.split(vertices, (starts + np.arange(len(starts)))[1:])
            axes.add_collection(
                LineCollection(lines, colors=COLOUR, linewidths=width * weight, capstyle="round", zorder=1.5),
                autolim=False,
            )
