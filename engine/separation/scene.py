"""A picture of terrain seen from the side, drawn on the processor so that it needs no graphics card."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from engine.grid import Grid
from engine.kernels import kernel
from engine.north import compass_at
from engine.rasterise import burn
from engine.terrain.dem_reader import DemReader, DemWindow
from engine.terrain.shading import hillshade

NODES, TEXELS = 160, 5
"""Heights along the longer side, and texture pixels between two of them."""
GROUND_COLOUR = "#d9d4c5"
UNDERSIDE = 96


@dataclass(frozen=True)
class Scene:
    nodes: np.ndarray
    """East, north and up, in metres from the middle, for each row and column."""
    texture: np.ndarray
    facing: float
    """The bearing from which the slope is seen head on."""
    contour_interval: float
    north: float = 0.0
    """True north, in degrees clockwise from the top of the grid, from which the rest is reckoned."""

    def picture(self, bearing: float, tilt: float, width: int, height: int, zoom: float = 1) -> np.ndarray:
        """RGBA bytes, seen from a bearing and from a height above the horizon, both in degrees."""
        seen = self.nodes @ view_axes(bearing, tilt).T
        pixels = np.zeros((height, width, 4), np.uint8)
        if np.isnan(seen).all():
            return pixels
        low, high = np.nanmin(seen, axis=(0, 1)), np.nanmax(seen, axis=(0, 1))
        scale = 0.96 * zoom * min(width / max(high[0] - low[0], 1e-9), height / max(high[1] - low[1], 1e-9))
        seen = (seen - (low + high) / 2) * [scale, -scale, 1] + [width / 2, height / 2, 0]
        _paint(seen, self.texture, pixels)
        return pixels


def view_axes(bearing: float, tilt: float) -> np.ndarray:
    """The viewer's right, up and towards, in east, north and up."""
    turn, lift = math.radians(bearing), math.radians(tilt)
    towards = np.array([math.sin(turn) * math.cos(lift), math.cos(turn) * math.cos(lift), math.sin(lift)])
    right = np.array([-math.cos(turn), math.sin(turn), 0])
    return np.array([right, np.cross(towards, right), towards])


def drape(
    outline: shapely.Geometry, shapes: Sequence[tuple[shapely.Geometry, str]], ground: DemReader
) -> Scene:
    """The ground around `outline`, with contours, and each shape painted in its colour."""
    left, bottom, right, top = outline.bounds
    margin = 0.2 * max(right - left, top - bottom)
    patch = ground.around(np.array([outline]), margin + ground.grid.cell)
    step = (max(right - left, top - bottom) + 2 * margin) / NODES
    columns, rows = (round((span + 2 * margin) / step) for span in (right - left, top - bottom))
    grid = Grid(left - margin, top + margin, step / TEXELS, columns * TEXELS, rows * TEXELS)
    x, y = np.meshgrid(grid.left + np.arange(columns + 1) * step, grid.top - np.arange(rows + 1) * step)
    z = patch.at(x, y)
    texels = grid.centres(*np.indices(grid.shape))
    heights = patch.at(*texels)
    relief = float(np.ptp(z[~np.isnan(z)])) if not np.isnan(z).all() else 0.0
    interval = next(step for step in np.outer(10.0 ** np.arange(6), [1, 2, 5]).ravel() if relief / step < 20)

    colours = [GROUND_COLOUR, *(colour for _, colour in shapes)]
    palette = np.array([list(bytes.fromhex(colour[1:])) for colour in colours], np.float32)
    marks = burn(np.array([shape for shape, _ in shapes]), grid, np.arange(1, len(colours), dtype=np.uint8))
    under = shapely.contains_xy(outline, x, y)
    south, east = (np.nansum(rise[under]) for rise in np.gradient(z))
    facing = math.degrees(math.atan2(-east, south)) % 360
    # Shading the DEM's own cells, and not the facets between them, keeps a coarse DEM from looking tiled.
    shade = hillshade(patch.heights, patch.grid.cell, facing - 50) if patch.grid.size else patch.heights
    light = 0.35 + 0.75 * np.nan_to_num(DemWindow(patch.grid, shade).at(*texels), nan=0.7)
    band = np.nan_to_num(heights // interval)
    light[1:-1, 1:-1][(band[2:, 1:-1] != band[:-2, 1:-1]) | (band[1:-1, 2:] != band[1:-1, :-2])] *= 0.82
    texture = np.clip(palette[marks] * light[..., None], 0, 255).astype(np.uint8)
    nodes = np.stack([x - x.mean(), y - y.mean(), z], axis=-1)
    north = float(compass_at(ground.grid, *outline.centroid.coords[0]).north_angle)
    return Scene(nodes, texture, facing, float(interval), north)


@kernel
def _paint(seen: np.ndarray, texture: np.ndarray, pixels: np.ndarray) -> None:
    """Fill the two triangles between each four nodes, keeping what is nearest at each pixel."""
    height, width = pixels.shape[:2]
    nearest = np.full((height, width), -np.inf)
    for row in range(seen.shape[0] - 1):
        for column in range(seen.shape[1] - 1):
            for half in range(2):
                # One side of each triangle runs along the row and one along the column, from this corner.
                corner = seen[row + half, column + half]
                along, down = seen[row + half, column + 1 - half], seen[row + 1 - half, column + half]
                ax, ay, az = along[0] - corner[0], along[1] - corner[1], along[2] - corner[2]
                dx, dy, dz = down[0] - corner[0], down[1] - corner[1], down[2] - corner[2]
                area = ax * dy - ay * dx
                if not abs(area) > 1e-12:
                    continue
                left, right = corner[0] + min(0, ax, dx), corner[0] + max(0, ax, dx)
                top, bottom = corner[1] + min(0, ay, dy), corner[1] + max(0, ay, dy)
                for y in range(max(math.ceil(top), 0), min(math.floor(bottom) + 1, height)):
                    for x in range(max(math.ceil(left), 0), min(math.floor(right) + 1, width)):
                        u = ((x - corner[0]) * dy - (y - corner[1]) * dx) / area
                        v = ((y - corner[1]) * ax - (x - corner[0]) * ay) / area
                        depth = corner[2] + u * az + v * dz
                        if u < -1e-9 or v < -1e-9 or u + v > 1 + 1e-9 or depth <= nearest[y, x]:
                            continue
                        nearest[y, x] = depth
                        texel_row = min(int((row + abs(half - v)) * TEXELS), texture.shape[0] - 1)
                        texel_column = min(int((column + abs(half - u)) * TEXELS), texture.shape[1] - 1)
                        for channel in range(3):
                            pixels[y, x, channel] = (
                                texture[texel_row, texel_column, channel] if area > 0 else UNDERSIDE
                            )
                        pixels[y, x, 3] = 255
