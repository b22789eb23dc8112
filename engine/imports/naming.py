"""What an imported item is called."""

from engine.errors import InputError
from engine.project import Project
from engine.text import tr
from engine.workflow.names import MAX_LENGTH, RESERVED, checked_name, name_taken


def import_name(project: Project, kind: str, given: str | None, stem: str, *, replace: bool) -> str:
    """Without a `given` name, it is that of the file's `stem`, made free unless it is to `replace` an item."""
    if given is None:
        name = checked_name(stem[: MAX_LENGTH - 6] + " file" * (stem in RESERVED))
        name = name if replace else project.free_name(name)
    else:
        name = checked_name(given)
    taken = project.get(name)
    if taken and (taken.kind != kind or taken.recipe):
        raise name_taken(name)
    if taken and not replace:
        raise InputError(
            tr("The project already holds '{name}'.", name=name),
            tr("Choose another name, or ask to replace it."),
            field="replace",
        )
    return name
