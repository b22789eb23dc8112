"""Bring a model in from another project, and map with it."""

import shutil
from pathlib import Path

from engine.errors import InputError
from engine.progress import SILENT, Progress
from engine.project import Item, Project
from engine.steps.map.factors import factor_needs
from engine.text import tr
from engine.training.saved import ARRAYS_FILE, DESCRIPTION_FILE, load_model
from engine.workflow.kinds import MAP, MODEL
from engine.workflow.kinds.models import BorrowedModel, LocalModel, ValidatedModel
from engine.workflow.names import MAX_LENGTH, checked_name, name_taken
from engine.workflow.opening import open_project
from engine.workflow.runner import run_step


def models_in(folder: Path) -> list[str]:
    """The names of a project's models, the latest first."""
    other = open_project(folder, read_only=True)
    if names := [item.name for item in reversed(MODEL.items(other))]:
        return names
    raise InputError(
        tr("{project} has no model.", project=other.folder),
        tr("Train one there first, or choose another project."),
    )


def apply_model(
    project: Project,
    folder: Path,
    model: str | None = None,
    name: str | None = None,
    progress: Progress = SILENT,
) -> Item:
    """Return the map. It takes the usual name unless that would replace the map of another model."""
    brought = bring_model(project, folder, model, name)
    taken = project.get("susceptibility")
    beside = taken is not None and not (MAP.holds(taken) and MAP.read(taken).model == brought.name)
    map_name = f"susceptibility by {brought.name}"[:MAX_LENGTH] if beside else None
    return run_step(project, "map", {"model": brought.name}, name=map_name, progress=progress)[0]


def bring_model(project: Project, folder: Path, model: str | None = None, name: str | None = None) -> Item:
    names, other = models_in(folder), open_project(folder, read_only=True)
    if model and model not in names:
        remedy = tr("Choose one of: {names}.", names=", ".join(names))
        raise InputError(
            tr("{project} has no model named '{name}'.", project=other.folder, name=model),
            remedy,
            field="model",
            choices=tuple(names),
        )
    source = other[model or names[0]]
    saved = load_model(other, source)
    saved.model()
    factor_needs(project, saved.description)
    name = checked_name(name or f"{source.name} from {other.manifest.title}"[:MAX_LENGTH])
    if (taken := project.get(name)) and (not MODEL.holds(taken) or taken.recipe):
        raise name_taken(name)
    with project.change() as change:
        draft = change.draft(name, MODEL.name, origin=other.folder.name)
        shutil.copyfile(other.path(source, ARRAYS_FILE), draft.path(ARRAYS_FILE))
        draft.path(DESCRIPTION_FILE).write_text(saved.description.model_dump_json(indent=1), "utf-8")
        draft.record = _borrowed(source)
    project.make_latest([name])
    return project[name]


def _borrowed(source: Item) -> BorrowedModel:
    if not source.recipe:
        return source.read(BorrowedModel)
    if not source.read(LocalModel).has_score:
        return BorrowedModel(**dict(MODEL.read(source)), auroc_at_home=None)
    home = source.read(ValidatedModel)
    return BorrowedModel(
        **dict(MODEL.read(source)), auroc_at_home=home.auroc, guesswork_at_home=home.skill.is_guesswork
    )
