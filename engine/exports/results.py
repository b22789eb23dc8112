"""Which of a project's results belong together, and whether they are current."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.errors import InputError
from engine.maps.standing import warnings_of
from engine.project import Item, Need, Project
from engine.project.staleness import inputs_behind
from engine.workflow.registry import STEP_NAMES


class OutOfDateError(InputError):
    """What was to be exported no longer follows from its inputs."""

    def __init__(self, reasons: dict[str, str]) -> None:
        self.names = tuple(reasons)
        first, others = self.names[0], len(reasons) - 1
        more = {0: "", 1: " So is one other result."}.get(others, f" So are {others} other results.")
        super().__init__(
            f"'{first}' is out of date. {reasons[first]}{more}",
            "Bring it up to date first, with 'scarpline update'.",
        )


def require_current(project: Project, items: Iterable[Item]) -> None:
    stale = project.stale()
    if reasons := {item.name: stale[item.name] for item in items if item.name in stale}:
        raise OutOfDateError(reasons)


def latest(project: Project, *kinds: str) -> Item | None:
    """Of the first of `kinds` that the project has."""
    return next((found[-1] for kind in kinds if (found := project.of_kind(kind))), None)


def main_map(project: Project) -> Item:
    return latest(project, "map", "reach", "parts") or _default_inventory(project) or project["dem"]


def ancestors(project: Project, item: Item) -> list[Item]:
    """What an item was made from, nearest first."""
    return [found for name in inputs_behind(project.items, item.name) if (found := project.get(name))]


def inventory_behind(project: Project, item: Item) -> Item | None:
    """The landslides that an item was made from, or else those that a step would take."""
    candidates = (item, *ancestors(project, item))
    return next((other for other in candidates if other.kind == "inventory"), _default_inventory(project))


def _default_inventory(project: Project) -> Item | None:
    return next(iter(Need(kinds=("inventory",)).find(project.items)), None)


def failed_test(project: Project, item: Item) -> str:
    return distrust(project, item)


def distrust(project: Project, item: Item) -> str:
    """A warning for whatever rests on a map that failed its validation or a test."""
    return " ".join(warnings_of(project, item))


@dataclass(frozen=True)
class Reported:
    """What the report and the hand-over folder are about."""

    main: Item
    inventory: Item | None
    results: list[Item]
    used: list[Item]
    """The results, and everything that they rest on."""
    left_out: list[Item]
    """Results that are out of date, and that the main map does not rest on."""


def reported(project: Project) -> Reported:
    main, stale = main_map(project), project.stale()
    inventory, results = inventory_behind(project, main), _one_of_each_step(project, main)

    def used_by(items: list[Item]) -> list[Item]:
        tops = [main, project["dem"], *filter(None, [inventory]), *items]
        names = {other.name for item in tops for other in (item, *ancestors(project, item))}
        return [item for item in project.items if item.name in names]

    if any(item.name in stale for item in used_by([])):
        # All are named, so that one update brings the whole report back.
        require_current(project, used_by(results))
    current = [item for item in results if item.name not in stale]
    left_out = [item for item in results if item.name in stale and not item.output]
    return Reported(main, inventory, current, used_by(current), left_out)


def _one_of_each_step(project: Project, main: Item) -> list[Item]:
    """One result of each step, in the order of the steps: the one behind the main map, or else the latest.

    Every test of that map is kept, since each may use another inventory. The scores of other models are not.
    """
    behind = [main, *ancestors(project, main)]
    found: list[Item] = []
    for step in STEP_NAMES:
        made = [item for item in project.items if item.recipe and item.recipe.step == step]
        if step in ("train", "test") and main.kind == "map":
            made = [item for item in made if _models_of(project, item) <= _models_of(project, main)]
        chosen = [item for item in behind if item in made][:1] or made[-1:]
        if step == "test":
            chosen = [item for item in made if main in ancestors(project, item)] or chosen
        found += chosen
    return found


def _models_of(project: Project, item: Item) -> set[str]:
    return {other.name for other in (item, *ancestors(project, item)) if other.kind == "model"}
