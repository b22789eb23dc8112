"""`project.scarpline`: the one file that says what a project holds."""

import json
from pathlib import Path
from typing import Self

from pydantic import Field, ValidationError, model_validator

from engine import __version__
from engine.errors import ProjectError
from engine.frozen_model import FrozenModel
from engine.grid import Grid
from engine.progress import SILENT, Progress
from engine.project.items import Item, ItemId
from engine.project.migration import from_format_1, rename_entries
from engine.project.safe_writes import replace_file
from engine.text import sentences, tr

MANIFEST_NAME = "project.scarpline"
PREVIOUS_NAME = "project.previous"
BACKUP_NAME = "project.format-1"
FORMAT = 2


class Manifest(FrozenModel):
    format: int = FORMAT
    version: str = __version__
    title: str
    synthetic: bool = False
    grid: Grid
    items: tuple[Item, ...] = ()
    details: dict[str, str] = Field(default_factory=dict)
    """What the user typed for sheets and reports, such as the office's name."""
    retired: tuple[ItemId, ...] = ()
    """Folders of replaced items, to delete once no other program holds them open."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        ids = [item.id for item in self.items] + list(self.retired)
        if len(set(ids)) < len(ids) or len({item.name for item in self.items}) < len(self.items):
            raise ValueError(tr("Two items share a name or an id."))
        if not any(item.kind == "dem" and item.layers for item in self.items):
            raise ValueError(tr("The DEM is not listed."))
        if not (self.grid.cell > 0 and self.grid.width > 0 and self.grid.height > 0):
            raise ValueError(tr("The grid is empty."))
        return self


def read_manifest(folder: Path) -> Manifest:
    """In today's format, whichever it was saved in."""
    path = folder / MANIFEST_NAME
    try:
        content = json.loads(path.read_bytes())
        stated = content.get("format") if isinstance(content, dict) else None
        if isinstance(stated, int) and stated > FORMAT:
            raise ProjectError(
                tr(
                    "{path} was saved by Scarpline {theirs} in format {stated}; "
                    "this is Scarpline {ours}, which reads format {known}.",
                    path=path,
                    theirs=str(content.get("version")),
                    stated=stated,
                    ours=__version__,
                    known=FORMAT,
                ),
                tr("Open it with that version or a later one."),
            )
        if stated == 1:
            rename_entries(content.get("items"))
        manifest = Manifest.model_validate(content)
        if manifest.format < FORMAT:
            return manifest.model_copy(update={"format": FORMAT, "items": from_format_1(manifest.items)})
        return manifest
    except (FileNotFoundError, NotADirectoryError):
        if (folder / PREVIOUS_NAME).exists():
            raise ProjectError(tr("{path} is missing.", path=path), _how_to_restore()) from None
        raise ProjectError(
            tr("{folder} is not a Scarpline project: it has no {file}.", folder=folder, file=MANIFEST_NAME),
            tr("Check the path, or start a new project from a DEM."),
        ) from None
    except OSError as error:
        cause = tr("{path} cannot be read ({reason}).", path=path, reason=str(error.strerror))
        raise ProjectError(cause, tr("Check the drive.")) from error
    except ValidationError as error:
        first = error.errors()[0]
        fault = first["msg"].removeprefix("Value error, ").removesuffix(".") + "."
        raise damage_error(folder, fault, ".".join(map(str, first["loc"]))) from error
    except (ValueError, RecursionError) as error:
        raise damage_error(folder, tr("It is not valid JSON ({reason}).", reason=str(error))) from error


def damage_error(folder: Path, fault: str, place: str = "") -> ProjectError:
    path = folder / MANIFEST_NAME
    where = (
        tr("{path} is damaged at {place}.", path=path, place=place)
        if place
        else tr("{path} is damaged.", path=path)
    )
    return ProjectError(sentences(where, fault), _how_to_restore())


def _how_to_restore() -> str:
    return tr(
        "Restore it from a backup, or replace it with a copy of {file}. That copy lacks only the last change.",
        file=PREVIOUS_NAME,
    )


def keep_previous(folder: Path, content: bytes, progress: Progress = SILENT) -> None:
    """Keep the project file that is about to be replaced. The last one in format 1 is kept for good."""
    if json.loads(content).get("format") == 1 and not (folder / BACKUP_NAME).exists():
        replace_file(folder / BACKUP_NAME, content, progress)
    replace_file(folder / PREVIOUS_NAME, content, progress)


def write_manifest(folder: Path, manifest: Manifest, progress: Progress = SILENT) -> bytes:
    content = manifest.model_dump_json(indent=1, exclude_none=True).encode()
    replace_file(folder / MANIFEST_NAME, content, progress)
    return content
