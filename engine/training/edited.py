"""A factor that a person has edited stands in for its original."""

from collections.abc import Iterable, Sequence

from engine.project import Item, Need, Project
from engine.terrain.catalogue import FACTORS
from engine.workflow.kinds import CATEGORY, FACTOR

FACTOR_KINDS = FACTOR.name, CATEGORY.name


def factor_need(project: Project, name: str) -> Need:
    if name in FACTORS and not project.get(name):
        return Need(kinds=(FACTOR.name,), output=name, made_by="terrain")
    return Need(kinds=FACTOR_KINDS, name=name)


def edit_need(name: str) -> Need:
    return Need(kinds=(CATEGORY.name,), count="optional", settings={"factor": name})


def edit_of(project: Project, name: str) -> Item | None:
    return next(iter(edit_need(name).find(project.items)), None)


def originals(project: Project) -> list[Item]:
    """The factors that are no edits: first those that a person added, then the terrain's."""
    found = [item for item in project.of_kind(*FACTOR_KINDS) if not item.supersedes]
    return sorted(found, key=lambda item: item.recipe is not None)


def as_edited(items: Sequence[Item], edits: Iterable[Item]) -> list[Item]:
    """Each edit in the place of its original, and none twice."""
    heirs = {name: edit for edit in edits for name in edit.supersedes}
    return list({heir.name: heir for item in items for heir in [heirs.get(item.name, item)]}.values())


def title_of(item: Item) -> str:
    return str(FACTORS[item.output].label) if item.output in FACTORS else item.name


def title_for(project: Project, name: str) -> str:
    """Also for a terrain factor that has not been made yet."""
    if item := project.get(name):
        return title_of(item)
    return str(FACTORS[name].label) if name in FACTORS else name
