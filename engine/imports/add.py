"""Add a file to a project in one of its roles."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from engine.imports.naming import import_name
from engine.imports.options import ROLES, AddOptions
from engine.imports.placer import Placer
from engine.imports.request import Request
from engine.progress import SILENT, Progress
from engine.project import Item, Project
from engine.text import tr
from engine.workflow.names import name_for_files

# Each role has a function `import_ROLE`. Its module loads only when needed, to keep commands quick.
MODULES = {
    "inventory": "landslides",
    "sources": "landslides",
    "area": "places",
    "assets": "places",
    "districts": "places",
    "parcels": "places",
    "factor": "factors",
    "category": "factors",
    "distance": "distance",
    "image": "images",
    "detector": "detectors",
}
NAMED_AFTER_ROLE = ("inventory", "sources", "area", "districts", "parcels")


def add_file(
    project: Project,
    role: str,
    files: Path | Sequence[Path],
    options: AddOptions | None = None,
    progress: Progress = SILENT,
) -> Item:
    """Several files are the tiles of a raster, the bands of an image, or shapes to be joined."""
    paths = [files] if isinstance(files, Path) else list(files)
    options = options or AddOptions()
    project.note_outside_edits()
    kind, stem = ROLES[role].kind, _stem(project, role, paths, options)
    name = import_name(project, kind, options.name, stem, replace=options.replace)
    with project.change(progress) as change:
        draft = change.draft(name, kind, origin=", ".join(path.name for path in paths))
        reading = replace(
            progress.part(0, 1, tr("Importing {name}", name=paths[0].name)), on_notice=draft.notices.append
        )
        importer = getattr(import_module(f"engine.imports.{MODULES[role]}"), f"import_{role}")
        placer = Placer(project.grid, options, reading)
        importer(Request(project, paths, options, draft, reading, placer))
        draft.notices[:] = dict.fromkeys(draft.notices)
        progress.update(1.0)
    if placer.grid != project.grid:
        project.amend(grid=placer.grid)
    for notice in draft.notices:
        progress.notice(notice)
    return project[name]


def _stem(project: Project, role: str, paths: Sequence[Path], options: AddOptions) -> str:
    if role in NAMED_AFTER_ROLE and (options.replace or not project.get(role)):
        return role
    is_joined = role in (*NAMED_AFTER_ROLE, "assets", "distance")
    return name_for_files(role, [path.stem for path in paths]) if is_joined else paths[0].stem
