"""`project.scarpline`: the one file that says what a project holds."""

import json
from pathlib import Path
from typing import Self

from pydantic import Field, ValidationError, model_validator

from engine import __version__
from engine.errors import ProjectError
from engine.grid import Grid
from engine.project.items import Item, ItemId
from engine.project.safe_writes import replace_file
from engine.project.style import Record

MANIFEST_NAME = "project.scarpline"
PREVIOUS_NAME = "project.previous"
FORMAT = 1
ITEMS = "items"
# Steps and exports find these files by their place among the layers of an item of that kind.
MAIN_LAYERS = {
    "area": ("area.gpkg",),
    "assets": ("assets.gpkg",),
    "category": ("factor.tif",),
    "description": ("measures.gpkg", "density.tif"),
    "districts": ("districts.gpkg",),
    "factor": ("factor.tif",),
    "image": ("image.tif",),
    "inventory": ("landslides.gpkg",),
    "map": ("susceptibility.tif", "zones.tif"),
    "parts": ("parts.gpkg",),
    "reach": ("reach.tif", "zones.tif"),
    "sources": ("sources.gpkg",),
    "streams": ("factor.tif",),
}


class Manifest(Record):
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
            raise ValueError("two items share a name or an id")
        if not any(item.name == item.kind == "dem" and item.layers for item in self.items):
            raise ValueError("the DEM is not listed")
        if not (self.grid.cell > 0 and self.grid.width > 0 and self.grid.height > 0):
            raise ValueError("the grid is empty")
        return self


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_NAME
    remedy = f"Restore it from a backup, or copy {PREVIOUS_NAME} over it to go back by one change."
    try:
        content = json.loads(path.read_bytes())
        stated = content.get("format") if isinstance(content, dict) else None
        if isinstance(stated, int) and stated > FORMAT:
            raise ProjectError(
                f"{path} was saved by Scarpline {content.get('version')} in format {stated}; "
                f"this is Scarpline {__version__}, which reads format {FORMAT}.",
                "Open it with that version or a later one.",
            )
        manifest = Manifest.model_validate(content)
        _require_layers(folder, manifest)
        return manifest
    except (FileNotFoundError, NotADirectoryError):
        if (folder / PREVIOUS_NAME).exists():
            raise ProjectError(f"{path} is missing.", remedy) from None
        raise ProjectError(
            f"{folder} is not a Scarpline project: it holds no {MANIFEST_NAME}.",
            "Check the path, or start a new project from a DEM.",
        ) from None
    except OSError as error:
        raise ProjectError(f"{path} cannot be read ({error.strerror}).", "Check the drive.") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "its top level"
        raise ProjectError(
            f"{path} is damaged at {place}: {first['msg'].removeprefix('Value error, ')}.", remedy
        ) from error
    except (ValueError, RecursionError) as error:
        raise ProjectError(f"{path} is damaged: {error}.", remedy) from error


def _require_layers(folder: Path, manifest: Manifest) -> None:
    for item in manifest.items:
        listed = [layer.file for layer in item.layers]
        for file in MAIN_LAYERS.get(item.kind, ()):
            if file not in listed and (folder / ITEMS / item.id / file).exists():
                raise ValueError(f"the layer {file} of '{item.name}' is no longer listed")


def write_manifest(folder: Path, manifest: Manifest) -> bytes:
    replace_file(
        folder / MANIFEST_NAME, content := manifest.model_dump_json(indent=1, exclude_none=True).encode()
    )
    return content
