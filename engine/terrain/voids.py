"""Stand-in heights for holes inside a DEM, so that a river does not end at one."""

import numpy as np

from engine.progress import Progress
from engine.terrain.frame import spans
from engine.terrain.runs import group_runs


def bridge_voids(z: np.ndarray, progress: Progress) -> None:
    """Interpolate, in place, the empty cells of a framed grid that are cut off from the outside."""
    # The frame makes the first cell and the last one empty, so changes alternate: end of a run, start of one.
    changes = [
        first + 1 + np.flatnonzero(np.diff(np.isnan(z.ravel()[first : last + 1])))
        for first, last in progress.each(spans(0, z.size))
    ]
    runs = np.concatenate([[0], *changes, [z.size]]).reshape(-1, 2)
    # The first run holds the top of the frame.
    starts, ends = runs[group_runs(runs, z.shape[1]) > 0].T
    lengths = ends - starts
    rows, columns = np.divmod(
        np.arange(lengths.sum()) + np.repeat(ends - lengths.cumsum(), lengths), z.shape[1]
    )
    heights = _along_rows(z, rows, columns)
    by_column = np.argsort(columns, kind="stable")
    # The lower of the two lines follows a valley rather than damming it.
    heights[by_column] = np.minimum(heights[by_column], _along_rows(z.T, columns[by_column], rows[by_column]))
    z[rows, columns] = heights


def _along_rows(z: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Heights on straight lines across each run of the given cells, which come in row order."""
    position = rows * z.shape[1] + columns
    starts = np.flatnonzero(np.diff(position, prepend=-2) > 1)
    lengths = np.diff(starts, append=len(position))
    before = z[rows[starts], columns[starts] - 1]
    rise = (z[rows[starts], columns[starts] + lengths] - before) / (lengths + 1)
    along = columns - np.repeat(columns[starts] - 1, lengths)
    return np.repeat(before, lengths) + np.repeat(rise, lengths) * along
