"""The terrain's streams as lines, thinned out to suit a map's scale."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Outline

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
        found = [np.flatnonzero(raster.read(at) == 1) + at[0].start * grid.width for at in grid.blocks()]
    rows, columns = np.divmod(np.concatenate(found), grid.width)
    if not (count := len(rows)):
        return np.empty((0, 2, 2)), np.empty(0)
    places, keys = np.column_stack(grid.centres(rows, columns)), rows * (grid.width + 1) + columns
    with Raster(dem) as raster:
        heights = raster.sample(*places.T)
    order, below = _from_outlets(keys, grid.width + 1, heights)
    places = places[order]
    (upper,) = np.nonzero(below != np.arange(count))
    upper, longest = upper[::-1], np.zeros(count)
    heads, above = np.arange(count), np.arange(count)
    lengths = np.hypot(*(places - places[below]).T)
    _follow_longest(*(values.data for values in (upper, below, lengths, longest, heads, above)))
    upper = upper[np.argsort(heads[upper], kind="stable")]
    inner = upper[above[upper] != upper]
    before = above[inner]
    for _ in range(2):  # Rounds off the cells' steps.
        places[inner] = (places[before] + 2 * places[inner] + places[below[inner]]) / 4
    return np.stack([places[upper], places[below[upper]]], axis=1), longest[upper]


def _follow_longest(upper: Any, below: Any, lengths: Any, longest: Any, heads: Any, above: Any) -> None:
    """Fills in the longest course above each cell, the cell at its head, and its last cell before this one."""
    for cell in upper:
        if (length := longest[cell] + lengths[cell]) > longest[lower := below[cell]]:
            longest[lower], heads[lower], above[lower] = length, heads[cell], cell


def _from_outlets(keys: np.ndarray, width: int, heights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cells in an order that climbs each network from its lowest, and where in it the cell below each stands.

    An outlet has itself below it. Python's own loops do, since loading a library for graphs takes as long.
    """
    wanted = np.add.outer((-1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1), keys)
    near = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    linked = keys[near] == wanted
    neighbours, starts = near.T[linked.T].data, np.append(0, linked.sum(axis=0).cumsum()).data
    order, below, is_found = list[int](), list[int](), bytearray(len(keys))
    for outlet in np.argsort(heights).data:
        if not is_found[outlet]:
            is_found[outlet], network = True, [outlet]
            below.append(len(order))
            for place, cell in enumerate(network, len(order)):
                for other in neighbours[starts[cell] : starts[cell + 1]]:
                    if not is_found[other]:
                        is_found[other] = True
                        network.append(other)
                        below.append(place)
            order += network
    return np.array(order), np.array(below)


def draw_streams(
    axes: Axes, streams: Path, dem: Path, bounds: Bounds, metres_a_unit: float, weight: float
) -> None:
    ends, upstream = stream_links(streams, dem)
    seen = np.any(np.all((ends >= bounds[:2]) & (ends <= bounds[2:]), axis=2), axis=1)
    for least, width in WIDTHS:
        if len(links := ends[seen & (upstream >= least * metres_a_unit)]):
            (starts,) = np.nonzero(np.append(True, (links[1:, 0] != links[:-1, 1]).any(axis=1)))
            vertices = np.insert(links[:, 1], starts, links[starts, 0], axis=0)
            codes = np.insert(np.full(len(links), Outline.LINETO), starts, Outline.MOVETO)
            look: dict[str, Any] = {"fill": False, "capstyle": "round", "joinstyle": "round", "zorder": 1.5}
            axes.add_artist(PathPatch(Outline(vertices, codes), color=COLOUR, lw=width * weight, **look))
