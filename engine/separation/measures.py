"""What a split landslide measures, and whether its DEM can be believed."""

import numpy as np
import shapely

from engine.separation.meshing import LandslideMeshes, interpolate_rows
from engine.terrain.dem_reader import MARGIN_METRES

CLEAR, DOUBTFUL, UNKNOWN = "clear", "doubtful", "unknown"

# A fall is too slight when it is both this gentle, in degrees, and this small, in metres.
NO_FALL, SLIGHT_FALL = (2.0, 10.0), (5.0, 20.0)
BANK_SLOPE = 0.1
"""Both sides of a channel rise at least this steeply."""


def directions(meshes: LandslideMeshes) -> np.ndarray:
    """How well the DEM tells the top of each landslide from its bottom."""
    profiles = meshes.profiles
    fall = profiles.height[:, 0] - profiles.height[:, -1]
    angle = np.degrees(np.arctan2(fall, profiles.distance[:, -1]))
    # A landslide within a few cells takes its slope from the hillside, so the hillside has to agree.
    x, y = profiles.x[:, [0, -1]], profiles.y[:, [0, -1]]
    span = np.maximum(np.hypot(np.diff(x), np.diff(y)), 1e-9)
    stretch = np.maximum(3 * meshes.patch.grid.cell / span, 1)
    x, y = (ends.mean(axis=1)[:, None] + np.diff(ends) * stretch * [-0.5, 0.5] for ends in (x, y))
    against_hillside = np.diff(meshes.patch.at(x, y))[:, 0] >= 0
    unknown = (meshes.on_dem < 0.5) | ((angle < NO_FALL[0]) & (fall < NO_FALL[1]))
    doubtful = (
        (meshes.on_dem < 0.95) | against_hillside | ((angle < SLIGHT_FALL[0]) & (fall < SLIGHT_FALL[1]))
    )
    return np.select([unknown, doubtful], [UNKNOWN, DOUBTFUL], CLEAR)


def dimensions(meshes: LandslideMeshes, source_area: np.ndarray) -> dict[str, np.ndarray]:
    profiles, area = meshes.profiles, shapely.area(meshes.outlines)
    share, length = np.minimum(source_area / area, 1), profiles.distance[:, -1]
    has_runout = share < 1 - 1e-9
    runout = np.where(has_runout, length - interpolate_rows(share, profiles.share, profiles.distance), 0)
    drop = np.where(meshes.on_dem > 0.5, np.maximum(meshes.top - meshes.bottom, 0), np.nan)
    return {
        "source_m2": source_area,
        "source_pct": 100 * share,
        "length_m": length,
        "runout_m": runout,
        "corridor_m": np.where(has_runout, (area - source_area) / np.maximum(runout, 1e-9), np.nan),
        "drop_m": drop,
        "reach_deg": np.degrees(np.arctan2(drop, length)),
    }


def channel_stations(meshes: LandslideMeshes, share: np.ndarray) -> np.ndarray:
    """Which stations of each runout lie between two banks, in stretches that the DEM can resolve."""
    profiles, cell = meshes.profiles, meshes.patch.grid.cell
    stations = np.arange(profiles.x.shape[1])
    ahead, behind = np.minimum(stations + 3, stations[-1]), np.maximum(stations - 3, 0)
    east, north = (values[:, ahead] - values[:, behind] for values in (profiles.x, profiles.y))
    bank = np.clip(0.75 * profiles.width, max(2 * cell, 10), max(4 * cell, MARGIN_METRES))
    across = (bank / np.maximum(np.hypot(east, north), 1e-9))[..., None] * [-1, -0.3, 0, 0.3, 1]
    section = meshes.patch.at(
        profiles.x[..., None] - north[..., None] * across, profiles.y[..., None] + east[..., None] * across
    )
    rise = np.minimum(section[..., 0], section[..., -1]) - section[..., 1:-1].min(axis=-1)
    confined = (rise > BANK_SLOPE * bank) & (profiles.share[:, :-1] >= share[:, None])
    confined[:, 1:-1] |= confined[:, :-2] & confined[:, 2:]
    stretches = _stretches(confined)
    length = np.bincount(stretches.ravel(), (profiles.length * confined).ravel())
    count = np.bincount(stretches.ravel(), confined.ravel())
    return confined & (length[stretches] >= max(3 * cell, 20)) & (count[stretches] >= 3)


def channel_lines(meshes: LandslideMeshes, confined: np.ndarray) -> np.ndarray:
    """The centre lines of those stretches; None for a landslide without any."""
    lines = np.full(len(confined), None)
    if confined.any():
        _, first, stretch = np.unique(_stretches(confined)[confined], return_index=True, return_inverse=True)
        segments = shapely.linestrings(
            meshes.profiles.x[confined], meshes.profiles.y[confined], indices=stretch
        )
        shapely.multilinestrings(segments, indices=np.nonzero(confined)[0][first], out=lines)
    return lines


def _stretches(marked: np.ndarray) -> np.ndarray:
    """A number for each run of marked stations, counted through all rows."""
    starts = marked & ~np.pad(marked, ((0, 0), (1, 0)))[:, :-1]
    return np.cumsum(starts).reshape(marked.shape)
