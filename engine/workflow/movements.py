"""The kind of movement of each landslide, from what a person has stated."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from engine.inventory import ID
from engine.inventory.movements import NO_KIND
from engine.project import Item, Need, Project
from engine.workflow.kinds import STATED_KINDS
from engine.workflow.kinds.landslides import id_offsets
from engine.workflow.kinds.movements import StatedKinds

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd


def statement_about(project: Project, inventory: str) -> Item | None:
    return next(iter(_need(inventory).find(project.items)), None)


def movement_needs(project: Project, inventories: Iterable[str]) -> dict[str, Need]:
    names = (name for inventory in inventories for name, _ in _origins(project, inventory))
    return {f"movements {name}": _need(name) for name in names}


def is_stated(project: Project, inventory: str) -> bool:
    return any(statement_about(project, name) for name, _ in _origins(project, inventory))


def read_movements(project: Project, inventory: str) -> pd.Series:
    """By landslide id: a `Movement`, or `NO_KIND`."""
    import numpy as np
    import pandas as pd

    from engine.io.vector import read_fields

    stated = is_stated(project, inventory)
    table = read_fields(project.path(project[inventory]), None if stated else [ID])
    kinds = np.full(len(table), NO_KIND, "U5")
    for name, first in _origins(project, inventory) if stated else ():
        item, own = statement_about(project, name), table[ID].to_numpy() >= first
        kinds[own] = kinds_by(STATED_KINDS.read(item), table[own]) if item else NO_KIND
    return pd.Series(kinds, table[ID].to_numpy(np.int64), object)


def movements_of(project: Project, inventories: Sequence[str], ids: np.ndarray) -> np.ndarray:
    """For the ids that `read_landslides` gave the landslides of these inventories."""
    import numpy as np

    from engine.modelling.study_area import ID_BLOCK

    kinds = np.full(len(ids), NO_KIND, "U5")
    for number, name in enumerate(inventories):
        if is_stated(project, name):
            own = ids // ID_BLOCK == number
            kinds[own] = read_movements(project, name).reindex(ids[own] % ID_BLOCK, fill_value=NO_KIND)
    return kinds


def kinds_by(stated: StatedKinds, table: pd.DataFrame) -> np.ndarray:
    import numpy as np

    from engine.inventory.roles import tidy_labels

    # Combining inventories may change the case of a field's name.
    field = next((name for name in table if name.casefold() == (stated.field or "").casefold()), None)
    if field is None:
        return np.full(len(table), stated.whole or NO_KIND, "U5")
    labels = tidy_labels(table[field])
    kinds = {label: stated.kind_of(label) or NO_KIND for label in labels.dropna().unique()}
    return np.array([kinds.get(label, NO_KIND) for label in labels.fillna("")], "U5")


def _need(inventory: str) -> Need:
    return Need(kinds=(STATED_KINDS.name,), count="optional", about=inventory)


def _origins(project: Project, inventory: str, passed: tuple[str, ...] = ()) -> list[tuple[str, int]]:
    """An inventory and, until it has a statement, those that it was copied or combined from.

    Each comes with the id from which it speaks. A later one overrules an earlier one.
    """
    found, made = [(inventory, 0)], project.get(inventory)
    if made and inventory not in passed and not statement_about(project, inventory):
        for name, offset in sorted(id_offsets(made).items(), key=lambda entry: entry[1]):
            found += [(old, offset + first) for old, first in _origins(project, name, (*passed, inventory))]
    return found
