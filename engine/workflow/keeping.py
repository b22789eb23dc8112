"""What a run must not lose: a result about other data that it would displace, and the independence of a test."""

import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from engine.errors import ProjectError
from engine.progress import Progress
from engine.project import Item, Project, Recipe
from engine.project.safe_writes import flush
from engine.text import phrase
from engine.workflow.kinds import MAP, TEST
from engine.workflow.names import MAX_LENGTH
from engine.workflow.renaming import following
from engine.workflow.step import Step, made_by

KEPT = phrase("workflow.kept", "The earlier '{name}' is kept as '{kept}'.")


@contextmanager
def holding_out(project: Project, name: str | None) -> Iterator[None]:
    """Mark an inventory as held out: for good, unless what follows fails."""

    def mark(held_out: bool) -> None:
        marked = (
            item.model_copy(update={"held_out": held_out}) if item.name == name else item
            for item in project.items
        )
        project.amend(items=tuple(marked))

    if name is None or project[name].held_out:
        yield
        return
    mark(True)
    try:
        yield
    except BaseException:
        with suppress(ProjectError):
            mark(False)
        raise


@contextmanager
def keeping_displaced(
    project: Project, step: Step[Any], recipe: Recipe, progress: Progress
) -> Iterator[None]:
    """Set aside the result that `recipe` would replace, if the user asked for one about something else."""
    for item in made_by(project, recipe) if step.subject else ():
        assert item.recipe and step.subject
        is_refresh = (step.settings.parse(item.recipe.settings), item.recipe.seed) == (
            step.settings.parse(recipe.settings),
            recipe.seed,
        )
        if not is_refresh and (subject := step.subject(item.recipe)) and subject != step.subject(recipe):
            pinned = {name: value for name, value in subject.items() if name in recipe.settings}
            with setting_aside(project, item, progress, pinned):
                yield
            return
    yield


@contextmanager
def setting_aside(
    project: Project, item: Item, progress: Progress, pinned: Mapping[str, Any] | None = None
) -> Iterator[str]:
    """Copy a result to another name, which is yielded: for good, unless what follows fails.

    A test stays with the map that it judged, so a model takes its tested maps and their tests along.
    """
    assert item.recipe
    tests = TEST.items(project)
    maps = [
        other
        for other in MAP.items(project)
        if _uses(other, item) and any(_uses(test, other) for test in tests)
    ]
    tests = [test for test in tests if any(_uses(test, judged) for judged in (item, *maps))]
    names = {
        other.name: project.free_name(f"earlier {other.name}"[: MAX_LENGTH - 4]) for other in (item, *maps)
    }
    settled = item.recipe.model_copy(update={"settings": item.recipe.settings | dict(pinned or {})})
    originals = [item.model_copy(update={"recipe": settled}), *maps]
    copies = [
        following(other, names).model_copy(update={"id": f"{other.kind}-{secrets.token_hex(4)}"})
        for other in originals
    ]
    before = project.items
    try:
        with project.writing():
            for original, copy in zip(originals, copies, strict=True):
                shutil.copytree(project.item_folder(original), project.item_folder(copy))
                for path in (*project.item_folder(copy).iterdir(), project.item_folder(copy)):
                    flush(path)
        # First in the list, so that no step takes them for the latest.
        project.amend(
            items=(*copies, *(following(other, names) if other in tests else other for other in before))
        )
        yield names[item.name]
    except BaseException:
        with suppress(ProjectError):
            if project.items is not before:
                project.amend(items=before)
            for copy in copies:
                shutil.rmtree(project.item_folder(copy), ignore_errors=True)
        raise
    for name, kept in names.items():
        progress.notice(KEPT(name=name, kept=kept))


def _uses(item: Item, other: Item) -> bool:
    return item.recipe is not None and any(other.name in link.found for link in item.recipe.inputs.values())
