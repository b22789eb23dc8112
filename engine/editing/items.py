"""The items that drawing starts from."""

import shutil

import geopandas as gpd
import pandas as pd
from shapely import Geometry

from engine.editing.dismissals import dismissed, set_dismissed
from engine.figures.palette import VERMILION
from engine.imports.landslides import INVENTORY_FILE, inventory_verdict, store_inventory
from engine.imports.photo_store import photo_path
from engine.imports.places import store_area
from engine.inventory import ID
from engine.io.geopackage import open_features, settled
from engine.project import Item, Layer, Project, Style
from engine.workflow.names import MAX_LENGTH, checked_name

DRAWN = "drawn in Scarpline"
COPIED_IDENTITY = "copied_identity"


def start_inventory(project: Project, name: str = "inventory") -> Item:
    empty = gpd.GeoDataFrame({ID: pd.Series(dtype="int64")}, geometry=[], crs=project.grid.crs)
    name = project.free_name(checked_name(name))
    with project.change() as change:
        store_inventory(change.draft(name, "inventory", origin=DRAWN), empty)
    return project[name]


def start_area(project: Project, outline: Geometry) -> Item:
    """An area begins with its first outline, since an empty one would leave models no ground."""
    name = project.free_name("area")
    with project.change() as change:
        shapes = gpd.GeoDataFrame(geometry=[outline], crs=project.grid.crs)
        store_area(change.draft(name, "area", origin=DRAWN), shapes)
    return project[name]


def stand_in(project: Project, name: str) -> str:
    """The name of the edited copy of a step's result as it now is, or else the name itself."""
    item = project.get(name)
    copies = (copy for copy in project.items if item and copy.summary.get(COPIED_IDENTITY) == item.identity)
    return next((copy.name for copy in copies), name)


def editable_copy(project: Project, item: Item) -> Item:
    """A step's inventory, as an item of the user's own that no rerun replaces."""
    name = project.free_name(f"{item.name[: MAX_LENGTH - 12]} (edited)")
    source = project.path(item)
    with project.change() as change:
        draft = change.draft(name, "inventory", origin=f"a copy of '{item.name}'", supersedes=(item.name,))
        with settled(source):
            copy = shutil.copyfile(source, draft.path(INVENTORY_FILE))
        if item.recipe and item.recipe.step == "detect":
            # The form records confidence in words, and a stored area would not follow the edits.
            with open_features(copy, write=True) as table:
                table.rename_field("confidence", "confidence_score")
                table.drop_field("area_m2")
        for photo in source.parent.iterdir():
            if photo_path(source.parent, photo.name):
                shutil.copyfile(photo, draft.path(photo.name))
        sizes = {key: item.summary[key] for key in ("count", "polygons", "points", "area_km2")}
        draft.summary |= sizes | {COPIED_IDENTITY: item.identity}
        draft.verdict = inventory_verdict(sizes["count"], sizes["polygons"], sizes["area_km2"])
        draft.layers = [Layer(file=INVENTORY_FILE, style=Style(kind="shapes", colour=VERMILION))]
    if kept := dismissed(project, item.name):
        set_dismissed(project, name, kept)
    return project[name]
