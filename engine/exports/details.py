"""The office, author, title and logo, which travel with the project."""

import base64
import io
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from engine.errors import InputError
from engine.exports.options import Details
from engine.exports.results import of_earlier_method
from engine.exports.wording import warnings_on
from engine.io.files import require_file
from engine.io.printable import one_line
from engine.project import Item, Project
from engine.text import day, msg, sentences, tr
from engine.text.phrases.exports import EARLIER_RELEASE

LOGO_PIXELS = 600
LONGEST, LONGEST_REFERENCE = 200, 40
SYNTHETIC = msg("Synthetic data: this is not a real place. Do not use it for decisions.")


@dataclass(frozen=True)
class Letterhead:
    title: str
    office: str
    author: str
    logo: bytes | None
    """A PNG file."""
    date: str
    warning: str
    reference: str = ""
    """The number and revision as they are printed, or nothing."""


def name_of(project: Project) -> str:
    """What exported files are named after."""
    return one_line(project.manifest.details.get("title") or project.manifest.title, LONGEST)


def default_title(project: Project) -> str:
    """A folder's name is seldom fit to head a report, so a project with no other is called by where it lies."""
    if project.manifest.title != project.folder.name:
        return project.manifest.title
    if not project.grid.crs:
        return tr("The study area")
    from pyproj import Transformer

    left, bottom, right, top = project.grid.bounds
    to_degrees = Transformer.from_crs(project.grid.crs, "EPSG:4326", always_xy=True)
    east, north = to_degrees.transform((left + right) / 2, (bottom + top) / 2)
    return tr(
        "The area around {latitude}, {longitude}",
        latitude=tr("{degrees:.2f}° S", degrees=-north)
        if north < 0
        else tr("{degrees:.2f}° N", degrees=north),
        longitude=tr("{degrees:.2f}° W", degrees=-east) if east < 0 else tr("{degrees:.2f}° E", degrees=east),
    )


def logo_of(project: Project) -> bytes | None:
    with suppress(KeyError, ValueError, InputError):
        return _as_png(io.BytesIO(base64.b64decode(project.manifest.details["logo"])), "logo")
    return None


def letterhead(project: Project, item: Item) -> Letterhead:
    """For a document about `item`."""
    details = project.manifest.details
    return Letterhead(
        one_line(details.get("title") or default_title(project), LONGEST),
        one_line(details.get("office", ""), LONGEST),
        one_line(details.get("author", ""), LONGEST),
        logo_of(project),
        day(date.today()),
        sentences(
            SYNTHETIC if project.manifest.synthetic else None,
            EARLIER_RELEASE if of_earlier_method(project) else None,
            *warnings_on(project, item),
        ),
        _reference(*(one_line(details.get(key, ""), LONGEST_REFERENCE) for key in ("number", "revision"))),
    )


def _reference(number: str, revision: str) -> str:
    if number and revision:
        return tr("No. {number}, revision {revision}", number=number, revision=revision)
    if revision:
        return tr("Revision {revision}", revision=revision)
    return tr("No. {number}", number=number) if number else ""


def changed_details(project: Project, given: Details) -> dict[str, str]:
    """The project's details with `given` laid over them, for `project.amend(details=...)`."""
    details = project.manifest.details | given.model_dump(exclude_none=True)
    if given.logo:
        path = require_file(given.logo)
        details["logo"] = base64.b64encode(_as_png(path, str(path))).decode()
    return {key: value.strip() for key, value in details.items() if value.strip()}


def _as_png(file: Path | io.BytesIO, name: str) -> bytes:
    from PIL import Image, ImageOps

    try:
        with Image.open(file, formats=("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")) as opened:
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(
            tr("{name} cannot be read as a picture.", name=name),
            tr("Choose a PNG or JPEG file."),
            field="logo",
        ) from error
    image.thumbnail((LOGO_PIXELS, LOGO_PIXELS))
    small = io.BytesIO()
    image.save(small, "PNG")
    return small.getvalue()
