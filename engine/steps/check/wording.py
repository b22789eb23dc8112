"""A check, and each of its doubts, in words."""

from dataclasses import dataclass, replace
from typing import Any

from engine.inventory.doubt_types import Doubt, Evidence
from engine.project import Item, Project
from engine.steps.check.settings import CheckSettings
from engine.text import Message, msg, number, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds.reviews import DOUBTS, DoubtsRecord

_DELETE, _DELETED = msg("Delete"), msg("Landslide {id}: deleted.")


@dataclass(frozen=True)
class DoubtWords:
    label: Message
    why: Message
    fix: Message = _DELETE
    done: Message = _DELETED
    """Takes the landslide's `id`."""


DOUBT_WORDS = {
    Doubt.INVALID: DoubtWords(
        msg("Invalid shape"),
        msg("An outline that crosses itself has no clear inside."),
        msg("Repair"),
        msg("Landslide {id}: repaired."),
    ),
    Doubt.DUPLICATE: DoubtWords(
        msg("Duplicate"),
        msg("A landslide recorded twice counts twice."),
        msg("Merge the two"),
        msg("Landslide {id}: merged."),
    ),
    Doubt.OVERLAP: DoubtWords(
        msg("Overlap"),
        msg("Ground under two outlines counts twice."),
        msg("Trim the larger"),
        msg("Landslide {id}: its neighbour was trimmed."),
    ),
    Doubt.RIDGE: DoubtWords(
        msg("Crosses a ridge"),
        msg("It is probably several landslides."),
        msg("Split at the ridge"),
        msg("Landslide {id}: split."),
    ),
    Doubt.SLIVER: DoubtWords(msg("Sliver"), msg("It is probably left over from drawing or cutting.")),
    Doubt.FLAT: DoubtWords(msg("On flat ground"), msg("It is misplaced, only a deposit, or no landslide.")),
    Doubt.OUTSIDE: DoubtWords(msg("Outside the DEM"), msg("Models cannot use ground without heights.")),
}
_FINDINGS = {
    Evidence.NO_SHAPE: msg("No shape."),
    Evidence.SELF_INTERSECTION: msg("Self-intersection."),
    Evidence.TOO_FEW_CORNERS: msg("It has too few corners."),
    Evidence.BAD_RINGS: msg("Its parts or holes do not fit together."),
    Evidence.REPAIRED: msg("Repaired when it was imported; see that it looks right."),
    Evidence.SHARED: msg("{amount:.0%} of it is also landslide {other}."),
    Evidence.NEAR: msg("A point {amount:.0f} m from landslide {other}."),
    Evidence.DIVERGENCE: msg("Two parts face away from each other by {amount:.0f}°."),
    Evidence.WIDTH: msg("It is {amount:.2g} m wide on average."),
    Evidence.STEEPEST: msg("It is nowhere steeper than {amount:.1f}°."),
    Evidence.OFF_DEM: msg("{amount:.0%} of it has no heights."),
}


def finding_text(doubt: Any) -> str:
    """For a row of the doubts' file. Releases up to 1.1 stored a sentence, which is shown as it is."""
    if doubt.finding not in _FINDINGS:
        return doubt.finding
    return str(replace(_FINDINGS[doubt.finding], values={"amount": doubt.amount, "other": doubt.other_id}))


def mended_text(kind: Doubt, id_: int) -> str:
    return str(replace(DOUBT_WORDS[kind].done, values={"id": id_}))


def describe(project: Project, item: Item) -> Description:
    record = DOUBTS.read(item)
    numbers = [(str(DOUBT_WORDS[kind].label), number(count)) for kind, count in record.kinds.items()]
    if record.dismissed:
        numbers.append((tr("Looked at and kept"), number(record.dismissed)))
    if not record.landslides:
        return Description(_all_clear(record), numbers=numbers)
    commonest = DOUBT_WORDS[max(record.kinds, key=record.kinds.__getitem__)]
    details = [tr("The commonest doubt is '{doubt}'.", doubt=commonest.label), str(commonest.why)]
    return Description(_doubted(record), details, numbers=numbers)


def _all_clear(record: DoubtsRecord) -> str:
    if not record.checked:
        return tr("Nothing looks wrong in '{inventory}'.", inventory=record.inventory)
    return trn(
        "Nothing looks wrong with the {count:,} landslide of '{inventory}'.",
        "Nothing looks wrong among the {count:,} landslides of '{inventory}'.",
        record.checked,
        inventory=record.inventory,
    )


def _doubted(record: DoubtsRecord) -> str:
    if record.checked in (None, record.landslides):
        return trn(
            "{count:,} landslide of '{inventory}' deserves a second look.",
            "{count:,} landslides of '{inventory}' deserve a second look.",
            record.landslides,
            inventory=record.inventory,
        )
    return trn(
        "{count:,} of the {checked:,} landslides of '{inventory}' deserves a second look.",
        "{count:,} of the {checked:,} landslides of '{inventory}' deserve a second look.",
        record.landslides,
        checked=record.checked,
        inventory=record.inventory,
    )


def method(project: Project, item: Item) -> str:
    assert item.recipe
    used = CheckSettings.parse(item.recipe.settings)
    return tr(
        "The inventory was searched for invalid shapes, duplicates (outlines with {duplicate:.0%} of "
        "their ground in common, and points within {distance:g} m), overlaps of "
        "{overlap:.0%} or more, outlines under {width:g} m wide, landslides nowhere steeper "
        "than {slope:g}° or mostly outside the DEM, and outlines whose parts drain away from each other.",
        duplicate=used.duplicate_share / 100,
        distance=used.point_distance,
        overlap=used.overlap_share / 100,
        width=used.sliver_width,
        slope=used.flat_slope,
    )
