"""The doubts that a user has looked at and found groundless, kept as an item that no rerun replaces."""

from collections.abc import Collection

from engine.editing.own_items import first_found, replacing, withdraw
from engine.project import Project
from engine.workflow.kinds.reviews import DISMISSED, DismissalsRecord, dismissals_of


def dismissed(project: Project, inventory: str) -> set[str]:
    return {
        mark for item in dismissals_of(inventory).find(project.items) for mark in DISMISSED.read(item).marks
    }


def set_dismissed(project: Project, inventory: str, marks: Collection[str]) -> None:
    """Keep these doubts out of every later check, for as long as their landslides keep their shapes."""
    earlier = first_found(project, dismissals_of(inventory))
    if not marks:
        withdraw(project, earlier)
        return
    with replacing(project, earlier, "kept doubts", DISMISSED.name, inventory) as draft:
        draft.record = record = DismissalsRecord(marks=tuple(sorted(marks)))
        # An item's identity comes from its files.
        draft.path("marks.txt").write_text("\n".join(record.marks), encoding="utf-8")
