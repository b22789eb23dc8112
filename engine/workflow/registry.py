"""The steps by name. Each is imported only when asked for, so that light commands start fast."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from engine.errors import InputError
from engine.figures.content import Plot, Table
from engine.project import Item, Project
from engine.workflow.description import Description
from engine.workflow.kinds import kind_of
from engine.workflow.step import Step

STEP_NAMES = (
    "terrain", "detect", "combine", "check", "describe", "separate", "separation-study", "train", "compare",
    "map", "test", "reach", "exposure",
)  # fmt: skip


def get_step(name: str) -> Step[Any]:
    if name not in STEP_NAMES:
        raise InputError(f"There is no step '{name}'.", f"Choose one of: {', '.join(STEP_NAMES)}.")
    return import_module(f"engine.steps.{name.replace('-', '_')}").STEP


def describe(project: Project, item: Item) -> Description:
    """An item in the reader's language."""
    word = (get_step(item.recipe.step).describe if item.recipe else None) or kind_of(item).describe
    found = word(project, item) if word else Description(item.verdict, numbers=item.numbers)
    return replace(found, notices=tuple(dict.fromkeys((*map(str, item.notices), *found.notices))))


def present(project: Project, item: Item) -> list[Table | Plot]:
    return get_step(item.recipe.step).present(project, item) if item.recipe else []
