"""Place a picture on the ground by control points, with an affine fit, and say how well that holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from affine import Affine

from engine.errors import InputError
from engine.text import tr, trn

FEWEST_POINTS = 3
NARROWEST = 0.03
"""Points that spread across their line by less than this share of their spread along it count as in one line."""


class ControlPoint(NamedTuple):
    column: float
    row: float
    """Pixels from the picture's upper left corner."""
    x: float
    y: float


@dataclass(frozen=True)
class ControlFit:
    transform: Affine
    """From column and row to x and y."""
    errors: tuple[float | None, ...]
    """How far each point is missed when the others place the picture. None where they cannot."""
    residual: float
    """The root mean square by which the fit misses its own points. It flatters a fit to few."""
    stretch: float
    """How much longer a pixel is on the ground in one direction than in another, as a share."""

    @property
    def error(self) -> float | None:
        known = [error for error in self.errors if error is not None]
        return float(np.sqrt(np.mean(np.square(known)))) if known else None


def fit_placement(points: Sequence[ControlPoint], *, mirrored_grid: bool = False) -> ControlFit:
    """A point that was entered twice counts once, since it cannot check itself."""
    given = np.array(points, float).reshape(-1, 4)
    table, which = np.unique(given, axis=0, return_inverse=True)
    if len(table) < FEWEST_POINTS:
        raise InputError(
            trn(
                "{count} control point is too few to place a map.",
                "{count} control points are too few to place a map.",
                len(table),
            ),
            tr("Give at least 3, or at least 4 to see the error."),
            field="points",
        )
    if _in_line(table):
        raise InputError(
            tr("The control points lie in one line, or nearly so. They cannot place the rest of the map."),
            tr("Add a point far from that line. Points near the four corners are best."),
            field="points",
        )
    transform = _affine(table)
    # Rows run down and y runs up, so a picture that is the right way round has a negative determinant.
    if (transform.determinant > 0) != mirrored_grid:
        raise InputError(
            tr("These control points would turn the map into its mirror image."),
            tr(
                "Check that no two points are swapped, that x and y are not swapped, and that rows count from the top."
            ),
            field="points",
        )
    errors = []
    for index, point in enumerate(table):
        others = np.delete(table, index, axis=0)
        can_place = len(others) >= FEWEST_POINTS and not _in_line(others)
        errors.append(_miss(_affine(others), point) if can_place else None)
    longest, shortest = np.linalg.svd(np.array(transform.column_vectors[:2]), compute_uv=False)
    return ControlFit(
        transform,
        tuple(errors[index] for index in which.ravel()),
        float(np.sqrt(np.mean([_miss(transform, point) ** 2 for point in table]))),
        float(longest / shortest - 1),
    )


def _in_line(table: np.ndarray) -> bool:
    sides = (table[:, :2], table[:, 2:])
    spreads = (np.linalg.svd(side - side.mean(axis=0), compute_uv=False) for side in sides)
    return any(across <= NARROWEST * along for along, across in spreads)


def _affine(table: np.ndarray) -> Affine:
    middle = table.mean(axis=0)
    (a, d), (b, e) = np.linalg.lstsq((table - middle)[:, :2], (table - middle)[:, 2:], rcond=None)[0]
    return Affine.translation(*middle[2:]) @ Affine(a, b, 0, d, e, 0) @ Affine.translation(*-middle[:2])


def _miss(transform: Affine, point: np.ndarray) -> float:
    return float(np.hypot(*(transform @ tuple(point[:2]) - point[2:])))
