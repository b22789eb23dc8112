"""Terrain factors for one tile. A cell's values do not depend on the tile, nor on what else is asked for."""

from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from engine.grid import Block, Grid
from engine.north import compass_over
from engine.terrain.catalogue import SCALES, Source, scale_of
from engine.terrain.context import context_by_landmass
from engine.terrain.surface import FACING, SHAPES, facing, gradients, in_degrees, shapes

LEAST_GRADIENT = 0.001
"""Stands in for the gradient of level ground, where the wetness index would be infinite."""


def derive(
    names: Collection[str],
    grid: Grid,
    radii: Sequence[int],
    sources: Mapping[Source, Callable[[Block], np.ndarray]],
    block: Block,
    rows: np.ndarray | None = None,
) -> dict[str, np.ndarray]:
    """At least the factors `names`, for all of a block or for these rising `rows` of it. None may be `ROUTED`."""
    names, cell = set(names), grid.cell
    wants_flow = bool(names & {"twi", "spi"})
    scales = {scale_of(name) for name in names} | {SCALES[1] if wants_flow else None}
    windows = {scale: radius for scale, radius in zip(SCALES, radii, strict=True) if scale in scales}
    margin = max(windows.values(), default=0) + 1
    picked = slice(None) if rows is None else rows
    own = np.arange(block[0].stop - block[0].start)[picked]

    heights = _around(sources["dem"], grid, block, margin)
    layers = {"elevation": heights[margin:-margin, margin:-margin][picked]}
    if windows:
        gradient = gradients(heights, cell, np.arange(1, len(heights) - 1), 1)
        slope, centre = in_degrees(gradient), slice(margin - 1, 1 - margin)
        land = _around(sources["landmasses"], grid, block, margin) if "landmasses" in sources else None
        layers |= context_by_landmass(heights, slope, windows, own + margin, margin, land)
        layers["slope"], gradient = slope[centre, centre][picked], gradient[centre, centre][picked]
        if "roughness" in names:
            layers["roughness"] = layers[f"roughness_{SCALES[0]}"]
    elif "slope" in names:
        layers["slope"] = in_degrees(gradients(heights, cell, own + margin, margin))
    if names & {*SHAPES, *FACING}:
        layers |= shapes(heights, cell, own + margin, margin)
    if names & {*FACING}:
        compass = compass_over(grid, own + block[0].start, np.arange(block[1].start, block[1].stop))
        layers |= facing(layers["eastness"], layers["northness"], compass)
    if wants_flow:
        # Heights in whole metres turn a gentle slope into steps, whose treads would show as wet stripes.
        level = gradient == 0
        gradient[level] = np.tan(np.radians(layers[f"mean_slope_{SCALES[1]}"][level], dtype=float))
        specific_area = sources["catchment_area"](block)[picked] / np.float32(cell)
        with np.errstate(divide="ignore"):  # A cell without a height has no catchment.
            layers["twi"] = np.log(specific_area / np.maximum(gradient, LEAST_GRADIENT))
        layers["spi"] = specific_area * gradient
    if "height_above_drainage" in names:
        # The floor of a filled pit lies below its outlet.
        above = layers["elevation"] - sources["drainage_level"](block)[picked]
        layers["height_above_drainage"] = np.maximum(above, 0, out=above)
    return layers


def _around(read: Callable[[Block], np.ndarray], grid: Grid, block: Block, margin: int) -> np.ndarray:
    wider, beyond = grid.widened(block, margin)
    values = read(wider)
    return np.pad(values, beyond, constant_values=np.nan) if np.any(beyond) else np.ascontiguousarray(values)
