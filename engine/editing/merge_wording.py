"""Two compared copies in words, for the window and the command line alike."""

from collections.abc import Sequence
from typing import Any

import shapely

from engine.inventory.copies import CopiesCompared, Difference
from engine.inventory.history import SHAPE, EditEntry, parts
from engine.text import day, quoted, sentences, tr, trn


def summary(comparison: CopiesCompared) -> str:
    changes, conflicts = comparison.changes, len(comparison.conflicts)
    if not changes and not conflicts:
        return tr("Their copy has nothing new.")
    added, deleted = sum(not each.mine for each in changes), sum(not each.theirs for each in changes)
    return sentences(
        tr(
            "From their copy: {added:,} added, {changed:,} changed, {deleted:,} deleted.",
            added=added,
            changed=len(changes) - added - deleted,
            deleted=deleted,
        ),
        trn("{count:,} conflict.", "{count:,} conflicts.", conflicts) if conflicts else tr("No conflicts."),
        trn(
            "Your edits of {count:,} other landslide are kept.",
            "Your edits of {count:,} other landslides are kept.",
            comparison.kept,
        )
        if comparison.kept
        else None,
    )


def not_merged(names: Sequence[str]) -> str:
    if not names:
        return ""
    return tr("Their project differs from yours in {names}. That is not merged.", names=quoted(names))


def what_happened(each: Difference) -> str:
    if not each.disputed:
        if not each.mine:
            is_same = each.id == each.their_id
            return tr("They added it") if is_same else tr("They added it, as {id}", id=each.their_id)
        return tr("They changed it") if each.theirs else tr("They deleted it")
    if not each.mine:
        return tr("You deleted it") if _has_deleted(each.my_edits) else tr("Only their copy has it")
    if not each.theirs:
        return tr("They deleted it") if _has_deleted(each.their_edits) else tr("Only your copy has it")
    return tr("You both changed it") if each.my_edits and each.their_edits else tr("The copies differ")


def signature(entry: EditEntry) -> str:
    time = entry.time.astimezone()
    return tr(
        "{author}, {day} {time}", author=entry.author or "?", day=day(time.date()), time=f"{time:%H:%M}"
    )


def side_by_side(each: Difference) -> list[tuple[str, str, str, bool]]:
    """For each part that differs: its name, mine, theirs, and whether it is in dispute."""
    mine, theirs = parts(each.mine), parts(each.theirs)
    names = {name.casefold(): name for side in (each.theirs, each.mine) if side for name in side.values}
    rows = [
        (names.get(part, tr("Shape")), _value(part, mine), _value(part, theirs), part in each.disputed)
        for part in sorted(each.steps, key=lambda part: part != SHAPE)
    ]
    return [*rows, (tr("Last edit"), _last_edit(each.my_edits), _last_edit(each.their_edits), False)]


def _has_deleted(entries: Sequence[EditEntry]) -> bool:
    return any(SHAPE in entry.steps and not entry.steps[SHAPE][1] for entry in entries)


def _last_edit(entries: Sequence[EditEntry]) -> str:
    return signature(entries[-1]) if entries else tr("none recorded")


def _value(part: str, values: dict[str, Any]) -> str:
    if part != SHAPE:
        return str(values.get(part, ""))
    if (shape := values.get(SHAPE)) is None:
        return tr("no landslide")
    if shape.is_empty:
        return tr("no shape")
    x, y = shapely.get_coordinates(shape.centroid)[0]
    if shape.area:
        return tr("{area:,.0f} m² at {x:.0f}, {y:.0f}", area=shape.area, x=x, y=y)
    return tr("a point at {x:.0f}, {y:.0f}", x=x, y=y)
