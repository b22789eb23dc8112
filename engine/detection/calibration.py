"""Bringing an image of unknown scaling and haze to a common scale, from the image alone."""

from dataclasses import dataclass

import numpy as np

from engine.errors import InputError
from engine.text import tr


@dataclass(frozen=True)
class Spectrum:
    """What things look like in one set of bands. Brightness 1 is the vegetation's median in the second band."""

    infrared: bool
    darkest: float
    """The red of the darkest ground: dense or shaded vegetation."""
    bare: float
    """The vegetation index of bare ground."""
    least_contrast: float
    """Vegetation must stand this far above `bare` for its loss to show."""
    cloud: tuple[float, float]
    """Clouds are brighter than this in the first band and in the last."""
    haze: float
    """The brightness of haze so thick that it hides the ground."""
    least_haze: float
    """Land cover alone brightens the darkest red by up to this much."""

    @property
    def bands(self) -> int:
        return 2 if self.infrared else 3


INFRARED = Spectrum(
    infrared=True, darkest=0.05, bare=0.1, least_contrast=0.25, cloud=(1.0, 1.55), haze=1.5, least_haze=0.1
)
"""Red and near-infrared."""
VISIBLE = Spectrum(
    infrared=False, darkest=0.35, bare=-0.08, least_contrast=0.12, cloud=(3.8, 3.4), haze=8, least_haze=0.5
)
"""Red, green and blue."""


_TYPICAL_VEGETATION = np.array([[0.14, 1.03], [0.05, 0.15]])
"""Means and spreads of red and near-infrared, for an image whose own balance is lost."""
_DIMMEST_CLOUD = 1.15
_DIMMEST_RED = 0.075
"""Vegetation darker than this owes its high index to a red band that was scaled down."""


@dataclass(frozen=True)
class ImageScaling:
    gains: np.ndarray
    offsets: np.ndarray
    contrast: float
    """The vegetation index of the scene's lush ground, less that of bare ground."""
    typical_red: float
    cloud: np.ndarray

    def numbers(self) -> list[float]:
        """As the kernel takes them."""
        bands = [0, 1, -1]
        return [*self.gains[bands], *self.offsets[bands], self.contrast, self.typical_red, *self.cloud]


def calibrate(before: np.ndarray, after: np.ndarray, spectrum: Spectrum) -> tuple[ImageScaling, ImageScaling]:
    """Both images' calibrations, from the ground that they share. For a single image, pass it twice."""
    shared = np.isfinite(before + after).all(axis=0)
    if not shared.any():
        raise no_common_ground()
    images = before[:, shared], after[:, shared]
    green = vegetated(images[0]) & vegetated(images[1])
    if green.mean() < 0.02:
        green[:] = True
    found = [_alone(image, green, spectrum) for image in images]
    if spectrum.infrared:
        # Bands scaled one by one upset the index: the image that shows vegetation better sets the balance.
        merits = [one.contrast * (one.typical_red > _DIMMEST_RED) for one in found]
        worse, better = np.argsort(merits, kind="stable")
        own, target = (
            _moments(_scaled(images[i][:, green], found[i].gains, found[i].offsets)) for i in (worse, better)
        )
        if merits[worse] < 0.7 * merits[better] or not 0.6 < own[1, 1] / target[1, 1] < 1.67:
            found[worse] = _matched(images[worse], green, target, spectrum)
    return found[0], found[1]


def no_common_ground() -> InputError:
    return InputError(
        tr("The images have no ground in common within the DEM."),
        tr("Choose images of the same place, and check their coordinate systems."),
        field="after",
    )


def vegetated(bands: np.ndarray, least: float = 0.45) -> np.ndarray:
    """A rough first guess, so that sea, cloud and bare ground have no say in what is typical.

    `least` is a share of the index of the lushest ground.
    """
    above_dark = bands - np.quantile(bands[:2], 0.002)
    index = _index(above_dark + 0.1 * np.median(above_dark[1]), 1e-6)
    if len(bands) > 2:
        # Water too is greener than it is red, but it is bluer still.
        index[above_dark[2] > 1.15 * above_dark[1]] = 0
    lush = np.quantile(index, 0.95)
    return index > (least * lush if lush > 0.05 else np.inf)


def is_stretched(bands: np.ndarray) -> bool:
    """Whether each band was stretched to fill 0 to 1, or 8 bits."""
    low, high = np.quantile(bands, [0.005, 0.995], axis=1)
    full = 1 if high[0] <= 1 else 255
    return bool(0.8 * full < high[0] <= full and max(np.ptp(low), np.ptp(high)) < 0.04 * full)


def _alone(bands: np.ndarray, green: np.ndarray, spectrum: Spectrum) -> ImageScaling:
    """Dark-object subtraction. It removes a product's offset, such as Landsat's, together with even haze."""
    dark, middle = np.quantile(bands[:, green], [0.01, 0.5], axis=1)
    if spectrum.infrared and is_stretched(bands):
        return _matched(bands, green, _TYPICAL_VEGETATION, spectrum)
    if middle[1] <= dark[0]:
        raise InputError(
            tr("An image shows no vegetation in the bands chosen."),
            tr("Check which bands are red and near-infrared."),
            field="nir",
        )
    gains = np.full(len(bands), (1 - spectrum.darkest) / (middle[1] - dark[0]))
    return _describe(bands, green, gains, spectrum.darkest - gains * dark[0], spectrum)


def _matched(bands: np.ndarray, green: np.ndarray, target: np.ndarray, spectrum: Spectrum) -> ImageScaling:
    means, spreads = _moments(bands[:, green])
    gains = target[1] / spreads
    return _describe(bands, green, gains, target[0] - gains * means, spectrum)


def _describe(
    bands: np.ndarray, green: np.ndarray, gains: np.ndarray, offsets: np.ndarray, spectrum: Spectrum
) -> ImageScaling:
    scaled = _scaled(bands, gains, offsets)
    contrast = float(np.quantile(_index(scaled[:, green], spectrum.darkest), 0.75)) - spectrum.bare
    # In a photograph, clouds are as bright as it can show and no brighter.
    bright, brightest = np.quantile(scaled[[0, -1]], [0.999, 1], axis=1)
    cloud = np.minimum(spectrum.cloud, np.where(bright > 0.99 * brightest, 0.95 * brightest, np.inf))
    cloud[1] = max(cloud[1], _DIMMEST_CLOUD)
    return ImageScaling(gains, offsets, contrast, float(np.median(scaled[0, green])), cloud)


def _scaled(bands: np.ndarray, gains: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    return bands * gains[:, None] + offsets[:, None]


def _moments(bands: np.ndarray) -> np.ndarray:
    return np.array([bands.mean(axis=1, dtype=float), bands.std(axis=1, dtype=float) + 1e-9])


def _index(bands: np.ndarray, least: float) -> np.ndarray:
    red, lush = np.maximum(bands[:2], least)
    return (lush - red) / (lush + red)
