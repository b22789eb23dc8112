"""Scanned maps: pictures without a position."""

import warnings
from pathlib import Path

import numpy as np
from affine import Affine
from PIL import Image, ImageOps

from engine.errors import InputError, LimitError
from engine.grid import Grid
from engine.io.files import require_file
from engine.text import tr

SCAN_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff")


def read_scan(path: Path) -> Image.Image:
    """Upright, as a picture viewer shows it, and on white paper, in opaque RGBA."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(require_file(path), formats=("JPEG", "PNG", "TIFF")) as file,
        ):
            ImageOps.exif_transpose(file, in_place=True)
            if file.mode.startswith(("I", "F")):  # Pillow would clip these greys at 255.
                greys = np.nan_to_num(np.asarray(file, np.float32)).clip(0)
                return Image.fromarray((greys * (255 / (greys.max() or 1))).astype(np.uint8)).convert("RGBA")
            picture = file.convert("RGBA")
            if file.has_transparency_data:
                return Image.alpha_composite(Image.new("RGBA", file.size, "white"), picture)
            return picture
    except Image.DecompressionBombError as error:
        raise LimitError(
            tr("{path} has more than {limit:,} pixels.", path=path, limit=2 * (Image.MAX_IMAGE_PIXELS or 0)),
            tr("Crop it to the study area, or scan it at 300 dpi or less."),
            field="file",
        ) from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(
            tr("{path} cannot be read as a picture.", path=path),
            tr("Copy it again, or save it as JPEG, PNG or TIFF."),
            field="file",
        ) from error


def scan_on(picture: Image.Image, to_ground: Affine, frame: Grid) -> np.ndarray:
    """RGBA bytes for the cells of a frame; clear beyond the picture."""
    to_picture = ~to_ground @ frame.transform
    # Only the part in view is handed on, since Pillow copies all that it is given.
    corners = np.array(
        [to_picture @ (across, down) for across in (0, frame.width) for down in (0, frame.height)]
    )
    left, top = np.clip(corners.min(axis=0) - 2, 0, picture.size).astype(int).tolist()
    right, bottom = np.clip(corners.max(axis=0) + 3, 0, picture.size).astype(int).tolist()
    if left == right or top == bottom:
        return np.zeros((*frame.shape, 4), np.uint8)
    placed = picture.crop((left, top, right, bottom)).transform(
        (frame.width, frame.height),
        Image.Transform.AFFINE,
        (Affine.translation(-left, -top) @ to_picture)[:6],
        Image.Resampling.BILINEAR,
    )
    return np.asarray(placed)
