"""Which fields of an inventory hold its event dates and its types. Every step asks here."""

from collections.abc import Iterator, Sequence

import pandas as pd

from engine.inventory.date_orders import Order
from engine.inventory.fields import DATE
from engine.inventory.roles import FieldRoles, guessed_roles
from engine.project import Item, Project
from engine.workflow.kinds.landslides import Derivation
from engine.workflow.kinds.shapes import CleaningRecord, ColumnRecord


def field_roles(project: Project, inventories: Sequence[Item], table: pd.DataFrame) -> FieldRoles:
    """As each import recorded them. What none has settled is guessed, as for a project of an earlier release."""
    records = [record for item in inventories for record in _records(project, item)]
    # Combining inventories may change the case of a field's name.
    spellings = {str(name).casefold(): name for name in table.columns}
    dates, types = dict[str, Order | None](), list[str]()
    for record in records:
        own = {heading.casefold() for heading in record.headings}
        others = {heading.casefold() for other in records for heading in other.headings} - own
        unsettled = table[[name for key, name in spellings.items() if key not in others]]
        dated, typed = (
            field and spellings.get(field.casefold()) for field in (record.date_field, record.type_field)
        )
        guessed = guessed_roles(unsettled) if None in (dated, typed) else FieldRoles()
        # The form of the drawing tools adds fields of its own.
        drawn = {key: name for key, name in spellings.items() if key not in own | others}
        for name in filter(None, guessed.dates if dated is None else (drawn.get(DATE), dated)):
            # Where inventories share a field but not its order, a step must ask.
            dates[name] = (
                record.date_order if dates.get(name, record.date_order) == record.date_order else None
            )
        types += guessed.types if typed is None else [drawn.get("movement", ""), typed]
    return FieldRoles(dates, tuple(dict.fromkeys(filter(None, types))))


def _records(project: Project, item: Item, passed: tuple[str, ...] = ()) -> Iterator[ColumnRecord]:
    """Its own, or those of the inventories that it was combined or copied from."""
    if not item.recipe and (own := item.read(CleaningRecord).columns):
        yield own
        return
    names = [name for name in item.read(Derivation).inventories or item.supersedes if name not in passed]
    origins = [origin for name in names if (origin := project.get(name))]
    for origin in origins:
        yield from _records(project, origin, (*passed, item.name))
    if not origins:
        yield ColumnRecord()
