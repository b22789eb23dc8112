"""A model's result in plain words, from its summary."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from engine.modelling.credibility import POOR, WEAK, chance_of, is_guesswork, is_only_regional, is_weak
from engine.modelling.learners import LEARNERS, Method
from engine.modelling.learners.forests import growth_of
from engine.modelling.metrics import kappa_band
from engine.modelling.rates import TOP
from engine.modelling.samples import Samples
from engine.modelling.sampling import SAMPLINGS
from engine.project import Item, Project
from engine.terrain.catalogue import FACTORS
from engine.text import listed

Summary = Mapping[str, Any]

GRADES, GRADE_LIMITS = ("poor", "weak", "fair", "good", "very good"), (POOR, WEAK, 0.8, 0.9)
CLEAR_GAIN = 0.02
FEW_LANDSLIDES = 50
OPTION_WORDS = {
    "trees": "{:,} trees",
    "mtry": "{} factors tried at a split",
    "min_leaf": "leaves of {} or more",
    "flexibility": "flexibility {:g}",
    "classes": "{} classes a factor",
}


def options_of(method: Method, samples: Samples) -> dict[str, float]:
    """The options that concern the method's learner, with what was left automatic filled in."""
    learner = LEARNERS[method.learner]
    if learner.module != "forests":
        return {option: getattr(method, option) for option in learner.grid}
    growth = growth_of(method, samples)
    return {"trees": growth.trees, "mtry": growth.mtry or 1, "min_leaf": growth.min_leaf}


def score_text(summary: Summary) -> str:
    return f"{summary['auroc']:.2f} (95% interval {summary['auroc_low']:.2f} to {summary['auroc_high']:.2f})"


def grade(summary: Summary) -> str:
    """One word only where the interval bears it out."""
    low, score, high = (
        sum(round(summary[key], 2) >= limit for limit in GRADE_LIMITS)
        for key in ("auroc_low", "auroc", "auroc_high")
    )
    return GRADES[score] if high - low < 2 else f"anything from {GRADES[low]} to {GRADES[high]}"


def skill(summary: Summary, landslides: str) -> str:
    """What a score is worth. `landslides` says which ones it was measured on."""
    held = f"most susceptible {TOP:.0%} of the area holds {summary['top_fifth_share']:.0%} of {landslides}"
    score = f"{summary['auroc']:.2f} ({summary['auroc_low']:.2f} to {summary['auroc_high']:.2f})"
    if is_guesswork(summary):
        return (
            f"The model cannot be told from guessing: its AUROC is {score}, and landslides dropped at random "
            f"score {chance_of(summary):.2f}. The {held}. Do not base decisions on its map."
        )
    slope, margin = summary["auroc_slope"], max(CLEAR_GAIN, summary["slope_noise"])
    against = "against" if summary["auroc"] >= slope + margin else "with no clear gain on the"
    return (
        f"The {held}. The AUROC is {score}, which is {grade(summary)}, {against} {slope:.2f} for slope alone."
        f"{regional(summary)}"
    )


def regional(summary: Summary) -> str:
    if not is_only_regional(summary):
        return ""
    return (
        f" Within a region the AUROC is only {summary['auroc_mean_of_folds']:.2f}: the model tells districts "
        "apart, but hardly one slope from the next."
    )


def quoted(names: Sequence[str]) -> str:
    return listed([f"'{name}'" for name in names], 6)


def doubt(summary: Summary) -> str:
    """What to say before any score of this model; empty if there is no cause."""
    text = ""
    if suspects := [suspect["factor"] for suspect in summary["suspect_factors"]]:
        without = summary.get("auroc_without_suspects")
        then = f", and without it the AUROC is {without:.2f}" if without is not None else ""
        text = f"Do not believe this score yet: {quoted(suspects)} may be the inventory in disguise{then}. "
    if disguises := summary.get("disguised_factors"):
        text += f"Left out for being the inventory in disguise: {quoted(disguises)}. "
    return text


def baselines(summary: Summary) -> list[tuple[str, str]]:
    return [
        ("Slope alone", f"{summary['auroc_slope']:.2f}"),
        ("Chance level", f"{chance_of(summary):.2f}"),
    ]


def verdict(summary: Summary) -> str:
    text = doubt(summary) + skill(summary, "the landslides the model had not seen")
    if "auroc_published" in summary:
        text += (
            f" The published protocol gives {summary['auroc_published']:.2f}. It splits by point, so the model is "
            "tested on landslides and hillsides that it has seen; the spatial score is the one to quote."
        )
    return text


def numbers(summary: Summary) -> list[tuple[str, str]]:
    scores = [fold["auroc"] for fold in summary["folds"]]
    found = [("AUROC, spatial folds", score_text(summary))]
    if "auroc_published" in summary:
        kappa = summary["kappa_published"]
        found += [
            ("AUROC, as published", f"{summary['auroc_published']:.2f}"),
            ("Accuracy, as published", f"{summary['accuracy_published']:.0%}"),
            ("Kappa, as published", f"{kappa:.2f} (agreement: {kappa_band(kappa)})"),
        ]
    return [
        *found,
        (
            f"Within each of {len(scores)} regions",
            f"{min(scores):.2f} to {max(scores):.2f}, mean {summary['auroc_mean_of_folds']:.2f}",
        ),
        *baselines(summary),
        ("Accuracy, cut at 0.5", f"{summary['accuracy']:.0%}"),
        ("Kappa, cut at 0.5", f"{summary['kappa']:.2f}"),
        ("Model", LEARNERS[summary["learner"]].label),
        ("Factors", str(len(summary["factors"]))),
        ("Landslides", f"{summary['landslides']:,}"),
        ("Points", f"{summary['landslide_points']:,} landslide, {summary['stable_points']:,} stable"),
    ]


def notices(summary: Summary) -> list[str]:
    found = [
        f"The factor '{suspect['factor']}' may give the inventory away: {suspect['landslide_share']:.0%} of the "
        f"landslide points but {suspect['stable_share']:.1%} of the stable ones have the value "
        f"'{suspect['where']}', and alone it scores {suspect['alone']:.2f}. If it was mapped after the "
        "landslides or made from them, train without it."
        for suspect in summary["suspect_factors"]
    ]
    found += [
        f"Classes of '{factor}' that were sampled in one region only, and scored there by a model that had never "
        f"seen them: {quoted(classes)}."
        for factor, classes in summary["classes_in_one_fold"].items()
    ]
    if is_weak(summary):
        found.append(
            "For a better model, add factors such as geology, land cover or roads, add the area that was surveyed, "
            "and check the inventory for outlines that are not landslides."
        )
    if summary["landslides"] < FEW_LANDSLIDES:
        found.append(f"With only {summary['landslides']} landslides, the score and the map are both rough.")
    return found


def method(project: Project, item: Item) -> str:
    assert item.recipe
    summary, settings = item.summary, item.recipe.settings
    part = "source" if summary["train_on"] == "source" else "outline"
    inventory = project.get(settings["inventory"])
    are_points = inventory is not None and not inventory.summary["polygons"]
    where = "" if are_points else f" (in each {part}: {SAMPLINGS[summary['sampling']].lower()})"
    options = ", ".join(OPTION_WORDS[name].format(value) for name, value in summary["options"].items())
    labels = [
        (
            str(FACTORS[found.output].label)
            if (found := project.get(name)) and found.output in FACTORS
            else name
        )
        for name in summary["factors"]
    ]
    sentences = [
        f"The model learned from {summary['landslides']:,} landslides of '{settings['inventory']}', which gave "
        f"{summary['landslide_points']:,} points{where}, and "
        f"from {summary['stable_points']:,} points drawn at random from surveyed ground that no landslide touches.",
        f"Its kind: {LEARNERS[summary['learner']].label.lower()} ({options}), with both classes weighted equally.",
        f"Its {len(labels)} factors: {'; '.join(labels)}.",
        f"The area was cut into {len(summary['folds'])} compact regions, keeping whole landslides and those that "
        "touch in one region, and each was scored by a model fitted to the others. The AUROC pools these scores, "
        "and its interval comes from resampling the regions. Each landslide counts once.",
    ]
    if disguises := summary.get("disguised_factors"):
        sentences.append(f"Left out for tracing the mapped landslides themselves: {quoted(disguises)}.")
    searches = {"select": "Forward selection of factors", "tune": "Tuning by grid search"}
    chosen = [words for name, words in searches.items() if settings[name]]
    if chosen:
        sentences.append(
            f"{listed(chosen).capitalize()} was repeated inside every fold, without the region held out."
        )
    if "auroc_published" in summary:
        sentences.append(
            "The published score follows Samodra et al. (2022): the AUROC on a random quarter of the points, with "
            "accuracy and kappa from ten random folds of the rest."
        )
    return " ".join(sentences)
