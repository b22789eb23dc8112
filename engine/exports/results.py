"""Which of a project's results belong together, and whether they are current."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.errors import InputError
from engine.maps.scope import mapped_inventories
from engine.project import Item, Project
from engine.project.staleness import inputs_behind
from engine.text import sentences, tr, trn
from engine.workflow.kinds import MAP, PARTS, REACH, ZONING
from engine.workflow.registry import step_order


class OutOfDateError(InputError):
    """What was to be exported no longer follows from its inputs."""

    def __init__(self, reasons: dict[str, str]) -> None:
        self.names = tuple(reasons)
        first, others = self.names[0], len(reasons) - 1
        more = (
            trn(
                "{count} other result is also out of date.",
                "{count} other results are also out of date.",
                others,
            )
            if others
            else None
        )
        super().__init__(
            sentences(tr("'{name}' is out of date.", name=first), reasons[first], more),
            tr("Update it first, with 'scarpline update'."),
        )


def require_current(project: Project, items: Iterable[Item]) -> None:
    stale = project.stale()
    if reasons := {item.name: stale[item.name] for item in items if item.name in stale}:
        raise OutOfDateError(reasons)


def main_map(project: Project) -> Item:
    latest = [found[-1] for kind in (MAP, REACH, PARTS) if (found := kind.items(project))]
    return next(iter(latest + mapped_inventories(project)), project["dem"])


def main_subject(project: Project) -> Item:
    """What the sheet, the atlas and the files for phones show, unless told otherwise."""
    return next(reversed(ZONING.items(project)), None) or main_map(project)


def chosen_subject(project: Project, name: str | None) -> Item:
    return project[name] if name else main_subject(project)


def ancestors(project: Project, item: Item) -> list[Item]:
    """What an item was made from, nearest first."""
    return [found for name in inputs_behind(project.items, item.name) if (found := project.get(name))]


def with_ancestors(project: Project, items: Iterable[Item]) -> list[Item]:
    """In the project's order."""
    names = {name for item in items for name in (item.name, *inputs_behind(project.items, item.name))}
    return [item for item in project.items if item.name in names]


def as_saved(project: Project) -> Project:
    """For the report alone: results of an earlier release pass as current, where it has no newer ones to tell."""
    main, old = main_map(project), project.stale_only_by_method()
    is_old = main.name in old if main.recipe else bool(old)
    return project.view(ignore_method_changes=is_old)


def of_earlier_method(project: Project) -> set[str]:
    """The results that pass as current only in the view that `as_saved` gives."""
    return set(project.stale_only_by_method()) - project.stale().keys()


@dataclass(frozen=True)
class Reported:
    """What the report and the hand-over folder are about."""

    main: Item
    inventories: list[Item]
    """The mapped ones."""
    results: list[Item]
    """Every current result, in the order of the steps."""
    used: list[Item]
    """The results, and everything that they rest on."""
    left_out: list[Item]
    """Results that are out of date, and that the main map does not rest on."""


def reported(project: Project) -> Reported:
    main, inventories, stale = main_subject(project), mapped_inventories(project), project.stale()
    results = [
        item for step in step_order() for item in project.items if item.recipe and item.recipe.step == step
    ]
    core = [main, project["dem"], *inventories]
    if any(item.name in stale for item in core):
        # All are named, so that one update brings the whole report back.
        require_current(project, with_ancestors(project, core + results))
    current = [item for item in results if item.name not in stale]
    left_out = [item for item in results if item.name in stale and not item.output]
    return Reported(main, inventories, current, with_ancestors(project, core + current), left_out)
