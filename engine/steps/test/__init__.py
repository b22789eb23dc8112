"""The test step: a map against later or independent landslides."""

from typing import Any

from engine.figures.content import Plot, Table
from engine.project import Item, Project, Recipe
from engine.steps.test import wording
from engine.steps.test.settings import TestSettings, held_out, inputs
from engine.text import msg
from engine.workflow.step import Run, Step


def _run(run: Run[TestSettings]) -> None:
    from engine.steps.test.run import score  # loads numba and geopandas

    score(run)


def _present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.steps.test.content import content  # loads matplotlib

    return content(project, item)


def _subject(recipe: Recipe) -> dict[str, Any]:
    """Everything, so that no second try can erase a test that failed."""
    return recipe.settings | {"seed": recipe.seed}


STEP = Step(
    "test",
    msg("Test on other landslides"),
    msg(
        "Scores the map on landslides that happened later or were mapped by someone else. This is the "
        "strictest check. You can also split one inventory by date."
    ),
    "test",
    TestSettings,
    inputs,
    _run,
    _present,
    wording.method,
    describe=wording.describe,
    subject=_subject,
    holds_out=held_out,
)
