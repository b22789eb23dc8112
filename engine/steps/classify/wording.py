"""An edited factor in words."""

from engine.modelling.ready_made import ready_made
from engine.project import Item, Project
from engine.text import listed, number, quoted, sentences, tr, trn
from engine.training.edited import title_of
from engine.training.inputs import terrain_name
from engine.workflow.description import Description
from engine.workflow.kinds.terrain import EditedRecord


def describe(project: Project, item: Item) -> Description:
    record = item.read(EditedRecord)
    return Description(
        trn(
            "'{name}' in {count:,} class of your own.",
            "'{name}' in {count:,} classes of your own.",
            len(record.classes),
            name=record.original,
        ),
        [tr("Models use it instead of the original. The original is kept.")],
        notices=[cost] if (cost := cost_of_cutting(project.get(record.original))) else [],
        numbers=[(label, listed(record.members[code])) for code, label in _changed(record).items()],
    )


def cost_of_cutting(original: Item | None) -> str | None:
    if not original or terrain_name(original) not in ready_made().curves.factors:
        return None
    return tr(
        "The ready-made part of the default model needs the original values of '{name}', and cannot use "
        "these classes. With them, a model needs enough local landslides for a score. A weighted overlay "
        "does not need this edit.",
        name=title_of(original),
    )


def method(project: Project, item: Item) -> str:
    record = item.read(EditedRecord)
    return sentences(
        tr(
            "'{name}' was divided into classes at {limits}. A value on a limit belongs to the class above.",
            name=record.original,
            limits=[number(limit, ".12g") for limit in record.limits],
        )
        if record.limits
        else tr("The classes of '{name}' were edited by hand.", name=record.original),
        *(
            tr("'{label}' includes {classes}.", label=label, classes=quoted(record.members[code]))
            for code, label in _changed(record).items()
        ),
    )


def _changed(record: EditedRecord) -> dict[int, str]:
    return {code: label for code, label in record.classes.items() if record.members[code] != (label,)}
