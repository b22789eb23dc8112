"""The items that drawing starts from."""

import shutil

import geopandas as gpd
import pandas as pd
from shapely import Geometry

from engine.editing.dismissals import dismissed, set_dismissed
from engine.figures.palette import VERMILION
from engine.imports.landslides import INVENTORY_FILE, store_inventory
from engine.imports.photo_store import photo_path
from engine.imports.places import store_area
from engine.inventory import ID
from engine.io.geopackage import open_features, settled
from engine.project import Item, Layer, Project, Style
from engine.text.phrases.inventory import COPY_OF, DRAWN
from engine.workflow.kinds import AREA, INVENTORY
from engine.workflow.kinds.landslides import OwnInventoryRecord
from engine.workflow.names import MAX_LENGTH, checked_name


def start_inventory(project: Project, name: str = "inventory") -> Item:
    empty = gpd.GeoDataFrame({ID: pd.Series(dtype="int64")}, geometry=[], crs=project.grid.crs)
    name = project.free_name(checked_name(name))
    with project.change() as change:
        store_inventory(change.draft(name, INVENTORY.name, origin=DRAWN), empty)
    return project[name]


def start_area(project: Project, outline: Geometry) -> Item:
    """An area begins with its first outline, since an empty one would leave models no ground."""
    name = project.free_name("area")
    with project.change() as change:
        shapes = gpd.GeoDataFrame(geometry=[outline], crs=project.grid.crs)
        store_area(change.draft(name, AREA.name, origin=DRAWN), shapes)
    return project[name]


def stand_in(project: Project, name: str) -> str:
    """The name of the edited copy of a step's result as it now is, or else the name itself."""
    item = project.get(name)
    own = (copy for copy in INVENTORY.items(project) if not copy.recipe)
    copies = (copy for copy in own if item and copy.read(OwnInventoryRecord).copied_identity == item.identity)
    return next((copy.name for copy in copies), name)


def editable_copy(project: Project, item: Item) -> Item:
    """A step's inventory, as an item of the user's own that no rerun replaces."""
    name = project.free_name(f"{item.name[: MAX_LENGTH - 12]} (edited)")
    source = project.path(item)
    with project.change() as change:
        draft = change.draft(name, INVENTORY.name, origin=COPY_OF(name=item.name), supersedes=(item.name,))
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
        draft.record = OwnInventoryRecord(**INVENTORY.read(item).model_dump(), copied_identity=item.identity)
        draft.layers = [Layer(file=INVENTORY_FILE, style=Style(kind="shapes", colour=VERMILION))]
    if kept := dismissed(project, item.name):
        set_dismissed(project, name, kept)
    return project[name]
