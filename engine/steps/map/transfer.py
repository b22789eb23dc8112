"""Bring a model in from another project, and map with it."""

import shutil
from pathlib import Path

from engine.errors import InputError
from engine.modelling.credibility import is_guesswork
from engine.progress import SILENT, Progress
from engine.project import Item, Project
from engine.steps.map.sources import factor_needs
from engine.steps.map.wording import doubt_from_home
from engine.training.saved import ARRAYS_FILE, DESCRIPTION_FILE, load_model
from engine.workflow.names import MAX_LENGTH, checked_name, name_taken
from engine.workflow.opening import open_project
from engine.workflow.runner import run_step

TRAVELS = ("learner", "factors", "train_on", "cut", "suspect_factors", "auroc_at_home", "guesswork_at_home")


def models_in(folder: Path) -> list[str]:
    """The names of a project's models, the latest first."""
    other = open_project(folder, read_only=True)
    if names := [item.name for item in reversed(other.of_kind("model"))]:
        return names
    raise InputError(f"{other.folder} holds no model.", "Train one there first, or choose another project.")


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
    beside = taken is not None and taken.summary.get("model") != brought.name
    map_name = f"susceptibility by {brought.name}"[:MAX_LENGTH] if beside else None
    return run_step(project, "map", {"model": brought.name}, name=map_name, progress=progress)[0]


def bring_model(project: Project, folder: Path, model: str | None = None, name: str | None = None) -> Item:
    names, other = models_in(folder), open_project(folder, read_only=True)
    if model and model not in names:
        remedy = f"Choose one of: {', '.join(names)}."
        raise InputError(
            f"{other.folder} holds no model named '{model}'.", remedy, field="model", choices=tuple(names)
        )
    source = other[model or names[0]]
    saved = load_model(other, source)
    saved.model()
    factor_needs(project, saved.description)
    title, summary = other.manifest.title, source.summary
    name = checked_name(name or f"{source.name} from {title}"[:MAX_LENGTH])
    if (taken := project.get(name)) and (taken.kind != "model" or taken.recipe):
        raise name_taken(name)
    with project.change() as change:
        draft = change.draft(name, "model", origin=other.folder.name)
        for file in (ARRAYS_FILE, DESCRIPTION_FILE):
            shutil.copyfile(other.path(source, file), draft.path(file))
        draft.summary = {key: value for key, value in summary.items() if key in TRAVELS}
        if source.recipe:
            draft.summary |= {"auroc_at_home": summary["auroc"], "guesswork_at_home": is_guesswork(summary)}
        draft.verdict = (
            f"{doubt_from_home(draft.summary)}A model from {title}, which scored an AUROC of "
            f"{draft.summary['auroc_at_home']:.2f} where it was trained. That score does not hold here: test its "
            "map on local landslides."
        )
    project.make_latest([name])
    return project[name]
