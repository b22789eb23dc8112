"""A study's result in plain words and plain values."""

from __future__ import annotations

from typing import Any

from engine.maps import scores as said
from engine.modelling.credibility import Skill, kappa_band
from engine.modelling.metrics import Confusion
from engine.modelling.study.design import GROUPS, SELECTION_MTRY, at_most
from engine.project import Draft, Item, Layer, Project
from engine.steps.compare.saved import Outcome, Study, map_file
from engine.steps.compare.settings import CompareSettings
from engine.steps.compare.style import OPACITY, map_style
from engine.text import sentences
from engine.workflow.kinds.scores import Disguises

CLEAR_FLATTERY = 0.02


def describe(result: Draft, study: Study, facts: dict[str, Any]) -> None:
    best, flattered = study.best, study.best_as_published
    ordered = [best, *(outcome for outcome in study.outcomes if outcome is not best)]
    style = map_style()
    result.layers = [
        Layer(file=map_file(outcome.workflow), style=style, title=outcome.workflow.label, opacity=OPACITY)
        for outcome in ordered
    ]
    result.summary = facts | {
        "regions": best.regions,
        "factors": list(best.factors),
        "best": best.workflow.key,
        "noise": study.noise,
        "workflows": [_values(outcome, study) for outcome in study.outcomes],
    }
    result.verdict = sentences(
        *said.suspicions(doubts := Disguises(**facts)), *said.disguises(doubts), verdict(study)
    )
    spatial = [outcome.auroc for outcome in study.outcomes]
    published = [outcome.scores.published.auroc for outcome in study.outcomes]
    result.numbers = [
        ("Best on unseen ground", best.workflow.label),
        ("Its AUROC", said.with_interval(_skill(best))),
        ("Noise", f"± {study.noise:.3f} between two"),
        ("Best as published", flattered.workflow.label),
        ("AUROC of all, spatial", f"{min(spatial):.2f} to {max(spatial):.2f}"),
        ("AUROC of all, as published", f"{min(published):.2f} to {max(published):.2f}"),
        (
            "Learned from",
            f"{facts['landslides']:,} landslides in {best.regions} regions, {len(best.factors)} factors",
        ),
    ]


def verdict(study: Study) -> str:
    best, flattered = study.best, study.best_as_published
    ties, rivals = sum(map(study.ties_with_best, study.outcomes)) - 1, len(study.outcomes) - 1
    if _skill(best).is_guesswork or _luck_alone(study):
        text = (
            f"No workflow can be told from guessing on ground that it has not seen: the best AUROC is "
            f"{best.auroc:.2f}, and landslides dropped at random score {best.scores.chance:.2f}. Do not base "
            "decisions on these maps."
        )
    else:
        text = f"On ground it has not seen, '{best.workflow.label}' does best, with an AUROC of {best.auroc:.2f}. "
        if ties == rivals:
            text += "All the others are within the noise of it, so the choice matters little."
        elif ties:
            text += f"Within the noise of it {'is' if ties == 1 else 'are'} {ties} of the other {rivals}."
        else:
            text += "It is clearly ahead of all the others."
    published = flattered.scores.published.auroc
    if published > flattered.auroc + CLEAR_FLATTERY:
        text += (
            f" The published protocol gives up to {published:.2f}, to a workflow that scores {flattered.auroc:.2f} "
            "on unseen ground: it splits by point, and so tests on landslides and hillsides that the forest has seen."
        )
    return text


def difference(study: Study, one: Outcome, other: Outcome) -> str:
    gap, margin = abs(one.auroc - other.auroc), study.noise
    if not gap:
        return "These two score the same on unseen ground."
    if gap <= margin:
        return f"The difference of {gap:.3f} in spatial AUROC is within the noise (±{margin:.3f})."
    side = "left" if one.auroc > other.auroc else "right"
    return f"The {side} one is better by {gap:.3f} in spatial AUROC, more than the noise (±{margin:.3f})."


def duration(seconds: float) -> str:
    if seconds < 45:
        return "under a minute"
    if seconds < 90:
        return "about a minute"
    minutes = seconds / 60
    if minutes < 90:
        return f"about {round(minutes) if minutes < 15 else 5 * round(minutes / 5)} minutes"
    return f"about {minutes / 60:.0f} hours"


def method(project: Project, item: Item) -> str:
    assert item.recipe
    summary, preset = item.summary, CompareSettings.parse(item.recipe.settings).search
    trial, fold = (at_most(max(preset.trees), limit) for limit in (preset.trial_trees, preset.fold_trees))
    mtry = ", ".join(map(str, preset.mtry_for(len(summary["factors"]))))
    trees = " to ".join(f"{count:,}" for count in sorted({min(preset.trees), max(preset.trees)}))
    shortcut = (
        f" Candidates were ranked with {trial} trees in {preset.search_folds} folds of at most "
        f"{preset.search_points:,} points, the first pair came from the {preset.pairs_among} best single factors, "
        f"and folds were scored with {fold} trees."
        if preset.trial_trees
        else ""
    )
    return (
        f"Following Samodra et al. (2022), {summary['landslides']:,} landslides were sampled in eight ways, with as "
        "many stable points, and a random forest was fitted to each sample under three validations: tuning in random "
        f"folds, tuning in spatial folds (mtry {mtry}; {trees} trees), and forward selection of factors in spatial "
        f"folds (mtry {SELECTION_MTRY}, {preset.selection_trees} trees).{shortcut} The published AUROC is from a "
        "random quarter of the points; accuracy and kappa are means over folds of the rest, which also made the map. "
        f"For the spatial AUROC, each of {summary['regions']} regions was scored, at test points that all "
        "workflows share, by a forest fitted to the other regions. Its settings were chosen anew without that "
        f"region's group, one of {min(GROUPS, summary['regions'])}. Differences were judged by resampling regions."
    )


def _skill(outcome: Outcome) -> Skill:
    return Skill(
        outcome.auroc, outcome.score["auroc_low"], outcome.score["auroc_high"], outcome.scores.chance
    )


def _luck_alone(study: Study) -> bool:
    """The best of many can clear chance by luck. Then the typical workflow does not, nor differ from it."""
    middle = sorted(study.outcomes, key=lambda outcome: outcome.auroc)[len(study.outcomes) // 2]
    return _skill(middle).is_guesswork and study.ties_with_best(middle)


def _values(outcome: Outcome, study: Study) -> dict[str, Any]:
    scores = outcome.scores
    return {
        "name": outcome.workflow.key,
        **outcome.workflow._asdict(),
        **outcome.score,
        "within_noise_of_best": study.ties_with_best(outcome),
        "auroc_published": scores.published.auroc,
        "accuracy": scores.spatial.accuracy,
        "accuracy_published": scores.published.accuracy,
        "kappa": scores.spatial.kappa,
        "kappa_band": kappa_band(scores.spatial.kappa),
        "kappa_published": scores.published.kappa,
        "kappa_band_published": kappa_band(scores.published.kappa),
        "confusion_published": Confusion(*scores.published.confusion).matrix.astype(int).tolist(),
        "mtry": scores.choice.mtry,
        "trees": scores.choice.trees,
        "factors": outcome.chosen(outcome.factors),
        "points": outcome.points,
        "share_near_half": outcome.near_half,
        "landslide_share_high": outcome.landslides_high,
    }
