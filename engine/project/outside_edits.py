"""What other programs, or a failing drive, did to a project's own files.

GDAL, and so QGIS, notes the time of each edit in a GeoPackage. Merely opening or copying it does not, and nor do we.
Other files are held against their checksums.
"""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any, Protocol

from engine.errors import InputError, ProjectError
from engine.grid import Grid
from engine.io.files import NEVER_EDITED
from engine.project.checksums import MISSING, as_now, checksums, remembered_hash
from engine.project.items import Item, digest
from engine.project.manifest import MANIFEST_NAME
from engine.text import Phrase, tr
from engine.text.phrases.project import RASTER_CHANGED, SHAPES_EDITED


class ProjectFiles(Protocol):
    """Where a project keeps its items."""

    folder: Path

    @property
    def grid(self) -> Grid: ...
    def __getitem__(self, name: str) -> Item: ...
    def item_folder(self, item: Item) -> Path: ...
    def path(self, item: Item, file: str | None = None) -> Path: ...


def as_edited(project: ProjectFiles, item: Item, *, thorough: bool) -> Item:
    """The item itself, or a copy that records what has happened to its files."""
    if not item.checksums:
        item = _with_first_checksums(project, item)
    else:
        found = as_now(project.item_folder(item), item.checksums, item.created if thorough else None)
        changed = tuple(file for file in found if found[file] != item.checksums[file])
        if item.recipe and changed != item.spoilt:
            item = item.model_copy(update={"spoilt": changed})
        elif not item.recipe and changed and MISSING not in found.values():
            return _with_changed_raster(item, found)
    if not item.layers or item.layers[0].is_raster:
        return item
    # QGIS saves a style in a table of its own, which has no features.
    edited_at = _ask(project, item, "SELECT max(last_change) FROM gpkg_contents WHERE data_type = 'features'")
    if edited_at in (None, item.edited_elsewhere or NEVER_EDITED):
        return item
    return _revised(item, str(edited_at), SHAPES_EDITED, edited_elsewhere=str(edited_at))


def require_usable(project: ProjectFiles, item: Item) -> None:
    """Refuse an input that another program has left in a state that would mislead a step."""
    if not item.edited_elsewhere:
        return
    if not item.layers[0].is_raster:
        _require_own_ids(project, item)
    elif item.kind != "dem":
        # Only an import learns a raster's classes and bands, and fits it to the grid.
        raise InputError(
            tr("The file of '{name}' was changed outside Scarpline.", name=item.name),
            tr(
                "Import your own file, or {path}, again under that name, and ask to replace it.",
                path=project.path(item),
            ),
        )


def require_own_grid(project: ProjectFiles) -> None:
    """The project file and the DEM both state the grid. Were they to differ, every result would be misplaced."""
    from rasterio.crs import CRS  # slow to import

    from engine.io.raster import Raster

    grid = project.grid
    try:
        with Raster(project.path(project["dem"])) as dem:
            if grid.crs:
                CRS.from_user_input(grid.crs)
            if dem.grid.shape == grid.shape and dem.grid.transform.almost_equals(grid.transform):
                return
    except ValueError:
        pass
    except (InputError, ProjectError):
        return  # Whatever needs the DEM will say so, and the rest can still be exported.
    raise ProjectError(
        tr(
            "The grid in {path} differs from the grid of the project's DEM. One of them was changed outside "
            "Scarpline.",
            path=project.folder / MANIFEST_NAME,
        ),
        tr("Restore it from a backup, or start a new project from the DEM."),
    )


def _with_first_checksums(project: ProjectFiles, item: Item) -> Item:
    """Release 1.0.0 kept none. But an import's identity is a hash of its bytes, so it shows any change since."""
    if item.version != "1.0.0":
        return item
    try:
        files = [project.path(item, layer.file) for layer in item.layers if item.recipe or layer.is_raster]
        hashes = {} if item.recipe else {path: remembered_hash(path) for path in files}
        found = checksums(files, hashes)
    except (OSError, ProjectError):
        return item
    identity = digest([*hashes.values(), item.facts], item.kind, item.output, item.facts.get("classes"))
    if hashes and identity != item.identity:
        return _with_changed_raster(item, found)
    return item.model_copy(update={"checksums": found}) if found else item


def _with_changed_raster(item: Item, found: dict[str, str]) -> Item:
    return _revised(item, digest(found), RASTER_CHANGED, checksums=found, edited_elsewhere="unknown")


def _revised(item: Item, change: str, notice: Phrase, **fields: Any) -> Item:
    notices = tuple(dict.fromkeys((*item.notices, notice)))
    return item.model_copy(update={"identity": digest(item.identity, change), "notices": notices, **fields})


def _require_own_ids(project: ProjectFiles, item: Item) -> None:
    """A GIS leaves a new landslide without an id, and gives both halves of a split one the same."""
    query = "SELECT count(*) - count(DISTINCT landslide_id) FROM landslides"
    if item.kind == "inventory" and _ask(project, item, query):
        raise InputError(
            tr(
                "After editing in another program, some rows of '{name}' have no unique landslide_id.",
                name=item.name,
            ),
            tr("Import {path} as a new inventory, which numbers them.", path=project.path(item)),
        )


def _ask(project: ProjectFiles, item: Item, query: str) -> Any:
    """None where the file cannot be read just now. Whatever needs its content will say why."""
    try:
        with closing(sqlite3.connect(project.path(item), timeout=0)) as database:
            return database.execute(query).fetchone()[0]
    except (sqlite3.Error, ProjectError):
        return None
