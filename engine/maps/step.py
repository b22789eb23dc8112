"""Declare a step that makes a map. Tests, the reach, Why, exposure and documents then take it like any other."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from engine.figures.content import Plot, Table
from engine.maps.wording import describe_map
from engine.project import Item, Need, Project
from engine.text import Words
from engine.workflow.kinds import INVENTORY, MAP
from engine.workflow.settings import Settings
from engine.workflow.step import Run, Step

if TYPE_CHECKING:
    import numpy as np

    from engine.grid import Block

S = TypeVar("S", bound=Settings)


def map_inputs() -> dict[str, Need]:
    """What `MapGround` reads."""
    return {"dem": Need(kinds=("dem",)), "mapped": Need(kinds=(INVENTORY.name,), count="every", use="mapped")}


def present_map(project: Project, item: Item) -> list[Table | Plot]:
    from engine.maps.content import zone_content  # loads matplotlib

    return zone_content(MAP.read(item), item.layers[1].style)


def map_step(
    name: str,
    title: Words,
    about: Words,
    settings: type[S],
    inputs: Callable[[Project, S], dict[str, Need]],
    values: Callable[[Run[S], Block], np.ndarray],
) -> Step[S]:
    """`values` gives a block's cells a value from 0 to 1. A step that needs more calls `publish_map` itself."""

    def make(run: Run[S]) -> None:
        from engine.maps.publish import MapGround, Ranking, publish_map  # loads GDAL

        publish_map(
            run.result(MAP.name),
            run.grid,
            MapGround.read(run, run.progress.part(0, 0.2)),
            lambda block, slopes: Ranking(values(run, block)[slopes]),
            run.progress.part(0.2, 1),
        )

    return Step(
        name,
        title,
        about,
        name,
        settings,
        lambda project, chosen: map_inputs() | inputs(project, chosen),
        make,
        present_map,
        lambda project, item: str(about),
        describe=describe_map,
    )
