"""The sources that a person has mapped or corrected for an inventory: which items hold them, and their shapes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.inventory import ID
from engine.progress import Progress
from engine.project import Item, Need, Project
from engine.workflow.kinds import CORRECTIONS, DEM, INVENTORY, SOURCES
from engine.workflow.kinds.landslides import id_offsets

if TYPE_CHECKING:
    import geopandas as gpd
    import numpy as np


def example_needs(project: Project, inventory: str | None) -> dict[str, Need]:
    """The terrain, the landslides, and every source that a person has given for them."""
    landslides = Need(kinds=(INVENTORY.name,), name=inventory)
    about = next((item.name for item in landslides.find(project.items)), inventory)
    inherited = [item for item, _ in corrections_in_force(project, about) if item.about != about]
    return {
        "dem": Need(kinds=(DEM.name,)),
        "inventory": landslides,
        "sources": Need(kinds=(SOURCES.name,), count="every"),
        "corrections": _corrections(about),
        **{f"corrections of {item.about}": _corrections(item.about) for item in inherited},
    }


def corrections_in_force(
    project: Project, inventory: str | None, passed: tuple[str | None, ...] = ()
) -> list[tuple[Item, int]]:
    """An inventory's own corrections or, until it has some, those of what it was copied or combined from.

    Each comes with the number by which its landslides' ids have since been raised.
    """
    made = project.get(inventory or "")
    if own := _corrections(inventory).find(project.items) if inventory else []:
        return [(own[0], 0)]
    if not made or inventory in passed:
        return []
    return [
        (item, offset + earlier)
        for name, offset in id_offsets(made).items()
        for item, earlier in corrections_in_force(project, name, (*passed, inventory))
    ]


def _corrections(inventory: str | None) -> Need:
    return Need(kinds=(CORRECTIONS.name,), count="optional", about=inventory)


def read_drawn(project: Project, inventory: str) -> gpd.GeoDataFrame | None:
    """The corrections in force, in the order they were made."""
    import pandas as pd

    from engine.io.vector import read_vectors

    frames = []
    for item, offset in corrections_in_force(project, inventory):
        frames.append(read_vectors(project.path(item)))
        frames[-1][ID] += offset
    return pd.concat(frames, ignore_index=True) if frames else None


def read_examples(
    project: Project, inventory: str, progress: Progress
) -> tuple[np.ndarray | None, gpd.GeoDataFrame | None]:
    """The mapped sources, and the corrections."""
    import numpy as np

    from engine.io.vector import read_vectors

    sources = example_needs(project, inventory)["sources"].find(project.items)
    mapped = [
        read_vectors(project.path(item), columns=[], progress=progress).geometry.to_numpy()
        for item in sources
    ]
    return np.concatenate(mapped) if mapped else None, read_drawn(project, inventory)
