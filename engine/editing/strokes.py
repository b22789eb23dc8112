"""Brush strokes that teach detection, kept as an item that no rerun replaces."""

from collections.abc import Sequence

import geopandas as gpd
import shapely

from engine.io.vector import read_vectors, write_vectors
from engine.project import Item, Project
from engine.workflow.kinds.reviews import STROKES, StrokesRecord, strokes_on

STROKES_FILE = "strokes.gpkg"
Stroke = tuple[shapely.Geometry, bool]
"""The ground that was painted, and whether it is a landslide."""


def read_strokes(project: Project, image: str) -> list[Stroke]:
    """The oldest first."""
    if not (item := _stored(project, image)):
        return []
    table = read_vectors(project.path(item, STROKES_FILE))
    return list(zip(table.geometry, map(bool, table["landslide"]), strict=True))


def save_strokes(project: Project, image: str, strokes: Sequence[Stroke]) -> None:
    earlier = _stored(project, image)
    with project.change() as change:
        if not strokes:
            change.removed |= {earlier.name} if earlier else set()
            return
        name = earlier.name if earlier else project.free_name("brush strokes")
        draft = change.draft(name, STROKES.name, about=image)
        shapes, landslide = map(list, zip(*strokes, strict=True))
        table = gpd.GeoDataFrame({"landslide": landslide}, geometry=shapes, crs=project.grid.crs)
        write_vectors(draft.path(STROKES_FILE), table)
        draft.record = StrokesRecord(landslide=landslide.count(True), other=landslide.count(False))


def _stored(project: Project, image: str) -> Item | None:
    return next(iter(strokes_on(image).find(project.items)), None)
