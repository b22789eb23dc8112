"""Before a study, how long it will take; after it, the model of a chosen workflow."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from engine.errors import InputError
from engine.modelling.options import SAMPLINGS
from engine.modelling.sampling import GRID_SPACING
from engine.modelling.study import cost
from engine.modelling.study.design import MOST_POINTS, SELECTION, VALIDATIONS
from engine.progress import SILENT, Progress
from engine.project import Item, Need, Project
from engine.steps.compare.saved import Outcome, Study
from engine.steps.compare.settings import CompareSettings
from engine.training.inputs import FACTOR_KINDS, STUDY_FACTORS
from engine.training.settings import GroundSettings
from engine.training.stack import factor_of
from engine.workflow.runner import run_step

USUAL_SOURCE_SHARE = 0.35


def expected_seconds(project: Project, settings: CompareSettings) -> float | None:
    """From what the project records about its items, without reading them. None without an inventory."""
    found = Need(kinds=("inventory",), name=settings.inventory).find(project.items)
    if not found:
        return None
    polygons, points, area = (found[0].summary[key] for key in ("polygons", "points", "area_km2"))
    area *= 1e6 * (USUAL_SOURCE_SHARE if settings.train_on == "source" else 1)
    in_outlines = [
        max(polygons, area / GRID_SPACING**2)
        if sampling == "grid"
        else polygons * int(sampling.partition("-")[2] or 1)
        for sampling in SAMPLINGS
    ]
    added = sum(not factor_of(item).terrain for item in project.of_kind(*FACTOR_KINDS))
    factors = len(settings.factors) or len(STUDY_FACTORS) + added
    sizes = [min(2 * int(count + points), MOST_POINTS) for count in (in_outlines if polygons else [0])]
    return cost.seconds_for(
        [
            cost.expected_work(validation, settings.search, size, factors, settings.folds, project.grid.size)
            for size in sizes
            for validation in VALIDATIONS
        ]
    )


def better_model(project: Project, item: Item, outcome: Outcome) -> str:
    """A warning, if to use this workflow would replace a model that scores higher on the same landslides."""
    model = project.get("model")
    if (
        not (model and model.kind == "model" and model.recipe and item.recipe)
        or model.name in project.stale()
    ):
        return ""
    alike = all(model.recipe.settings[key] == item.recipe.settings[key] for key in ("inventory", "train_on"))
    if not alike or round(model.summary["auroc"], 2) <= round(outcome.auroc, 2):
        return ""
    return (
        f"Your model scores {model.summary['auroc']:.2f} on unseen ground, and this workflow {outcome.auroc:.2f}. "
        "The study's forests are those of the published paper, not the default one. Yours is kept as "
        f"'{_spare_name(project, model)}': choose that to map with it again."
    )


def _spare_name(project: Project, model: Item) -> str:
    twins = (item.name for item in project.items if item.identity == model.identity and item is not model)
    return next(twins, None) or project.free_name("earlier model")


@contextmanager
def _keeping(project: Project, model: Item) -> Iterator[None]:
    """Copy a model to another name, for good unless what follows fails."""
    assert model.recipe
    if project.get(name := _spare_name(project, model)):
        yield
        return
    with project.change() as change:
        draft = change.draft(name, model.kind, recipe=model.recipe.model_copy(update={"name": name}))
        shutil.copytree(project.item_folder(model), draft.folder, dirs_exist_ok=True)
        draft.layers, draft.verdict, draft.numbers = list(model.layers), model.verdict, list(model.numbers)
        draft.summary, draft.notices = dict(model.summary), list(model.notices)
    try:
        yield
    except BaseException:
        project.remove(name)
        raise


def use_workflow(project: Project, item: Item, key: str | None = None, progress: Progress = SILENT) -> Item:
    """Train the project's model as one workflow of the study `item` would; without `key`, as the best.

    A selecting workflow selects again, inside every fold. Its factors were picked with all the ground in
    view, and handing them over would flatter the model's score.
    """
    assert item.recipe
    study = Study.of(project, item)
    outcomes = {outcome.workflow.key: outcome for outcome in study.outcomes}
    if key is not None and key not in outcomes:
        raise InputError(f"The study has no workflow '{key}'.", f"Choose one of: {', '.join(outcomes)}.")
    outcome = outcomes[key] if key else study.best
    warning = better_model(project, item, outcome)
    choice = outcome.scores.choice
    values = {name: item.recipe.settings[name] for name in GroundSettings.model_fields} | {
        "factors": outcome.factors,
        "sampling": outcome.workflow.sampling,
        "learner": "classic-forest",
        "mtry": choice.mtry,
        "trees": choice.trees,
        "select": outcome.workflow.validation == SELECTION,
    }
    with _keeping(project, project["model"]) if warning else nullcontext():
        (model,) = run_step(project, "train", values, seed=item.recipe.seed, progress=progress)
    if warning:
        progress.notice(warning)
    return model
