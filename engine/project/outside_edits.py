"""What other programs, or a failing drive, did to a project's own files.

GDAL, and so QGIS, notes the time of each edit in a GeoPackage. Merely opening or copying it does not, and nor do we.
Other files are held against their checksums.
"""

from __future__ import annotations

import sqlite3
from contextlib import closing
from typing import TYPE_CHECKING, Any

from engine.errors import InputError, ProjectError
from engine.io.files import NEVER_EDITED
from engine.project.checksums import CHECKSUMS, MISSING, as_now
from engine.project.items import Item, digest
from engine.project.manifest import MANIFEST_NAME

if TYPE_CHECKING:
    from engine.project.folder import Project

EDITED_AT = "edited_elsewhere"
SPOILT = "spoilt"
"""In a result's summary: the files that are no longer as its step wrote them."""
NOTICE = "It was edited in another program. Steps use it as it now is, but its own counts may be from before."
RASTER_NOTICE = "Its file was changed outside Scarpline."


def as_edited(project: Project, item: Item, *, thorough: bool) -> Item:
    """The item itself, or a copy that records what has happened to its files."""
    if isinstance(recorded := item.summary.get(CHECKSUMS), dict):
        found = as_now(project.item_folder(item), recorded, item.created if thorough else None)
        changed = [file for file in found if found[file] != recorded[file]]
        if item.recipe and changed != item.summary.get(SPOILT, []):
            summary = {key: value for key, value in item.summary.items() if key != SPOILT}
            item = item.model_copy(update={"summary": summary | ({SPOILT: changed} if changed else {})})
        elif not item.recipe and changed and MISSING not in found.values():
            return _revised(item, digest(found), {CHECKSUMS: found, EDITED_AT: "unknown"}, RASTER_NOTICE)
    if not item.layers or item.layers[0].is_raster:
        return item
    # QGIS saves a style in a table of its own, which has no features.
    edited_at = _ask(project, item, "SELECT max(last_change) FROM gpkg_contents WHERE data_type = 'features'")
    if edited_at in (None, item.summary.get(EDITED_AT, NEVER_EDITED)):
        return item
    return _revised(item, edited_at, {EDITED_AT: edited_at}, NOTICE)


def require_usable(project: Project, item: Item) -> None:
    """Refuse an input that another program has left in a state that would mislead a step."""
    if EDITED_AT not in item.summary:
        return
    if not item.layers[0].is_raster:
        _require_own_ids(project, item)
    elif item.kind != "dem":
        # Only an import learns a raster's classes and bands, and fits it to the grid.
        raise InputError(
            f"The file of '{item.name}' was changed outside Scarpline.",
            f"Import your own file, or {project.path(item)}, again under that name, and ask to replace it.",
        )


def require_own_grid(project: Project) -> None:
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
        f"The grid in {project.folder / MANIFEST_NAME} is not that of the project's DEM: one of them was changed "
        "outside Scarpline.",
        "Restore it from a backup, or start a new project from the DEM.",
    )


def _revised(item: Item, change: str, summary: dict[str, Any], notice: str) -> Item:
    return item.model_copy(
        update={
            "identity": digest(item.identity, change),
            "summary": item.summary | summary,
            "notices": tuple(dict.fromkeys((*item.notices, notice))),
        }
    )


def _require_own_ids(project: Project, item: Item) -> None:
    """A GIS leaves a new landslide without an id, and gives both halves of a split one the same."""
    query = "SELECT count(*) - count(DISTINCT landslide_id) FROM landslides"
    if item.kind == "inventory" and _ask(project, item, query):
        raise InputError(
            f"Another program left rows of '{item.name}' without a landslide_id of their own.",
            f"Import {project.path(item)} as a new inventory, which numbers them.",
        )


def _ask(project: Project, item: Item, query: str) -> Any:
    """None where the file cannot be read just now. Whatever needs its content will say why."""
    try:
        with closing(sqlite3.connect(project.path(item), timeout=0)) as database:
            return database.execute(query).fetchone()[0]
    except (sqlite3.Error, ProjectError):
        return None
