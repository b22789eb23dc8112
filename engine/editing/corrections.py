"""The sources that a person has corrected.

Corrections are an item of their own, which `separate` reads and can never replace. It lists them in the
order they were made, so that the latest can be taken back even after the project was closed.
"""

import geopandas as gpd
import numpy as np
import shapely

from engine.editing.own_items import replacing, withdraw
from engine.figures.palette import GREEN
from engine.inventory import ID
from engine.io.vector import write_vectors
from engine.project import Layer, Project, Style
from engine.workflow.given_sources import read_drawn
from engine.workflow.kinds.separation import CORRECTIONS, CorrectionsRecord

FILE = "corrections.gpkg"
Correction = tuple[int, shapely.Geometry]
"""A landslide's id and its source."""


def read_corrections(project: Project, inventory: str) -> list[Correction]:
    drawn = read_drawn(project, inventory)
    return [] if drawn is None else list(zip(drawn[ID].tolist(), drawn.geometry, strict=True))


def write_corrections(project: Project, inventory: str, corrections: list[Correction]) -> None:
    earlier = next((item for item in CORRECTIONS.items(project) if item.about == inventory), None)
    # An empty list stays wherever its removal could bring inherited corrections back.
    if not corrections and all(item == earlier for item in CORRECTIONS.items(project)):
        withdraw(project, earlier)
        return
    ids, sources = np.array([id_ for id_, _ in corrections], np.int64), [shape for _, shape in corrections]
    with replacing(project, earlier, CORRECTIONS.name, CORRECTIONS.name, inventory) as draft:
        write_vectors(draft.path(FILE), gpd.GeoDataFrame({ID: ids}, geometry=sources, crs=project.grid.crs))
        draft.layers = [Layer(file=FILE, style=Style(kind="shapes", colour=GREEN, fill=0))]
        draft.record = CorrectionsRecord(count=len(set(ids)))
