"""From the score of each cell to candidate landslides."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import geopandas as gpd
import numpy as np
import shapely
from scipy import ndimage

from engine.detection.change import VegetationChange
from engine.detection.masks import Mask
from engine.detection.patches import find_patches
from engine.detection.pixels import CLOUD, EMPTY, VEIL, WATER
from engine.parallel import in_batches
from engine.progress import SILENT, Progress
from engine.text import tr

Slopes = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Gives the slope in degrees at points x, y; NaN where it is unknown."""

_LEAST_CELLS = 3
"""Fewer cannot be told from noise, whatever their area."""
_LEAST_CLOUD = 10_000
"""Square metres. In plain colour a smaller white patch is never a cloud; a long one must be larger still."""
_LARGEST_WHITE_SCAR = 1_000_000
_FINE_DETAIL = 4
"""Metres. Cells much coarser than this cannot tell a white scar from a cloud."""


@dataclass(frozen=True)
class Masks:
    min_slope: float = 15
    min_area: float = 200
    water: bool = True
    cloud: bool = True

    @property
    def flags(self) -> int:
        return CLOUD * self.cloud + WATER * self.water


def find_candidates(
    change: VegetationChange,
    threshold: float,
    masks: Masks,
    slopes: Slopes,
    progress: Progress = SILENT,
    scores: np.ndarray | None = None,
) -> gpd.GeoDataFrame:
    """Every patch over `threshold`. `masked` names the mask that removes it, or is empty.

    A detector's `scores` take the place of the loss.
    """
    grid, scored = change.grid, change if scores is None else replace(change, loss=scores)
    least_cells = max(_LEAST_CELLS, math.floor(0.5 * masks.min_area / grid.cell**2))
    patches = find_patches(
        scored, round(100 * threshold), masks.flags, least_cells, progress.part(0, 0.6, tr("Outlining"))
    )
    cells = patches.rows, patches.columns
    x, y = grid.centres(patches.rows[:, ::2], patches.columns[:, ::2])
    runs = in_batches(np.arange(len(x)), progress.part(0.6, 1, tr("Measuring slopes")))
    found = [slopes(x[run], y[run]) for run in runs]
    # The steep end decides: a flow that crosses a plain is still a landslide.
    steepest_first = np.sort(-np.concatenate(found), axis=1)
    known = np.isfinite(steepest_first).sum(axis=1)
    slope = -steepest_first[np.arange(len(known)), known // 5]
    area = shapely.area(patches.outlines)
    elongation = _elongation(*cells)
    veil = np.mean(change.flags[cells] & VEIL > 0, axis=1)
    large_and_white = (veil > 0.25) & (veil * area > np.where(elongation < 2.5, 1, 20) * _LEAST_CLOUD)
    veiled = veil > 0.5 if change.infrared else large_and_white
    if not change.infrared:
        for patch in np.flatnonzero(veiled & (veil * area < _LARGEST_WHITE_SCAR)):
            veiled[patch] = not _is_crisp(change, patches.outlines[patch])
    reasons = {
        Mask.CLOUD: masks.cloud & (veiled | (patches.beside_cloud > 0.15)),
        Mask.WATER: patches.waterside > 0.5,
        Mask.SIZE: area < masks.min_area,
        Mask.SLOPE: slope < masks.min_slope,
    }
    return gpd.GeoDataFrame(
        {
            "area_m2": area.round(),
            "loss": change.loss[cells].mean(axis=1).round() / 100,
            "score": scored.loss[cells].mean(axis=1).round() / 100,
            "slope": slope.astype(float).round(1),
            "brightness": change.tone[cells].mean(axis=1).round() / 200,
            "elongation": elongation.round(2),
            "masked": np.select(list(reasons.values()), list(reasons), ""),
        },
        geometry=patches.outlines,
        crs=grid.crs,
    )


def cells_over(scores: np.ndarray, flags: np.ndarray, threshold: float, masks: Masks) -> np.ndarray:
    """The cells that outlines are drawn around, before the masks that judge whole outlines."""
    return (scores >= round(100 * threshold)) & (flags & masks.flags == 0)


def _is_crisp(change: VegetationChange, outline: shapely.Polygon) -> bool:
    """Whether the rim of a white patch shows fine detail, as rock and trees do. A cloud fades out smoothly."""
    block = change.grid.block_around(outline.bounds, margin=2)
    flags, tone = change.flags[block], change.tone[block].astype("float32")
    white = flags & VEIL > 0
    rim = ndimage.binary_dilation(white) & ~white & ndimage.binary_erosion(flags != EMPTY)
    steepness, bend = np.hypot(*np.gradient(tone))[rim].sum(), np.abs(ndimage.laplace(tone))[rim].sum()
    return bool(steepness * change.grid.cell < _FINE_DETAIL * bend)


def _elongation(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Length over width of the ellipse with the same spread."""
    places = columns + 1j * rows
    places -= places.mean(axis=1, keepdims=True)
    spread, stretch = np.mean(np.abs(places) ** 2, axis=1) + 1 / 6, np.abs(np.mean(places**2, axis=1))
    return np.sqrt((spread + stretch) / (spread - stretch))
