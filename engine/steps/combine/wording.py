"""A combined or filtered inventory in words."""

from engine.project import Item, Project
from engine.steps.combine.record import CombinationRecord
from engine.steps.combine.settings import CombineSettings
from engine.text import hint, number, quoted, sentences, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds.landslides import inventory_headline


def describe(project: Project, item: Item) -> Description:
    assert item.recipe
    used, record = CombineSettings.parse(item.recipe.settings), item.read(CombinationRecord)
    numbers = [(tr("In '{name}'", name=name), number(count)) for name, count in record.counts.items()]
    if record.filtered_out is not None:
        numbers.append((tr("Left out by the filter"), number(record.filtered_out)))
    if len(record.inventories) > 1:
        label = tr("Duplicates joined") if used.join_duplicates else tr("Duplicates found, and kept")
        numbers.append((label, number(record.duplicates)))
    details = [
        trn(
            "It comes from {names}.",
            "They come from {names}.",
            record.count,
            names=quoted(record.inventories),
        ),
        hint(tr("To use them in a step, choose this as its inventory."))
        if used.where
        else hint(tr("Steps now use this inventory instead of them.")),
    ]
    copies = tr(
        "These look like copies of one inventory. Combining them leaves out the later copy's corrections and "
        "deletions. To keep them, use 'Merge a colleague's copy', or the command 'merge', instead."
    )
    are_copies = used.join_duplicates and 2 * record.same_numbers > max(record.duplicates, 2)
    return Description(inventory_headline(record), details, [copies] if are_copies else [], numbers)


def method(project: Project, item: Item) -> str:
    assert item.recipe
    used, names = CombineSettings.parse(item.recipe.settings), item.read(CombinationRecord).inventories
    if used.where:
        taken = tr("Landslides were taken from {names} where {condition}.", names=names, condition=used.where)
    else:
        taken = tr("Landslides were taken from {names}.", names=names)
    joined = tr(
        "Outlines with {share:.0%} of their area in common, and points within {distance:g} m of another "
        "record, were counted once.",
        share=used.duplicate_share / 100,
        distance=used.point_distance,
    )
    return sentences(taken, joined if len(names) > 1 and used.join_duplicates else None)
