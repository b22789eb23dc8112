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
        found = [
            np.argwhere(raster.read(at) == 1) + np.array([at[0].start, at[1].start]) for at in grid.blocks()
        ]
    rows, columns = np.concatenate(found).T
    if not (count := len(rows)):
        return np.empty((0, 2, 2)), np.empty(0)
    places, keys = np.column_stack(grid.centres(rows, columns)), rows * (grid.width + 1) + columns
    with Raster(dem) as raster:
        heights = raster.sample(*places.T)
    order, below = _from_outlets(keys, grid.width + 1, heights)
    upper = order[below[order] != order]
    lengths = np.hypot(rows - rows[below], columns - columns[below]).tolist()
    longest, heads, above = [0.0] * count, list(range(count)), list(range(count))
    for cell, lower in zip(upper[::-1].tolist(), below[upper[::-1]].tolist(), strict=True):
        if (length := longest[cell] + lengths[cell]) > longest[lower]:
            longest[lower], heads[lower], above[lower] = length, heads[cell], cell
    upper = upper[::-1][np.argsort(np.array(heads)[upper[::-1]], kind="stable")]
    before = np.array(above)[upper]
    inner, before = upper[before != upper], before[before != upper]
    for _ in range(2):  # Rounds off the cells' steps.
        places[inner] = (places[before] + 2 * places[inner] + places[below[inner]]) / 4
    return np.stack([places[upper], places[below[upper]]], axis=1), np.array(longest)[upper] * grid.cell


def _from_outlets(keys: np.ndarray, width: int, heights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cells in an order that climbs each network from its lowest, and the cell below each. An outlet has itself."""
    wanted = keys[:, np.newaxis] + (-1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1)
    near = np.searchsorted(keys, wanted.T).T.clip(max=len(keys) - 1)
    linked = keys[near] == wanted
    neighbours, starts = near[linked].tolist(), [0, *linked.sum(axis=1).cumsum().tolist()]
    order, below = list[int](), [-1] * len(keys)
    for outlet in np.argsort(heights).tolist():
        if below[outlet] < 0:
            below[outlet], network = outlet, [outlet]
            for cell in network:
                for other in neighbours[starts[cell] : starts[cell + 1]]:
                    if below[other] < 0:
                        below[other] = cell
                        network.append(other)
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
