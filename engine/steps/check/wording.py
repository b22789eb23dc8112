"""A check, and each of its doubts, in words."""

from dataclasses import dataclass
from typing import Any

from engine.inventory.doubt_types import Doubt, Evidence
from engine.project import Item, Project
from engine.steps.check.settings import CheckSettings
from engine.text import Message, msg, number, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds.reviews import DOUBTS, DoubtsRecord


@dataclass(frozen=True)
class DoubtWords:
    label: Message
    why: Message
    fix: Message


DOUBT_WORDS = {
    Doubt.INVALID: DoubtWords(
        msg("Invalid shape"), msg("An outline that crosses itself has no clear inside."), msg("Repair")
    ),
    Doubt.DUPLICATE: DoubtWords(
        msg("Duplicate"), msg("A landslide recorded twice counts twice."), msg("Merge the two")
    ),
    Doubt.OVERLAP: DoubtWords(
        msg("Overlap"), msg("The area inside both outlines counts twice."), msg("Trim the larger")
    ),
    Doubt.RIDGE: DoubtWords(
        msg("Crosses a ridge"), msg("It is probably several landslides."), msg("Split at the ridge")
    ),
    Doubt.SLIVER: DoubtWords(
        msg("Sliver"), msg("It was probably made by accident during drawing or cutting."), msg("Delete")
    ),
    Doubt.FLAT: DoubtWords(
        msg("On flat ground"),
        msg("It is in the wrong place, only a deposit, or not a landslide."),
        msg("Delete"),
    ),
    Doubt.OUTSIDE: DoubtWords(
        msg("Outside the DEM"), msg("Models cannot use places where the DEM has no heights."), msg("Delete")
    ),
}


def finding_text(doubt: Any) -> str:
    """For a row of the doubts' file."""
    match doubt.finding:
        case Evidence.NO_SHAPE:
            return tr("No shape.")
        case Evidence.SELF_INTERSECTION:
            return tr("Self-intersection.")
        case Evidence.TOO_FEW_CORNERS:
            return tr("It has too few corners.")
        case Evidence.BAD_RINGS:
            return tr("Its parts or holes do not fit together.")
        case Evidence.REPAIRED:
            return tr("Repaired when it was imported. Check its shape.")
        case Evidence.SHARED:
            return tr("{share:.0%} of it is also landslide {id}.", share=doubt.amount, id=doubt.other_id)
        case Evidence.NEAR:
            return tr("A point {metres:.0f} m from landslide {id}.", metres=doubt.amount, id=doubt.other_id)
        case Evidence.DIVERGENCE:
            return tr("Two parts face away from each other by {angle:.0f}°.", angle=doubt.amount)
        case Evidence.WIDTH:
            return tr("It is {width:.2g} m wide on average.", width=doubt.amount)
        case Evidence.STEEPEST:
            return tr("It is nowhere steeper than {slope:.1f}°.", slope=doubt.amount)
        case Evidence.OFF_DEM:
            return tr("{share:.0%} of it has no heights.", share=doubt.amount)
    return doubt.finding  # Releases up to 1.1 stored a sentence.


def mended_text(kind: Doubt, id_: int) -> str:
    return {
        Doubt.INVALID: tr("Landslide {id}: repaired.", id=id_),
        Doubt.DUPLICATE: tr("Landslide {id}: merged.", id=id_),
        Doubt.OVERLAP: tr("Landslide {id}: its neighbour was trimmed.", id=id_),
        Doubt.RIDGE: tr("Landslide {id}: split.", id=id_),
    }.get(kind, tr("Landslide {id}: deleted.", id=id_))


def describe(project: Project, item: Item) -> Description:
    record = DOUBTS.read(item)
    numbers = [(str(DOUBT_WORDS[kind].label), number(count)) for kind, count in record.kinds.items()]
    if record.dismissed:
        numbers.append((tr("Checked and kept"), number(record.dismissed)))
    if not record.landslides:
        return Description(_all_clear(record), numbers=numbers)
    commonest = DOUBT_WORDS[max(record.kinds, key=record.kinds.__getitem__)]
    details = [tr("The most common doubt is '{doubt}'.", doubt=commonest.label), str(commonest.why)]
    return Description(_doubted(record), details, numbers=numbers)


def _all_clear(record: DoubtsRecord) -> str:
    if not record.checked:
        return tr("No problem was found in '{inventory}'.", inventory=record.inventory)
    return trn(
        "No problem was found with the {count:,} landslide of '{inventory}'.",
        "No problem was found among the {count:,} landslides of '{inventory}'.",
        record.checked,
        inventory=record.inventory,
    )


def _doubted(record: DoubtsRecord) -> str:
    if record.checked in (None, record.landslides):
        return trn(
            "{count:,} landslide of '{inventory}' should be checked.",
            "{count:,} landslides of '{inventory}' should be checked.",
            record.landslides,
            inventory=record.inventory,
        )
    return trn(
        "{count:,} of the {checked:,} landslides of '{inventory}' should be checked.",
        "{count:,} of the {checked:,} landslides of '{inventory}' should be checked.",
        record.landslides,
        checked=record.checked,
        inventory=record.inventory,
    )


def method(project: Project, item: Item) -> str:
    assert item.recipe
    used = CheckSettings.parse(item.recipe.settings)
    return tr(
        "The inventory was searched for invalid shapes, duplicates (outlines with {duplicate:.0%} of their "
        "area in common, and points within {distance:g} m), overlaps of {overlap:.0%} or more, outlines "
        "under {width:g} m wide, landslides nowhere steeper than {slope:g}° or mostly outside the DEM, and "
        "outlines whose parts drain away from each other.",
        duplicate=used.duplicate_share / 100,
        distance=used.point_distance,
        overlap=used.overlap_share / 100,
        width=used.sliver_width,
        slope=used.flat_slope,
    )
