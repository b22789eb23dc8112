"""After a study: the project's model, trained as a chosen workflow."""

from contextlib import nullcontext

from engine.errors import InputError
from engine.modelling.study.design import SELECTION
from engine.progress import SILENT, Progress
from engine.project import Item, Project
from engine.steps.compare.settings import CompareSettings
from engine.text import Phrase, tr
from engine.text.phrases import study as words
from engine.training.inputs import learned_inventories
from engine.training.settings import GroundSettings, TrainSettings
from engine.workflow.keeping import setting_aside
from engine.workflow.kinds import INVENTORY, MODEL, STUDY
from engine.workflow.kinds.models import LocalModel, ValidatedModel, learned_from
from engine.workflow.kinds.study import WorkflowRecord
from engine.workflow.runner import run_step


def use_workflow(project: Project, study: Item, key: str | None = None, progress: Progress = SILENT) -> Item:
    """Without `key`, the best."""
    assert study.recipe
    record = STUDY.read(study)
    if key is not None and key not in record.by_name:
        raise InputError(
            tr("The study has no workflow '{name}'.", name=key),
            tr("Choose one of: {names}.", names=", ".join(record.by_name)),
        )
    workflow = record.by_name[key or record.best]
    reason, earlier = reason_to_keep_model(project, study, workflow), project.get("model")
    is_only_copy = earlier and sum(item.identity == earlier.identity for item in MODEL.items(project)) == 1
    values = settings_of(study, workflow).model_dump(mode="json")
    with setting_aside(project, earlier, progress) if reason and earlier and is_only_copy else nullcontext():
        (model,) = run_step(project, "train", values, seed=study.recipe.seed, progress=progress)
        if reason:
            progress.notice(reason)
    return model


def settings_of(study: Item, workflow: WorkflowRecord) -> TrainSettings:
    """A selecting workflow selects again, inside every fold.

    Its factors were picked with all the ground in view, and handing them over would flatter the model's score.
    """
    assert study.recipe
    studied = CompareSettings.parse(study.recipe.settings)
    return TrainSettings.parse(
        studied.model_dump(include=set(GroundSettings.model_fields))
        | {
            "train_on": studied.part,
            "factors": STUDY.read(study).factors,
            "sampling": workflow.sampling,
            "learner": "classic-forest",
            "mtry": workflow.mtry,
            "trees": workflow.trees,
            "select": workflow.validation == SELECTION,
        }
    )


def reason_to_keep_model(project: Project, study: Item, workflow: WorkflowRecord) -> Phrase | None:
    """Why the model that this workflow would replace may be the better one."""
    model, wanted = project.get("model"), settings_of(study, workflow)
    if not (model and MODEL.holds(model) and model.recipe) or model.name in project.stale():
        return None
    if set(learned_from(model.recipe)) != {item.name for item in learned_inventories(project, wanted)}:
        return None  # Any run keeps a model of other inventories.
    if TrainSettings.parse(model.recipe.settings) == wanted:
        return None
    record = model.read(LocalModel)
    has_outlines = any(INVENTORY.read(item).polygons for item in learned_inventories(project, wanted))
    if has_outlines and record.train_on != wanted.part:
        return words.FROM_SOURCES_TO_WHOLE if wanted.part == "whole" else words.FROM_WHOLE_TO_SOURCES
    if record.has_score and round(auroc := model.read(ValidatedModel).auroc, 2) > round(workflow.auroc, 2):
        return words.SCORES_LOWER(model=auroc, workflow=workflow.auroc)
    return None
