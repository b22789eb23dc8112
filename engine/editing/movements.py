"""Propose an inventory's kinds of movement, and keep what a person states in an item that no rerun replaces."""

from collections.abc import Collection, Mapping

import pandas as pd

from engine.editing.own_items import replacing, withdraw
from engine.errors import InputError
from engine.inventory import ID
from engine.inventory.movements import Movement, value_key
from engine.inventory.roles import MOST_TYPES, tidy_labels
from engine.project import Project
from engine.text import quoted, tr
from engine.workflow.field_roles import field_roles
from engine.workflow.kinds import STATED_KINDS
from engine.workflow.kinds.movements import StatedKinds
from engine.workflow.movements import statement_about


def type_values(table: pd.DataFrame, field: str) -> dict[str, int]:
    """How many landslides have each value, the commonest first."""
    return {str(value): int(count) for value, count in tidy_labels(table[field]).value_counts().items()}


def possible_fields(table: pd.DataFrame) -> dict[str, dict[str, int]]:
    """The fields that may contain types, each with its `type_values`."""
    fields = (name for name in table if name != ID and table[name].nunique() <= 10 * MOST_TYPES)
    return {name: values for name in fields if 0 < len(values := type_values(table, name)) <= MOST_TYPES}


def current_or_proposed(project: Project, inventory: str, table: pd.DataFrame) -> StatedKinds:
    if item := statement_about(project, inventory):
        return STATED_KINDS.read(item)
    types, possible = field_roles(project, [project[inventory]], table).types, possible_fields(table)
    return StatedKinds(field=next((field for field in types if field in possible), None))


def by_field(
    fields: Mapping[str, Collection[str]],
    field: str,
    given: Mapping[str, Movement | None],
    earlier: StatedKinds,
) -> StatedKinds:
    """`field` is one of the `possible_fields`. A value not `given` keeps its `earlier` kind, or goes by its words."""
    if field not in fields:
        raise InputError(
            tr("The inventory has no field {field} that contains types.", field=field),
            tr("Choose one of: {names}.", names=", ".join(fields))
            if fields
            else tr("Choose one kind of movement for the whole inventory."),
            field="field",
        )
    values = list(fields[field])
    start = earlier if earlier.field == field else StatedKinds()
    kinds = {value_key(value): start.kind_of(value) for value in values}
    for value, kind in given.items():
        if value_key(value) not in kinds:
            raise InputError(
                tr("No landslide has '{value}' in the field {field}.", value=value, field=field),
                tr("Its values are {values}.", values=quoted(values, 12)),
            )
        kinds[value_key(value)] = kind
    return StatedKinds(field=field, values=kinds)


def state_kinds(project: Project, inventory: str, stated: StatedKinds | None) -> None:
    """None takes the statement back."""
    earlier = statement_about(project, inventory)
    if stated == (STATED_KINDS.read(earlier) if earlier else None):
        return
    if stated is None:
        withdraw(project, earlier)
        return
    with replacing(project, earlier, "kinds of movement", STATED_KINDS.name, inventory) as draft:
        draft.record = stated
        # An item's identity comes from its files.
        draft.path("kinds.json").write_text(stated.model_dump_json(), encoding="utf-8")
