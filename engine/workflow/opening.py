"""Open a project, and check its items against what their kinds declare."""

from pathlib import Path

from engine.project import Item, Project
from engine.project.manifest import damage_error
from engine.text import tr
from engine.workflow.kinds import KINDS


def open_project(path: Path, *, read_only: bool = False) -> Project:
    project = Project.open(path, read_only=read_only)
    try:
        for item in project.items:
            _check(project, item)
    except BaseException:
        project.close()
        raise
    return project


def _check(project: Project, item: Item) -> None:
    if (kind := KINDS.get(item.kind)) is None:
        fault = tr("'{name}' is of the unknown kind '{kind}'.", name=item.name, kind=item.kind)
        raise damage_error(project.folder, fault)
    listed = [layer.file for layer in item.layers]
    for file in kind.files:
        if file not in listed and (project.item_folder(item) / file).exists():
            fault = tr("The layer {file} of '{name}' is no longer listed.", file=file, name=item.name)
            raise damage_error(project.folder, fault)
    kind.read(item)
