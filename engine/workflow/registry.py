"""The steps by name. Each is imported only when asked for, so that light commands start fast."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from engine.errors import InputError
from engine.figures.content import Plot, Table
from engine.project import Item, Project
from engine.project.methods import made_before_1_2
from engine.text import tr
from engine.workflow.description import Description
from engine.workflow.kinds import kind_of
from engine.workflow.step import Step

STEP_MODULES = {
    name: f"engine.steps.{name.replace('-', '_')}"
    for name in (
        "terrain", "classify", "detect", "combine", "check", "describe", "separate", "separation-study",
        "train", "compare", "overlay", "map", "test", "compare-maps",
        "reach", "units", "zoning", "exposure",
    )
}  # fmt: skip
"""Each module defines `STEP`. They stand in the order in which a job takes them."""
STEP_NAMES = STEP_MODULES.keys()
DRAWING_STEPS = {"trace": "engine.steps.trace"}
"""They start from what is drawn in the window, and are no part of a job. `update` runs them like any other."""


def step_order() -> list[str]:
    """Every step that can have made an item."""
    return [*DRAWING_STEPS, *STEP_MODULES]


def get_step(name: str) -> Step[Any]:
    if name not in (modules := STEP_MODULES | DRAWING_STEPS):
        raise InputError(
            tr("There is no step '{name}'.", name=name),
            tr("Choose one of: {names}.", names=", ".join(STEP_NAMES)),
        )
    return import_module(modules[name]).STEP


def describe(project: Project, item: Item) -> Description:
    """An item in the reader's language."""
    word = (get_step(item.recipe.step).describe if item.recipe else None) or kind_of(item).describe
    found = word(project, item) if word else Description(str(kind_of(item).title))
    derived = () if item.recipe and made_before_1_2(item) else found.notices
    return replace(found, notices=tuple(dict.fromkeys((*map(str, item.notices), *derived))))


def present(project: Project, item: Item) -> list[Table | Plot]:
    return get_step(item.recipe.step).present(project, item) if item.recipe else []
