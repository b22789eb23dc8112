"""What is particular to reading a DEM: the units of its heights, and the grid it sets."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.grid import Bounds, DatumShift, Grid
from engine.io.crs import (
    LOCAL,
    could_be_degrees,
    crs_name,
    ground_lengths,
    metric_crs,
    move_bounds,
    parse_crs,
    require_local_metres,
    same_crs,
)
from engine.io.datums import datum_name, needs_shift, settle_datum, shift_notice, shifted, shifted_crs
from engine.io.raster_source import RasterSource, value_range
from engine.text import Phrase, tr
from engine.text.phrases import imports as words
from engine.text.phrases.datums import UNKNOWN
from engine.text.units import UNIT_WORDS

BAND_NAMES = ("elev", "elevation", "dem", "dtm", "height", "z", "altitude")
METRES_IN = {"metres": 1.0, "feet": 0.3048, "decimetres": 0.1, "centimetres": 0.01}
UNIT_NAMES = {
    "metres": r"m|met(er|re)s?\b.*",
    "feet": r".*(ft|foot|feet).*",
    "decimetres": r"dm|decimet.*",
    "centimetres": r"cm|centimet.*",
}
LOWEST_GROUND, HIGHEST_GROUND = -450.0, 8900.0
SHORE_HEIGHT = 30.0
SHADE_ROUGHNESS = 0.1
"""The mean step between cells, over the spread of all. Real DEMs have about 0.02, and their hillshades 0.14 or more."""

Notice = Callable[[Phrase], None]


def settle_crs(source: RasterSource, stated: str | None, notice: Notice) -> None:
    given, name, own = parse_crs(stated), source.name, crs_name(source.crs)
    require_local_metres(source.name, source.stated_crs, given)
    in_degrees = could_be_degrees(source.bounds) and max(source.dataset.res) < 0.02
    if source.crs and (not could_be_degrees(source.bounds) if source.crs.is_geographic else in_degrees):
        if not given:
            raise InputError(
                tr("{name} states {crs}, but its coordinates look like degrees.", name=name, crs=own)
                if in_degrees
                else tr("{name} states {crs}, but its coordinates cannot be degrees.", name=name, crs=own),
                tr("State the right coordinate system."),
                field="crs",
                choices=("EPSG:4326",) * in_degrees,
            )
        notice(words.DEM_READ_AS(name=name, own=own, crs=crs_name(given)))
        source.crs = given
    elif source.crs:
        if not same_crs(source.crs, given):
            notice(words.DEM_KEPT_CRS(name=name, crs=own))
    elif given:
        source.crs = given
    elif in_degrees:
        raise InputError(
            tr("{name} states no coordinate system, and its coordinates look like degrees.", name=name),
            tr("State the system; for most global DEMs it is EPSG:4326."),
            field="crs",
            choices=("EPSG:4326",),
        )
    elif stated:
        notice(words.DEM_LOCAL(name=name))
    else:
        raise InputError(
            tr("{name} states no coordinate system.", name=name),
            tr(
                "Give its UTM zone, such as UTM 43N, or its name, country or EPSG code. If you do not know "
                "it, give '{local}' to work in its own coordinates, as metres.",
                local=LOCAL,
            ),
            field="crs",
            choices=(LOCAL,),
        )


def settle_heights(source: RasterSource, unit: str | None, notice: Notice) -> None:
    """Make `source` give heights in metres, and nothing for cells that only stand in for none."""
    source.fill_values += [9999, 32767, 65535, 99999]
    heights = source.preview()
    if np.isnan(heights).all():
        raise InputError(
            tr("{name} has no heights: every cell is empty.", name=source.name),
            tr("Choose another file or band."),
            field="file",
        )
    if not unit and _is_shading(heights, source.dtype):
        raise InputError(
            tr(
                "{name} looks like a hillshade or a picture, with brightness in place of heights.",
                name=source.name,
            ),
            tr("Choose the DEM that it was made from. If the file does contain heights, state their unit."),
            field="height_unit",
            choices=("metres",),
        )
    _empty_stand_ins(source, heights, notice)
    highest = value_range(heights)[1]
    top = highest if highest <= HIGHEST_GROUND else float(np.nanpercentile(heights, 99))
    possible = tuple(name for name, metres in METRES_IN.items() if top * metres <= HIGHEST_GROUND)
    unit = unit or _stated_unit(source)
    in_feet = source.crs and "foot" in source.crs.axis_info[0].unit_name.lower()
    if (unit or "metres") not in possible or (in_feet and not unit):
        cause = (
            tr(
                "{name} has coordinates in feet and does not say in what unit its heights are.",
                name=source.name,
            )
            if "metres" in possible
            else tr(
                "{name} has heights of up to {height:,.0f}, which cannot be {unit}.",
                name=source.name,
                height=highest,
                unit=UNIT_WORDS[unit or "metres"],
            )
        )
        raise InputError(
            cause,
            tr("State the unit: {units:or}.", units=possible)
            if possible
            else tr("Choose another file or band."),
            field="height_unit",
            choices=possible,
        )
    if unit and unit != "metres":
        source.scale, source.offset = source.scale * METRES_IN[unit], source.offset * METRES_IN[unit]
        notice(words.CONVERTED_FROM[unit](name=source.name))


def choose_grid(source: RasterSource, cell: float | None, shift: DatumShift | None, notice: Notice) -> Grid:
    """The DEM's own grid where that is metric and square; otherwise the nearest that is.

    `source` is left in the CRS that puts it on that grid.
    """
    left, bottom, right, top = source.bounds
    x, y = (left + right) / 2, (bottom + top) / 2
    crs = metric_crs(source.crs, x, y) if source.crs else None
    wkt = crs.to_wkt() if crs else None
    transform, (dx, dy) = source.dataset.transform, source.dataset.res
    height, width = source.dataset.shape
    unmoved = same_crs(source.crs, crs)
    square = transform.b == transform.d == 0 and abs(dx - dy) * max(width, height) < 1e-3 * dx
    if unmoved and square and (cell is None or math.isclose(cell, dx)):
        return _on_own_datum(source, Grid(left, top, dx, width, height, wkt), shift, notice)
    if source.crs and not unmoved:
        dx, dy = ground_lengths(source.crs, x, y, dx, dy)
        notice(words.DEM_REPROJECTED(name=source.name, crs=crs_name(source.crs), target=crs_name(crs)))
    cell = cell or float(f"{math.sqrt(dx * dy):.2g}")
    notice(words.DEM_RESAMPLED(width=dx, height=dy, cell=cell))
    grid = _grid_over(move_bounds(source.bounds, source.crs, crs), cell, wkt)
    if unmoved or not source.crs:
        return _on_own_datum(source, grid, shift, notice)
    source.crs, grid, notices = settle_datum(source.name, source.crs, grid, shift)
    for said in notices:
        notice(said)
    return _grid_over(move_bounds(source.bounds, source.crs, shifted_crs(grid)), cell, wkt)


def _on_own_datum(source: RasterSource, grid: Grid, shift: DatumShift | None, notice: Notice) -> Grid:
    """Work that stays on the DEM's datum needs no shift, so none is asked for yet."""
    if source.crs and shift:
        notice(shift_notice(source.crs, shift))
        source.crs = shifted(source.crs, shift)
        return replace(grid, datum_shift=shift)
    if source.crs and needs_shift(grid):
        notice(UNKNOWN(datum=datum_name(source.crs)))
    return grid


def _grid_over(bounds: Bounds, cell: float, crs: str | None) -> Grid:
    left, bottom, right, top = bounds
    return Grid(
        left, top, cell, max(1, round((right - left) / cell)), max(1, round((top - bottom) / cell)), crs
    )


def _stated_unit(source: RasterSource) -> str | None:
    # GDAL passes over the unit of heights in ArcInfo's older kind of .prj file.
    sidecars = (Path(file) for file in source.dataset.files if file.lower().endswith(".prj"))
    if any(
        re.search(rb"(?i)zunits\s+feet", sidecar.read_bytes()) for sidecar in sidecars if sidecar.is_file()
    ):
        return "feet"
    return next(
        (name for name, known in UNIT_NAMES.items() if re.fullmatch(known, source.unit.lower())), None
    )


def _is_shading(values: np.ndarray, dtype: str) -> bool:
    """Shading fills a scale up to 1 or 255, on which flat ground is 180, and changes at every ridge and gully."""
    low, high = value_range(values)
    in_bytes = low >= 0 and (180 if dtype == "uint8" else 250) <= high <= 255
    if not (in_bytes or (low >= -1 and 0.9 <= high <= 1)):
        return False
    steps = np.abs(np.concatenate([np.diff(values, axis=axis).ravel() for axis in (0, 1)]))
    return bool(np.nansum(steps) > SHADE_ROUGHNESS * np.nanstd(values) * np.isfinite(steps).sum())


def _empty_stand_ins(source: RasterSource, heights: np.ndarray, notice: Notice) -> None:
    """Empty, in `source` and in its sample of `heights`, the values that no ground around them leads up to."""

    def stored(height: float) -> float:
        return (height - source.offset) / source.scale

    fills = _lone_extremes(heights)
    heights[np.isin(heights, fills)] = np.nan
    if _zero_means_empty(heights, thinning=max(source.dataset.shape) / max(heights.shape)):
        fills.append(0)
    source.fill_values += map(stored, fills)
    source.fills_found.update(stored(fill) for fill in fills if fill)
    # A program that resampled the DEM, and knew nothing of its fill, blended that into the cells around.
    if np.nanmin(heights) < LOWEST_GROUND and min(source.fills_found, default=0) < LOWEST_GROUND:
        from scipy.ndimage import binary_dilation  # slow to import

        clear = heights[~binary_dilation(np.isnan(heights), np.ones((3, 3)), 2)]
        if clear.size and np.mean(clear < LOWEST_GROUND) < np.mean(heights < LOWEST_GROUND) / 2:
            floor = float(clear[clear >= LOWEST_GROUND].min(initial=np.nanmax(heights))) - SHORE_HEIGHT
            source.floor = stored(floor)
            notice(words.DEM_PITS(floor=floor, name=source.name))


def _lone_extremes(heights: np.ndarray) -> list[float]:
    """The lowest and the highest value, where no others come near."""
    lowest, highest = value_range(heights)
    if lowest >= 0 and highest <= HIGHEST_GROUND:
        return []
    above, below = value_range(heights[(heights > lowest) & (heights < highest)])
    if above > below:
        return []
    # Steps between true heights can be wide on the deep sea bed.
    is_pit = lowest < 0 and above - lowest > max(SHORE_HEIGHT, -above)
    return [lowest] * is_pit + [highest] * (highest > max(HIGHEST_GROUND, 2 * below))


def _zero_means_empty(heights: np.ndarray, thinning: float) -> bool:
    """Land comes down to a sea at height 0; around a gap filled with 0 it ends in cliffs."""
    land = np.isfinite(heights) & (heights != 0)
    if not (land & (heights >= -SHORE_HEIGHT) & (heights <= SHORE_HEIGHT)).any():
        return bool(land.any())
    pairs = [(heights[:, 1:], heights[:, :-1]), (heights[1:], heights[:-1])]
    shore = np.concatenate([(a + b)[(a == 0) != (b == 0)] for a, b in pairs])
    shore = shore[np.isfinite(shore)]
    return bool(shore.size) and float(np.median(np.abs(shore))) > SHORE_HEIGHT * max(2, thinning)
