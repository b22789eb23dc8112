"""Where a search for more landslides should teach a model most."""

import numpy as np

from engine.modelling.places import nearest

SQUARES, FEWEST_PROBES = 150, 0.25
"""The slopes are cut into about so many; one with less than this share of the fullest is passed over."""
WANTED = 5


def places_to_search(
    places: np.ndarray, values: np.ndarray, guessed: np.ndarray, known: np.ndarray, area: float
) -> tuple[np.ndarray, float]:
    """The centres of a few squares, the best first, and their side. `places` sample the slopes evenly.

    A square is worth more if it likely holds landslides, if the model guesses there, and if it lies far from the
    `known` landslides and from the squares before it: a score needs landslides in several regions.
    """
    side = float(f"{(area / SQUARES) ** 0.5:.1g}")
    corners, square, counts = np.unique(places // side @ [1, 1j], return_inverse=True, return_counts=True)
    centres = (np.column_stack([corners.real, corners.imag]) + 0.5) * side
    worth = np.bincount(square, values * (1 + guessed)) * (counts >= FEWEST_PROBES * counts.max())
    worth[np.isin(corners, known // side @ [1, 1j])] = 0
    far, chosen = (area / WANTED) ** 0.5, list[int]()
    apart = nearest(known, centres)[1] if len(known) else np.full(len(centres), far)
    while len(chosen) < WANTED and (gain := worth * np.minimum(apart, far)).max() > 0:
        chosen.append(best := int(gain.argmax()))
        apart = np.minimum(apart, np.linalg.norm(centres - centres[best], axis=1))
    return centres[chosen], side
