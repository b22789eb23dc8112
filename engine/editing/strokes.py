"""Brush strokes that teach detection, kept as an item that no rerun replaces."""

from collections.abc import Sequence

import geopandas as gpd
import shapely

from engine.editing.own_items import first_found, replacing, withdraw
from engine.io.vector import read_vectors, write_vectors
from engine.project import Project
from engine.workflow.kinds.reviews import STROKES, StrokesRecord, strokes_on

STROKES_FILE = "strokes.gpkg"
Stroke = tuple[shapely.Geometry, bool]
"""The ground that was painted, and whether it is a landslide."""


def read_strokes(project: Project, image: str) -> list[Stroke]:
    """The oldest first."""
    if not (item := first_found(project, strokes_on(image))):
        return []
    table = read_vectors(project.path(item, STROKES_FILE))
    return list(zip(table.geometry, map(bool, table["landslide"]), strict=True))


def save_strokes(project: Project, image: str, strokes: Sequence[Stroke]) -> None:
    earlier = first_found(project, strokes_on(image))
    if not strokes:
        withdraw(project, earlier)
        return
    with replacing(project, earlier, "brush strokes", STROKES.name, image) as draft:
        shapes, landslide = map(list, zip(*strokes, strict=True))
        table = gpd.GeoDataFrame({"landslide": landslide}, geometry=shapes, crs=project.grid.crs)
        write_vectors(draft.path(STROKES_FILE), table)
        draft.record = StrokesRecord(landslide=landslide.count(True), other=landslide.count(False))
