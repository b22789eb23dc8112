"""A project's images and slopes, as detection reads them."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from engine.detection.calibration import INFRARED, VISIBLE, Spectrum, no_common_ground
from engine.detection.candidates import Masks, Slopes
from engine.detection.change import (
    BYTES_PER_CELL,
    Image,
    VegetationChange,
    aligned,
    corrected_image,
    measure_change,
)
from engine.detection.clues import Clue
from engine.detection.evidence import SceneEvidence
from engine.detection.network import ImageNetwork
from engine.errors import InputError, LimitError
from engine.grid import Grid
from engine.io.raster import Raster, sample_raster
from engine.progress import SILENT, Progress
from engine.project import Item, Project
from engine.steps.detect.settings import DetectSettings, chosen_images
from engine.text import tr
from engine.workflow.kinds import IMAGE

CHANGE_SETTINGS = ("before", "after", "bands", "red", "nir", "green", "blue", "finest_cell", "mask_cloud")
"""The settings that `measure` depends on."""
_VISIBLE = "red", "green", "blue"


def measure(project: Project, settings: DetectSettings, progress: Progress) -> VegetationChange:
    images = [project[name] for name in chosen_images(project, settings) if name]
    spectrum, numbers = _choose_bands(images, settings)
    for image, bands in zip(images, numbers, strict=True):
        if settings.mask_cloud and (cloud_band := IMAGE.read(image).cloud_band):
            bands.append(cloud_band)
    paths = [project.path(image) for image in images]
    *before, after = (partial(_read, path, bands) for path, bands in zip(paths, numbers, strict=True))
    grid = _shared_grid(paths, settings.finest_cell)
    return measure_change(before[0] if before else None, after, grid, spectrum, progress)


def evidence_of(
    project: Project, settings: DetectSettings, change: VegetationChange, network: ImageNetwork | None
) -> SceneEvidence:
    earlier, later = chosen_images(project, settings)
    assert later
    shown = _VISIBLE if has_colour(project, settings) else ("red", "nir", "red")

    def image(name: str | None, colours: tuple[str, ...]) -> Image | None:
        known = _known_bands(project[name], settings) if name else {}
        if not name or not known.keys() >= set(colours):
            return None
        return partial(_read, project.path(project[name]), [known[colour] for colour in colours])

    after, before = image(later, shown), image(earlier, shown)
    assert after
    if shown == _VISIBLE:
        images = {Clue.COLOUR: corrected_image(after, change.grid, VISIBLE)}
        if settings.bands == "best" and (infrared := image(later, ("nir",))):
            images[Clue.INFRARED] = infrared
    else:
        images = {Clue.FALSE_COLOUR: after}
    if before:
        images[Clue.BEFORE] = aligned(before, after, change.grid, SILENT)
    heights = partial(_read, project.path(project["dem"]), [1])
    return SceneEvidence(change, images, heights, project.grid.cell, network)


def has_colour(project: Project, settings: DetectSettings) -> bool:
    """Whether the image after has red, green and blue."""
    after = chosen_images(project, settings)[1]
    return bool(after and _known_bands(project[after], settings).keys() >= set(_VISIBLE))


def masks_of(settings: DetectSettings) -> Masks:
    return Masks(settings.min_slope, settings.min_area, settings.mask_water, settings.mask_cloud)


def slopes_of(project: Project) -> Slopes:
    """Slopes straight from the DEM, so that detection need not wait for the terrain step."""
    dem, cell = project.path(project["dem"]), project.grid.cell

    def slopes(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        shifts = cell * np.array([[1, -1, 0, 0], [0, 0, 1, -1]])
        heights = sample_raster(dem, (x[..., None] + shifts[0]).ravel(), (y[..., None] + shifts[1]).ravel())
        east, west, north, south = heights.reshape(-1, 4).T
        return np.degrees(np.arctan(np.hypot(east - west, north - south) / (2 * cell))).reshape(x.shape)

    return slopes


def _stated_bands(settings: DetectSettings) -> dict[str, int]:
    return {colour: number for colour in (*_VISIBLE, "nir") if (number := getattr(settings, colour))}


def _known_bands(image: Item, settings: DetectSettings) -> dict[str, int]:
    stated, own = _stated_bands(settings), IMAGE.read(image).colours
    return {colour: number for colour, number in own.items() if number not in stated.values()} | stated


def _choose_bands(images: list[Item], settings: DetectSettings) -> tuple[Spectrum, list[list[int]]]:
    stated = _stated_bands(settings)
    for colour, number in stated.items():
        if list(stated.values()).count(number) > 1:
            raise InputError(
                tr("Band {band} is given for two colours.", band=number),
                tr("Give each its own band."),
                field=colour,
            )
        for image in images:
            if number > (count := IMAGE.read(image).bands):
                raise InputError(
                    tr(
                        "'{name}' has no band {band}; it has {bands}.",
                        name=image.name,
                        band=number,
                        bands=count,
                    ),
                    tr("Choose another band. If the image comes as a file a band, add those files together."),
                    field=colour,
                )
    known = [_known_bands(image, settings) for image in images]
    choices = [(INFRARED, ("red", "nir")), (VISIBLE, _VISIBLE)][settings.bands == "visible" :]
    for spectrum, colours in choices:
        if all(colour in found for found in known for colour in colours):
            return spectrum, [[found[colour] for colour in colours] for found in known]
    image, colour = next(
        (image, colour)
        for image, found in zip(images, known, strict=True)
        for colour in choices[0][1]
        if colour not in found
    )
    raise InputError(
        _unknown_band(image.name, colour),
        tr(
            "Every image needs red and near-infrared, or red, green and blue: give their numbers. "
            "If an image comes as a file a band, add those files together."
        ),
        field=colour,
    )


def _unknown_band(image: str, colour: str) -> str:
    return {
        "red": tr("No band of '{name}' is known to be red.", name=image),
        "green": tr("No band of '{name}' is known to be green.", name=image),
        "blue": tr("No band of '{name}' is known to be blue.", name=image),
        "nir": tr("No band of '{name}' is known to be near-infrared.", name=image),
    }[colour]


def _shared_grid(paths: list[Path], finest: float) -> Grid:
    """The cells of the coarser image, where both lie: detail that only one shows would pass for change."""
    grids = []
    for path in reversed(paths):
        with Raster(path) as raster:
            grids.append(raster.grid)
    grid = max(grids, key=lambda one: round(one.cell, 3))
    edges = np.array([one.bounds for one in grids])
    inner = (*edges[:, :2].max(axis=0) + grid.cell / 2, *edges[:, 2:].min(axis=0) - grid.cell / 2)
    grid = grid.part(grid.block_around(inner))
    factor = max(1, math.floor(finest / grid.cell + 1e-6))
    grid = replace(grid, cell=grid.cell * factor, width=grid.width // factor, height=grid.height // factor)
    if min(grid.shape) < 3:
        raise no_common_ground()
    most = 0.6 * psutil.virtual_memory().total / BYTES_PER_CELL
    if grid.size > most:
        raise LimitError(
            tr(
                "The images make {cells:,} cells of {cell:g} m, too many for this machine's memory.",
                cells=grid.size,
                cell=grid.cell,
            ),
            tr(
                "Choose a finest cell of {cell} m.",
                cell=math.ceil(grid.cell * math.ceil(math.sqrt(grid.size / most))),
            ),
            field="finest_cell",
        )
    return grid


def _read(path: Path, bands: list[int], part: Grid) -> np.ndarray:
    values = np.empty((len(bands), *part.shape), "float32")
    with Raster(path) as raster:
        own = raster.grid
        left, right = ((x - own.left) / own.cell for x in part.bounds[::2])
        bottom, top = ((own.top - y) / own.cell for y in part.bounds[1::2])
        row, column = round(top), round(left)
        same_cells = np.allclose(
            [top, left, bottom, right],
            [row, column, row + part.height, column + part.width],
            rtol=0,
            atol=0.01,
        )
        inside = min(row, column, own.height - row - part.height, own.width - column - part.width) >= 0
        for band, plane in zip(bands, values, strict=True):
            if same_cells and inside:
                raster.read(
                    (slice(row, row + part.height), slice(column, column + part.width)), band, out=plane
                )
            else:
                plane[:] = _interpolated(raster, band, part)
    return values


def _interpolated(raster: Raster, band: int, part: Grid) -> np.ndarray | float:
    view = raster.view(part.bounds, part.cell, band, smooth=True)
    if view is None:
        return np.nan
    values, (left, bottom, right, top) = view
    x, y = part.centres(np.arange(part.height), np.arange(part.width))
    for axis, share in enumerate(((top - y) / (top - bottom), (x - left) / (right - left))):
        last = values.shape[axis] - 1
        place = np.clip(share * (last + 1) - 0.5, 0, last).round(3)
        weight = np.expand_dims(np.where((share < 0) | (share > 1), np.nan, place % 1), 1 - axis).astype(
            "float32"
        )
        lower, upper = (values.take(nearest(place).astype(int), axis) for nearest in (np.floor, np.ceil))
        values = lower + weight * (upper - lower)
    return values
