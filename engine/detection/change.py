"""The loss of vegetation between two images, or its absence from one."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy import ndimage

from engine.detection import pixels
from engine.detection.alignment import shift_between
from engine.detection.balance import restored_balance
from engine.detection.calibration import Spectrum, calibrate
from engine.detection.cloud_bands import CLOUDY
from engine.detection.haze import uneven_haze
from engine.errors import InputError
from engine.grid import Block, Grid
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.rasterise import marked
from engine.text import tr
from engine.text.phrases import detection as phrases

Image = Callable[[Grid], np.ndarray]
"""Gives the bands of a `Spectrum` on any grid: float32, (bands, rows, columns), NaN where empty.

One more band, if there is one, is the cloud mask that came with the image.
"""

BYTES_PER_CELL = 6
LEVELS = np.arange(-128, 128) / 100
_OVERVIEW_CELLS = 250_000
_COUNTED_CELLS = 10_000_000
_HAZE_TILES = 24


@dataclass(frozen=True)
class VegetationChange:
    grid: Grid
    loss: np.ndarray
    """Hundredths: 0 is unchanged, and 100 is the step from lush to bare."""
    flags: np.ndarray
    tone: np.ndarray
    """Brightness in red afterwards."""
    counts: np.ndarray
    """Clear cells at each of `LEVELS`."""
    paired: bool
    infrared: bool
    cloud_share: float
    greenness: float
    """From 0, where the scene has too little vegetation for its loss to tell anything, to 1."""

    def part(self, block: Block) -> "VegetationChange":
        loss, flags, tone = (
            np.ascontiguousarray(plane[block]) for plane in (self.loss, self.flags, self.tone)
        )
        return replace(self, grid=self.grid.part(block), loss=loss, flags=flags, tone=tone)

    def shows(self, shapes: np.ndarray) -> np.ndarray:
        """Whether each shape lies within the images, even if under cloud."""
        places, owners = shapely.get_coordinates(shapely.point_on_surface(shapes), return_index=True)
        inside = marked(self.flags != pixels.EMPTY, self.grid, *places.T)
        return np.isin(np.arange(len(shapes)), owners[inside])

    @property
    def is_cloudy(self) -> bool:
        return self.cloud_share >= 0.01

    @property
    def looks_reversed(self) -> bool:
        gained, lost = self.counts[LEVELS < -0.5].sum(), self.counts[LEVELS > 0.5].sum()
        return bool(gained > max(5 * lost, 0.002 * self.counts.sum()))

    @property
    def automatic_threshold(self) -> float:
        """Just under half the loss of a typical scar, as on its edge, but clear of the noise."""

        def quantile(share: float, above: float = -np.inf) -> float:
            running = np.cumsum(self.counts * (above < LEVELS))
            return float(LEVELS[running.searchsorted(share * running[-1])])

        # Gains of vegetation hold no landslides, so they measure the noise alone.
        middle = quantile(0.5)
        noise = (middle - quantile(0.05)) / 1.645
        floor = float(np.clip(middle + 3 * noise, 0.25 if self.paired else 0.6, 0.75))
        threshold = floor
        for _ in range(20):
            threshold = max(floor, 0.45 * quantile(0.75, above=threshold))
        return round(threshold, 2)


def measure_change(
    before: Image | None, after: Image, grid: Grid, spectrum: Spectrum, progress: Progress = SILENT
) -> VegetationChange:
    progress.update(0, tr("Matching the images"))
    if before:
        before = aligned(before, after, grid, progress)
    coarse = _coarse(grid)
    after, last = _corrected(after, coarse, spectrum, progress)
    before, first = _corrected(before, coarse, spectrum, progress) if before else (None, last)

    def read(part: Grid) -> tuple[np.ndarray, np.ndarray]:
        later = after(part)
        return before(part) if before else later, later

    overviews = first, last
    scales, contrast = _scales(overviews, spectrum)
    constants = np.array([spectrum.infrared, spectrum.darkest, spectrum.bare, spectrum.cloud[0]], "float32")

    def compare(
        images: tuple[np.ndarray, ...], background: np.ndarray, between: np.ndarray, *planes: np.ndarray
    ) -> None:
        earlier, later = (image[: spectrum.bands] for image in images)
        pixels.compare(earlier, later, scales, constants, before is not None, background, between, *planes)
        if any(len(image) > spectrum.bands for image in images):
            planes[1][_cloudy(images, spectrum) & (planes[1] != pixels.EMPTY)] |= pixels.CLOUD

    rough, marks, tone = _planes(coarse)
    compare(overviews, np.zeros((2, coarse.width), "float32"), np.zeros(coarse.height), rough, marks, tone)
    background, between = _background(rough, marks, grid)

    raw, flags, tone = _planes(grid)
    strips = grid.blocks(256)

    def compare_strip(block: Block) -> None:
        compare(read(grid.part(block)), background, between[block[0]], raw[block], flags[block], tone[block])

    list(in_threads(compare_strip, strips, progress.part(0.1, 0.95, tr("Comparing the images"))))
    loss, stride = np.empty_like(raw), math.ceil(grid.size / _COUNTED_CELLS)
    counts = in_threads(
        lambda block: pixels.smooth(raw, flags, block[0].start, block[0].stop, stride, loss),
        strips,
        progress.part(0.95, 1),
    )
    cloud_share = float(np.mean(marks[marks != pixels.EMPTY] & pixels.CLOUD))
    return VegetationChange(
        grid,
        loss,
        flags,
        tone,
        np.sum(list(counts), axis=0),
        before is not None,
        spectrum.infrared,
        cloud_share,
        float(np.clip(2 * (contrast / spectrum.least_contrast - 1), 0, 1)),
    )


def corrected_image(image: Image, grid: Grid, spectrum: Spectrum) -> Image:
    return _corrected(image, _coarse(grid), spectrum, SILENT)[0]


def _coarse(grid: Grid) -> Grid:
    """Averaging a few cells keeps noise from passing for the darkest ground."""
    factor = max(math.ceil(math.sqrt(grid.size / _OVERVIEW_CELLS)), min(3, 1 + min(grid.shape) // 100))
    width, height = max(grid.width // factor, 1), max(grid.height // factor, 1)
    return replace(grid, cell=grid.cell * factor, width=width, height=height)


def _corrected(
    image: Image, coarse: Grid, spectrum: Spectrum, progress: Progress
) -> tuple[Image, np.ndarray]:
    """The image with its bands in balance and its haze even, and its overview on `coarse`."""
    overview = image(coarse)
    clear = np.where(_cloudy([overview], spectrum), np.nan, overview[: spectrum.bands])
    cells = clear[:, np.isfinite(clear).all(axis=0)]
    balance = restored_balance(cells, spectrum.infrared) if cells.size else None
    if balance:
        gains, offsets = np.array(balance, "float32")[..., None, None]
        clear = clear * gains + offsets
        progress.notice(phrases.REBALANCED)
    if haze := uneven_haze(clear, coarse, spectrum):
        progress.notice(phrases.UNEVEN_HAZE)

    def corrected(read: np.ndarray, part: Grid) -> np.ndarray:
        if not balance and not haze:
            return read
        bands = read[: spectrum.bands] * gains + offsets if balance else read[: spectrum.bands]
        return np.concatenate([haze.remove(bands, part) if haze else bands, read[spectrum.bands :]])

    return lambda part: corrected(image(part), part), corrected(overview, coarse)


def _cloudy(images: Sequence[np.ndarray], spectrum: Spectrum) -> np.ndarray:
    """Where the images' own cloud masks hide the ground."""
    cloudy = np.zeros(images[0].shape[1:], bool)
    for image in images:
        for cover in image[spectrum.bands :]:
            cloudy |= cover > CLOUDY / 4
    return cloudy


def _planes(grid: Grid) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return np.empty(grid.shape, "int8"), np.empty(grid.shape, "uint8"), np.empty(grid.shape, "uint8")


def _scales(overviews: tuple[np.ndarray, np.ndarray], spectrum: Spectrum) -> tuple[np.ndarray, float]:
    """The calibrations as the kernel takes them, and the contrast of the earlier image's vegetation."""
    cloudy = _cloudy(overviews, spectrum)
    earlier, later = (np.where(cloudy, np.nan, image[: spectrum.bands]) for image in overviews)
    if cloudy.any() and np.isnan(earlier + later).all():
        raise InputError(
            tr("The cloud masks that came with the images hide all the ground."),
            tr("Choose clearer images. If those masks are wrong, turn off the cloud mask."),
            field="mask_cloud",
        )
    first, second = calibrate(earlier, later, spectrum)
    least = max(spectrum.least_contrast, 0.7 * first.contrast)
    numbers = [replace(one, contrast=max(one.contrast, least)).numbers() for one in (first, second)]
    return np.array(numbers, "float32"), first.contrast


def aligned(before: Image, after: Image, grid: Grid, progress: Progress) -> Image:
    """`before`, moved by whole cells if most places agree that it is out of register."""
    windows = grid.blocks(256, 256)
    places = [grid.part(windows[int(i)]) for i in np.unique(np.linspace(0.1, 0.9, 7) * len(windows) // 1)]
    found = in_threads(
        lambda place: shift_between(before(place)[0], after(place)[0]), places, progress.quiet()
    )
    shifts = Counter(shift for shift in found if shift)
    if not shifts:
        return before
    rows, columns = np.median(list(shifts.elements()), axis=0).astype(int)
    agreeing = sum(count for (r, c), count in shifts.items() if max(abs(r - rows), abs(c - columns)) <= 1)
    if not (rows or columns) or 2 * agreeing <= shifts.total():
        return before
    progress.notice(phrases.MOVED(distance=math.hypot(rows, columns) * grid.cell))
    return lambda part: before(
        replace(part, left=part.left + columns * grid.cell, top=part.top - rows * grid.cell)
    )


def _background(loss: np.ndarray, flags: np.ndarray, grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """The broad false loss that uneven haze and the season leave, in a few rows as wide as `grid`.

    Also returns where each row of `grid` lies between those rows.
    """
    side = max(max(loss.shape) // _HAZE_TILES, 16)
    quiet = (flags & ~np.uint8(pixels.VEIL) == 0) & (np.abs(loss) < 35)
    rows, columns = (np.linspace(0, length, max(length // side, 2) + 1).astype(int) for length in loss.shape)
    medians, weights = np.zeros((2, len(rows) - 1, len(columns) - 1))
    for row, column in np.ndindex(medians.shape):
        tile = np.s_[rows[row] : rows[row + 1], columns[column] : columns[column + 1]]
        if (values := loss[tile][quiet[tile]]).size:
            medians[row, column], weights[row, column] = np.median(values), values.size
    field = ndimage.gaussian_filter(medians * weights, 1) / (ndimage.gaussian_filter(weights, 1) + 1)

    def places(cells: int, tiles: int) -> np.ndarray:
        return np.clip((np.arange(cells) + 0.5) * tiles / cells - 0.5, 0, tiles - 1.001)

    across = places(grid.width, field.shape[1])
    wide = np.array([np.interp(across, np.arange(len(line)), line) for line in field], "float32")
    return wide, places(grid.height, field.shape[0])
