"""What a step is, and what it is handed when it runs."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from engine.figures.content import Plot, Table
from engine.grid import Grid
from engine.progress import Progress
from engine.project import Change, Draft, Item, Need, Project, Recipe
from engine.text import Words
from engine.workflow.description import Description
from engine.workflow.settings import Settings

S = TypeVar("S", bound=Settings)


class Push(NamedTuple):
    factor: str
    value: str
    amount: float
    terrain: str | None = None
    """The factor's name in the terrain's catalogue, if it comes from the DEM."""


class Reasons(NamedTuple):
    usual: float
    """A map's mean value."""
    pushes: tuple[Push, ...]
    """The strongest first. They add up to a cell's value less the usual one."""


Drivers = Callable[[float, float], Reasons]


@dataclass(frozen=True)
class Run(Generic[S]):
    project: Project
    settings: S
    recipe: Recipe
    progress: Progress
    change: Change

    @property
    def grid(self) -> Grid:
        return self.project.grid

    @property
    def seed(self) -> int:
        return self.recipe.seed

    def items(self, key: str) -> list[Item]:
        """What answered the need `key`; nothing where the step did not ask under these settings."""
        link = self.recipe.inputs.get(key)
        return [self.project[name] for name in link.found] if link else []

    def item(self, key: str) -> Item:
        return self.items(key)[0]

    def optional(self, key: str) -> Item | None:
        return next(iter(self.items(key)), None)

    def path(self, key: str, file: str | None = None) -> Path:
        return self.project.path(self.item(key), file)

    def result(self, kind: str, output: str | None = None) -> Draft:
        """Begin the step's result or, with `output`, one of its several results, named after that."""
        name = self.recipe.name
        if output:
            earlier = [item for item in made_by(self.project, self.recipe) if item.output == output]
            name = earlier[0].name if earlier else self.project.free_name(output)
        return self.change.draft(name, kind, recipe=self.recipe, output=output)

    def resume_folder(self) -> Path:
        """A folder that outlasts a stop, for this very recipe. It is deleted once the step finishes."""
        folder = self.project.resume_folder(self.recipe.identity)
        folder.mkdir(parents=True, exist_ok=True)
        return folder


@dataclass(frozen=True)
class SettingsFile(Generic[S]):
    """A step's settings as a file to share. A recipe stores what the file held, never its path."""

    key: str
    """Names the option that reads it, and the content that is exported."""
    title: Words
    help: Words
    suffix: str
    read: Callable[[Path], dict[str, Any]]
    text: Callable[[S], str]


@dataclass(frozen=True)
class Step(Generic[S]):
    name: str
    title: Words
    about: Words
    """A sentence or two on what it does and why."""
    result: str
    """The default name of its result."""
    settings: type[S]
    inputs: Callable[[Project, S], dict[str, Need]]
    """Where a need for one item shares its key with an unset setting, the setting takes the name of the item found.

    An empty list takes those found for `KEY 1`, `KEY 2` and so on.
    """
    run: Callable[[Run[S]], None]
    present: Callable[[Project, Item], list[Table | Plot]] = lambda project, item: []
    """The tables and plots of a finished result, from its own files."""
    method: Callable[[Project, Item], str] = lambda project, item: ""
    """How a result was made, in sentences for the report, from the settings it records."""
    references: tuple[str, ...] = ()
    describe: Callable[[Project, Item], Description] | None = None
    """A result in words, from its record. Without this, its kind words it."""
    explain: Callable[[Project, Item, Progress], Drivers] | None = None
    """For a map: what raises and lowers its value at a place."""
    subject: Callable[[Recipe], dict[str, Any]] | None = None
    """The settings that say what a result is about. A run about something else keeps the result that it displaces."""
    holds_out: Callable[[Project, S], str | None] | None = None
    """The inventory that these settings test on, and that models must from then on leave alone."""
    result_name: Callable[[Project, S], str] | None = None
    """The default name, where that depends on the settings. `result` then only shows its pattern."""
    settings_file: SettingsFile[S] | None = None


def made_by(project: Project, recipe: Recipe) -> list[Item]:
    """The items that an earlier run of the same step, under the same name, left in the project."""
    key = recipe.step, recipe.name
    return [item for item in project.items if item.recipe and (item.recipe.step, item.recipe.name) == key]
