"""An edited factor in words."""

from engine.project import Item, Project
from engine.text import listed, number, quoted, sentences, tr, trn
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
        [tr("Models use it in place of the original, which is kept.")],
        numbers=[(label, listed(record.members[code])) for code, label in _changed(record).items()],
    )


def method(project: Project, item: Item) -> str:
    record = item.read(EditedRecord)
    return sentences(
        tr(
            "'{name}' was cut into classes at {limits}. A value on a limit belongs to the class above.",
            name=record.original,
            limits=[number(limit, ".12g") for limit in record.limits],
        )
        if record.limits
        else tr("The classes of '{name}' were edited by hand.", name=record.original),
        *(
            tr("'{label}' stands for {classes}.", label=label, classes=quoted(record.members[code]))
            for code, label in _changed(record).items()
        ),
    )


def _changed(record: EditedRecord) -> dict[int, str]:
    return {code: label for code, label in record.classes.items() if record.members[code] != (label,)}
