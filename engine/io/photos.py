"""Photos, and the place and time that a camera wrote into them."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from PIL import ExifTags, Image, ImageOps

from engine.errors import InputError
from engine.text import tr

FORMATS = ("JPEG", "PNG", "TIFF", "WEBP")


@dataclass(frozen=True)
class Shot:
    longitude: float
    latitude: float
    taken: str
    """As in 2024-05-12 14:28:01, or empty."""


@contextmanager
def open_photo(path: Path) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            yield image
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(
            tr("{path} cannot be read as a photo.", path=path),
            tr("Copy it again, or save it as JPEG."),
            field="file",
        ) from error


def read_shot(path: Path) -> Shot | None:
    """None where the camera recorded no position."""
    with open_photo(path) as image:
        tags = image.getexif()
        gps, details = tags.get_ifd(ExifTags.IFD.GPSInfo), tags.get_ifd(ExifTags.IFD.Exif)
    try:
        longitude = _degrees(gps[ExifTags.GPS.GPSLongitude], gps[ExifTags.GPS.GPSLongitudeRef])
        latitude = _degrees(gps[ExifTags.GPS.GPSLatitude], gps[ExifTags.GPS.GPSLatitudeRef])
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return None
    if not (abs(longitude) <= 180 and abs(latitude) <= 90) or longitude == latitude == 0:
        return None
    taken = str(details.get(ExifTags.Base.DateTimeOriginal, "")).strip("\0 ")
    return Shot(longitude, latitude, taken.replace(":", "-", 2))


def read_thumbnail(path: Path, side: int) -> Image.Image:
    """Upright, in RGB, and at most `side` pixels across."""
    with open_photo(path) as image:
        image.thumbnail((side, side))
        return ImageOps.exif_transpose(image).convert("RGB")


def _degrees(parts: tuple[float, ...], hemisphere: str) -> float:
    angle = math.fsum(float(part) / 60**place for place, part in enumerate(parts))
    return -abs(angle) if str(hemisphere).upper().startswith(("S", "W")) else angle
