"""Run a step: first make what it lacks, refresh what is out of date, and reuse the rest."""

import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from engine.errors import InputError
from engine.progress import SILENT, Progress
from engine.project import Item, Link, Need, Project, Recipe
from engine.project.outside_edits import require_usable
from engine.project.staleness import inputs_behind
from engine.text import Phrase, phrase, sentences, tr
from engine.workflow.keeping import holding_out, keeping_displaced
from engine.workflow.kinds import KINDS
from engine.workflow.names import MAX_LENGTH, checked_name, name_taken
from engine.workflow.registry import get_step
from engine.workflow.settings import Settings
from engine.workflow.step import Run, Step, made_by

DEFAULT_SEED = 0
# How much of the remaining progress bar goes to each input that must be made first.
INPUT_SHARE = 0.3
WORDED = phrase("workflow.worded", "{text}")
"""A notice that follows from a record, and so is told but not stored."""


def run_step(
    project: Project,
    step_name: str,
    values: Mapping[str, Any] | None = None,
    *,
    name: str | None = None,
    seed: int = DEFAULT_SEED,
    progress: Progress = SILENT,
    force: bool = False,
) -> list[Item]:
    """Return the step's results, which later steps then take by default."""
    step = get_step(step_name)
    settings = step.settings.parse(values or {})
    if not 0 <= seed < 2**31:
        raise InputError(
            tr("The seed cannot be {seed}.", seed=seed),
            tr("Choose one from 0 to {most}.", most=2**31 - 1),
            field="seed",
        )
    if name is None and step.result_name:
        name = step.result_name(project, settings)
    name = _result_name(project, step, name)
    project.note_outside_edits()
    _require_inputs(project, step, settings)
    settings.notice_unused(progress)
    with holding_out(project, step.holds_out(project, settings) if step.holds_out else None):
        results = _run(project, step, settings, name, seed, progress, force)
    project.make_latest(item.name for item in results)
    return results


def update(project: Project, progress: Progress = SILENT, name: str | None = None) -> list[str]:
    """Remake everything that is out of date, or one item, with its own settings. Return the names.

    A result that cannot be remade holds up none of the others: its error is raised once they are done.
    """
    project.note_outside_edits()
    wanted = [stale for stale in project.stale() if name in (None, stale)]
    failures: dict[str, InputError] = {}
    for done, stale in enumerate(wanted):
        if stale in project.stale() and not failures.keys() & inputs_behind(project.items, stale):
            try:
                _refresh(project, project[stale], progress.part(done / len(wanted), (done + 1) / len(wanted)))
            except InputError as error:
                failures[stale] = error
    for failed, failure in failures.items():
        raise InputError(
            sentences(tr("'{name}' could not be updated.", name=failed), failure.cause),
            sentences(failure.remedy, tr("Or remove '{name}'.", name=failed)),
            field=failure.field,
            choices=failure.choices,
        ) from failure
    return wanted


def _result_name(project: Project, step: Step[Any], given: str | None) -> str:
    def is_ours(item: Item) -> bool:
        return item.recipe is not None and item.recipe.step == step.name

    if given is None:
        taken = project.get(step.result)
        if taken is None or is_ours(taken):
            return step.result
        given = f"{step.result} ({step.name})"
    name = checked_name(given)
    if (taken := project.get(name)) and not is_ours(taken):
        raise name_taken(name)
    return name


def _require_inputs(project: Project, step: Step[Any], settings: Settings) -> None:
    """Refuse at once, and not after minutes of work, when an input can be neither found nor made."""
    for key, need in step.inputs(project, settings).items():
        if need.find(project.items):
            continue
        if need.name is not None and not _can_make(need):
            names = [item.name for item in project.of_kind(*need.kinds)]
            remedy = tr("Choose one of: {names}.", names=", ".join(names)) if names else _how_to_get(need)
            field = key if key in type(settings).model_fields else None
            raise InputError(
                tr(
                    "The project has no item of the kind '{kind}' named '{name}'.",
                    kind=need.kinds[0],
                    name=need.name,
                ),
                remedy,
                field=field,
            )
        if need.count == "one" and need.made_by:
            maker = get_step(need.made_by)
            _require_inputs(project, maker, maker.settings.parse(need.settings))
        elif need.count == "one":
            raise InputError(
                tr(
                    "{project} has no item of the kind '{kind}', which the step '{step}' needs.",
                    project=project.folder.name,
                    kind=need.kinds[0],
                    step=step.name,
                ),
                _how_to_get(need),
            )


def _how_to_get(need: Need) -> str:
    return str(KINDS[need.kinds[0]].how_to_get or tr("Add it first."))


def _can_make(need: Need) -> bool:
    return need.made_by is not None and need.name in (None, get_step(need.made_by).result)


def _lacks(project: Project, need: Need) -> bool:
    if not _can_make(need):
        return False
    found = need.find(project.items)
    if need.count == "every":
        return not any(item.recipe and item.recipe.step == need.made_by for item in found)
    return not found


def _run(
    project: Project,
    step: Step[Any],
    settings: Settings,
    name: str,
    seed: int,
    progress: Progress,
    force: bool,
) -> list[Item]:
    needs, links = step.inputs(project, settings), {}
    # All are provided before any is looked up, since making one can add an answer to another.
    done = _provide(project, needs.values(), name, progress)
    for key, need in needs.items():
        found = need.find([item for item in project.items if item.name != name])
        if not found and need.count == "one":
            raise InputError(
                tr(
                    "'{name}' needs '{needed}', which the project lacks.",
                    name=name,
                    needed=need.name or need.output or key,
                ),
                tr("Add it again, or run the step '{step}' with another input.", step=step.name),
            )
        links[key] = Link(need=need, found={item.name: item.identity for item in found})
    settings = _with_names(settings, links)
    recipe = Recipe(
        step=step.name, name=name, settings=settings.model_dump(mode="json"), seed=seed, inputs=links
    )
    earlier, stale = made_by(project, recipe), project.stale()
    if earlier and not force:
        same = all(item.recipe and item.recipe.identity == recipe.identity for item in earlier)
        if same and not any(item.name in stale for item in earlier):
            return earlier
    _execute(project, step, settings, recipe, progress.part(done, 1.0, str(step.title)))
    return made_by(project, recipe)


def _with_names(settings: Settings, links: Mapping[str, Link]) -> Settings:
    """Unset settings take the names that were found for them, so that an update takes in nothing new."""
    names: dict[str, Any] = {}
    for key, link in links.items():
        setting = key.partition(" ")[0]
        if link.need.count == "one":
            if getattr(settings, key, "") is None:
                names[key] = next(iter(link.found))
            elif getattr(settings, setting, None) == ():
                names[setting] = (*names.get(setting, ()), *link.found)
    return settings.model_copy(update=names)


def _provide(project: Project, needs: Iterable[Need], user: str, progress: Progress) -> float:
    """Make and refresh what the result `user` needs. Return the share of the progress bar that this took."""
    done, stale = 0.0, project.stale()
    for need in needs:
        share = done, done + INPUT_SHARE * (1 - done)
        if _lacks(project, need):
            _make(project, need, progress.part(*share))
            done, stale = share[1], project.stale()
        for item in (item for item in need.find(project.items) if item.name != user):
            if project.get(user) and user in inputs_behind(project.items, item.name):
                raise InputError(
                    tr(
                        "'{made}' was made from '{name}', so it cannot be an input of '{name}'.",
                        made=item.name,
                        name=user,
                    ),
                    tr("Choose another input, or give the result another name."),
                )
            require_usable(project, item)
            if item.name in stale:
                _refresh(project, item, progress.part(*share))
                done, stale = share[1], project.stale()
    return done


def _execute(
    project: Project, step: Step[Any], settings: Settings, recipe: Recipe, progress: Progress
) -> None:
    notices: list[Phrase] = []

    def keep(notice: Phrase) -> None:
        notices.append(notice)
        progress.notice(notice)

    with ExitStack() as undoing, project.change(progress) as change:
        step.run(Run(project, settings, recipe, replace(progress, on_notice=keep), change))
        progress.update(1.0)
        undoing.enter_context(keeping_displaced(project, step, recipe, progress))
        change.drafts[0].notices += notices
        change.removed = {item.name for item in made_by(project, recipe)} - {d.name for d in change.drafts}
    shutil.rmtree(project.resume_folder(recipe.identity), ignore_errors=True)
    for notice in step.describe(project, project[change.drafts[0].name]).notices if step.describe else ():
        if notice not in map(str, notices):
            progress.notice(WORDED(text=notice))


def _make(project: Project, need: Need, progress: Progress) -> None:
    assert need.made_by
    step = get_step(need.made_by)
    of_another = project.get(step.result) and need.settings.get("inventory")
    name = project.free_name(
        f"{step.result} of {of_another}"[: MAX_LENGTH - 4] if of_another else step.result
    )
    # One of a step's several results comes back with the settings that the others were made with.
    recipes = (item.recipe for item in project.items if item.recipe)
    earlier = next((recipe for recipe in recipes if (recipe.step, recipe.name) == (step.name, name)), None)
    settings = step.settings.parse((earlier.settings if earlier else {}) | need.settings)
    seed = earlier.seed if earlier else DEFAULT_SEED
    _run(project, step, settings, name, seed, progress, force=need.output is not None)


def _refresh(project: Project, item: Item, progress: Progress) -> None:
    recipe = item.recipe
    assert recipe
    step = get_step(recipe.step)
    settings = step.settings.parse(recipe.settings)
    _require_inputs(project, step, settings)
    _run(project, step, settings, recipe.name, recipe.seed, progress, force=False)
