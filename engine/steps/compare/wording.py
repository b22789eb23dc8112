"""A study in words."""

from __future__ import annotations

from engine.maps import scores as said
from engine.modelling.study.credibility import flatters, is_luck_alone, is_within_noise
from engine.modelling.study.design import GROUPS, SELECTION_MTRY, Preset, Workflow, at_most
from engine.project import Item, Project
from engine.steps.compare.settings import CompareSettings
from engine.text import Phrase, quoted, sentences, tr, trn
from engine.text.phrases.study import SAMPLINGS, WORKFLOW_TITLES
from engine.workflow.description import Description
from engine.workflow.kinds import STUDY
from engine.workflow.kinds.models import learned_from
from engine.workflow.kinds.study import StudyRecord


def title_of(workflow: Workflow) -> Phrase:
    return WORKFLOW_TITLES[workflow.validation](sampling=SAMPLINGS[workflow.sampling])


def describe(project: Project, item: Item) -> Description:
    record = STUDY.read(item)
    best, favoured = record.by_name[record.best], max(record.workflows, key=lambda w: w.auroc_published)
    warnings, details = said.suspicions(record), said.disguises(record)
    if is_luck_alone([workflow.skill for workflow in record.workflows], record.noise):
        warnings += [
            tr("No workflow is clearly better than guessing on regions kept aside."),
            tr("Do not base decisions on these maps."),
        ]
        headline = tr(
            "The best AUROC is {auroc:.2f}. Landslides placed at random score {chance:.2f}.",
            auroc=best.auroc,
            chance=best.auroc_chance,
        )
    else:
        headline = tr(
            "On regions kept aside, '{workflow}' is the best, with an AUROC of {auroc:.2f}.",
            workflow=title_of(best.workflow),
            auroc=best.auroc,
        )
        details.append(_lead(record))
    if flatters(favoured.auroc_published, favoured.auroc):
        details.append(
            tr(
                "The published protocol gives up to {published:.2f}, for a workflow that scores {auroc:.2f} "
                "on regions kept aside. That protocol splits the data by point, so it tests on landslides "
                "and hillsides that were also used for training.",
                published=favoured.auroc_published,
                auroc=favoured.auroc,
            )
        )
    numbers = [
        (tr("Best on regions kept aside"), str(title_of(best.workflow))),
        (tr("Its AUROC"), said.with_interval(best.skill)),
        (tr("Uncertainty"), tr("± {noise:.3f} between two workflows", noise=record.noise)),
        (tr("Best as published"), str(title_of(favoured.workflow))),
        (tr("AUROC of all, spatial"), _span([w.auroc for w in record.workflows])),
        (tr("AUROC of all, as published"), _span([w.auroc_published for w in record.workflows])),
        (
            tr("Learned from"),
            trn(
                "{landslides:,} landslides in {regions} regions, {count} factor",
                "{landslides:,} landslides in {regions} regions, {count} factors",
                len(record.factors),
                landslides=record.landslides,
                regions=record.regions,
            ),
        ),
    ]
    return Description(headline, details, warnings, numbers)


def difference(left: float, right: float, noise: float) -> str:
    """Between the AUROCs of two workflows that are shown side by side."""
    gap = abs(left - right)
    if not gap:
        return tr("These two score the same on regions kept aside.")
    if is_within_noise(left, right, noise):
        return tr(
            "The difference of {gap:.3f} in spatial AUROC is within the uncertainty (±{noise:.3f}).",
            gap=gap,
            noise=noise,
        )
    if left > right:
        return tr(
            "The left workflow is better by {gap:.3f} in spatial AUROC, more than the uncertainty (±{noise:.3f}).",
            gap=gap,
            noise=noise,
        )
    return tr(
        "The right workflow is better by {gap:.3f} in spatial AUROC, more than the uncertainty (±{noise:.3f}).",
        gap=gap,
        noise=noise,
    )


def time_needed(seconds: float) -> str:
    if seconds < 45:
        return tr("On this computer it will take under a minute.")
    if (minutes := seconds / 60) < 90:
        return trn(
            "On this computer it will take about {count} minute.",
            "On this computer it will take about {count} minutes.",
            round(minutes) if minutes < 15 else 5 * round(minutes / 5),
        )
    return trn(
        "On this computer it will take about {count} hour.",
        "On this computer it will take about {count} hours.",
        round(minutes / 60),
    )


def method(project: Project, item: Item) -> str:
    assert item.recipe
    record, settings = STUDY.read(item), CompareSettings.parse(item.recipe.settings)
    inventories, area = learned_from(item.recipe), item.recipe.inputs.get("area")
    return sentences(
        tr(
            "Following Samodra et al. (2022), {landslides:,} landslides were sampled in eight ways, with as many "
            "stable points.",
            landslides=record.landslides,
        ),
        tr("As in the paper, the points came from whole landslides.")
        if settings.part == "whole"
        else tr("The points came from sources, but the paper samples whole landslides."),
        *_search(settings.search, len(record.factors)),
        tr(
            "The published AUROC is from a random quarter of the points; accuracy and kappa are means over folds of "
            "the rest, which also made the map."
        ),
        tr(
            "For the spatial AUROC, each of {regions} regions was scored by a forest trained on the other "
            "regions. All workflows share the same test points. The regions form {groups} groups, and the "
            "forest's settings were chosen without the group of the scored region. Differences were "
            "assessed by resampling regions.",
            regions=record.regions,
            groups=min(GROUPS, record.regions),
        ),
        tr(
            "Level ground and water (under {degrees}°) gave no stable points and were not mapped. This "
            "differs from the paper.",
            degrees=record.least_slope,
        )
        if record.least_slope
        else None,
        tr("The paper has one inventory. Here {names} were combined.", names=quoted(inventories))
        if len(inventories) > 1
        else None,
        tr(
            "The paper takes stable points from its whole district. Here the surveyed area was estimated "
            "from the landslides."
        )
        if settings.survey == "inferred" and not (area and area.found)
        else None,
        tr(
            "The factors are this project's, and the forest is Scarpline's own, not R's randomForest. The "
            "paper does not give its tuning grid, or how it made its regions. The manual lists every "
            "difference."
        ),
    )


def _search(preset: Preset, factors: int) -> list[str]:
    fewest, most = min(preset.trees), max(preset.trees)
    mtry = preset.mtry_for(factors)
    found = [
        tr(
            "A random forest was fitted to each sample under three validations: tuning in random folds, tuning in "
            "spatial folds, and forward selection of factors in spatial folds (mtry {mtry}, {trees:,} trees).",
            mtry=SELECTION_MTRY,
            trees=preset.selection_trees,
        ),
        tr("Tuning tried mtry {mtry}, with {trees:,} trees.", mtry=mtry, trees=most)
        if fewest == most
        else tr(
            "Tuning tried mtry {mtry}, with {fewest:,} to {most:,} trees.",
            mtry=mtry,
            fewest=fewest,
            most=most,
        ),
    ]
    if preset.trial_trees:
        found.append(
            tr(
                "To save time, candidates were ranked with {trial} trees in {folds} folds of at most "
                "{points:,} points. The first pair came from the {starters} best single factors. Folds were "
                "scored with {trees} trees.",
                trial=at_most(most, preset.trial_trees),
                folds=preset.search_folds,
                points=preset.search_points,
                starters=preset.pairs_among,
                trees=at_most(most, preset.fold_trees),
            )
        )
    return found


def _lead(record: StudyRecord) -> str:
    ties, rivals = sum(w.within_noise_of_best for w in record.workflows) - 1, len(record.workflows) - 1
    if ties == rivals:
        return tr("All the others differ from it by less than the uncertainty, so the choice matters little.")
    if not ties:
        return tr("It is clearly better than all the others.")
    return trn(
        "{count} of the other {rivals} differs from it by less than the uncertainty.",
        "{count} of the other {rivals} differ from it by less than the uncertainty.",
        ties,
        rivals=rivals,
    )


def _span(scores: list[float]) -> str:
    return tr("{low:.2f} to {high:.2f}", low=min(scores), high=max(scores))
