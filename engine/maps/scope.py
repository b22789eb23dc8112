"""Which landslides a map was learned from, and whether they are only some of those that were mapped."""

from dataclasses import dataclass

from engine.maps.standing import maps_behind
from engine.project import Item, Project
from engine.project.inventories import inventories_for
from engine.workflow.kinds import INVENTORY, MAP
from engine.workflow.kinds.landslides import Derivation
from engine.workflow.kinds.models import learned_from


@dataclass(frozen=True)
class Scope:
    filters: dict[str, tuple[str, ...]]
    """Each inventory that was used, with the row filters that left some of its landslides out."""
    unused: tuple[str, ...] = ()
    """The inventories that were neither used nor held out for a test."""

    @property
    def is_partial(self) -> bool:
        return bool(self.unused) or any(self.filters.values())


def mapped_inventories(project: Project) -> list[Item]:
    return inventories_for("mapped", INVENTORY.items(project))


def learned_inventories(project: Project, item: Item) -> list[Item]:
    """None for a map that no model of this project made."""
    record = MAP.read(item)
    model = project.get(record.model) if record.model else None
    # Maps of releases up to 1.1.0 name only their model.
    names = record.inventories or learned_from(model.recipe if model else None)
    return [found for name in names if (found := project.get(name))]


def lineage(project: Project, inventory: Item) -> list[Item]:
    """An inventory, and those that it was combined, filtered or copied from."""
    found = [inventory]
    for heir in found:
        for name in (*heir.supersedes, *heir.read(Derivation).inventories):
            if (older := project.get(name)) and INVENTORY.holds(older) and older not in found:
                found.append(older)
    return found


def originals(project: Project, inventories: list[Item]) -> set[str]:
    return {
        older.name
        for item in inventories
        for older in lineage(project, item)
        if len(lineage(project, older)) == 1
    }


def scope_of(project: Project, item: Item) -> Scope:
    """Of an inventory, a map, or a result that rests on a map."""
    if INVENTORY.holds(item):
        return Scope({item.name: _filters(project, item)})
    used = [found for behind in maps_behind(project, item) for found in learned_inventories(project, behind)]
    wanted = inventories_for("learned", INVENTORY.items(project)) if used else []
    covered = originals(project, used)
    return Scope(
        {found.name: _filters(project, found) for found in used},
        tuple(other.name for other in wanted if not originals(project, [other]) <= covered),
    )


def _filters(project: Project, inventory: Item) -> tuple[str, ...]:
    def own(item: Item) -> str | None:
        record = item.read(Derivation)
        if item.recipe and record.inventories and record.filtered_out != 0:
            return item.recipe.settings.get("where")
        return record.row_filter

    return tuple(dict.fromkeys(filter(None, map(own, lineage(project, inventory)))))
