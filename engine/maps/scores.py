"""A score in plain words, for models, maps, tests and documents alike."""

from engine.modelling.credibility import Grade, Skill, kappa_band
from engine.text import msg, number, quoted, tr, trn
from engine.workflow.kinds.scores import Basis, Disguises, Score

GRADES = {
    Grade.POOR: msg("poor"),
    Grade.WEAK: msg("weak"),
    Grade.FAIR: msg("fair"),
    Grade.GOOD: msg("good"),
    Grade.VERY_GOOD: msg("very good"),
}
AGREEMENTS = {
    "none": msg("none"),
    "minimal": msg("minimal"),
    "weak": msg("weak"),
    "moderate": msg("moderate"),
    "strong": msg("strong"),
    "almost perfect": msg("almost perfect"),
}


def agreement(kappa: float) -> str:
    return tr("{kappa:.2f} (agreement: {band})", kappa=kappa, band=AGREEMENTS[kappa_band(kappa)])


def with_interval(skill: Skill) -> str:
    return tr(
        "{auroc:.2f} (95% interval {low:.2f} to {high:.2f})",
        auroc=skill.auroc,
        low=skill.low,
        high=skill.high,
    )


def held_by_whole_area(score: Score) -> str:
    """For a result that ranked level ground too."""
    return tr(
        "The most susceptible 20% of the area contains {share:.0%} of the landslides kept aside for testing.",
        share=score.top_fifth_share,
    )


def counted_once(scored_on: str) -> str:
    if scored_on == "source":
        return tr(
            "Each landslide counts once, through random points in its source. It is compared with surveyed "
            "slopes that no landslide touches."
        )
    return tr(
        "Each landslide counts once, through random points in its outline. It is compared with surveyed "
        "slopes that no landslide touches."
    )


def guessing(skill: Skill) -> str:
    return tr(
        "Its AUROC is {auroc:.2f} ({low:.2f} to {high:.2f}). Landslides placed at random score {chance:.2f}.",
        auroc=skill.auroc,
        low=skill.low,
        high=skill.high,
        chance=skill.chance,
    )


def graded(skill: Skill) -> str:
    worst, best = skill.grades
    if worst == best:
        return tr(
            "The AUROC is {auroc:.2f} ({low:.2f} to {high:.2f}), which is {grade}.",
            auroc=skill.auroc,
            low=skill.low,
            high=skill.high,
            grade=GRADES[best],
        )
    return tr(
        "The AUROC is {auroc:.2f} ({low:.2f} to {high:.2f}), which is between {worst} and {best}.",
        auroc=skill.auroc,
        low=skill.low,
        high=skill.high,
        worst=GRADES[worst],
        best=GRADES[best],
    )


def against_slope(skill: Skill) -> str:
    if skill.beats_slope:
        return tr("It is better than slope alone, which scores {slope:.2f}.", slope=skill.slope)
    return tr("It is not clearly better than slope alone, which scores {slope:.2f}.", slope=skill.slope)


def only_regional(skill: Skill) -> list[str]:
    if not skill.is_only_regional:
        return []
    return [
        tr(
            "Within a region the AUROC is only {auroc:.2f}. The model finds differences between large "
            "areas, but few between neighbouring slopes.",
            auroc=skill.within_regions,
        )
    ]


def weaknesses(skill: Skill) -> list[str]:
    return [*only_regional(skill), *_no_gain(skill)]


def in_plain_words(score: Score | None) -> list[str]:
    """For a planner. The bare number is left out where it would mislead, but never that slope alone does as well."""
    if score is None or score.skill.is_guesswork:
        return []
    if not score.can_stand_alone:
        return weaknesses(score.skill)
    ranked = tr(
        "The model was scored on parts of the area that were not used to train it. It ranked a landslide "
        "above a stable place {times:.0f} times in 100 (AUROC {auroc:.2f}). Guessing gives {chance:.0f} in "
        "100.",
        times=100 * score.auroc,
        chance=100 * score.auroc_chance,
        auroc=score.auroc,
    )
    return [ranked, against_slope(score.skill)]


def rests_on(basis: Basis) -> str:
    if not basis.landslides:
        return tr(
            "This is a ready-made model from other regions. It uses only the shape of the terrain, and no "
            "local landslides."
        )
    return trn(
        "This is a ready-made model from other regions, adjusted with {count:,} local landslide.",
        "This is a ready-made model from other regions, adjusted with {count:,} local landslides.",
        basis.landslides,
    )


def scored_elsewhere(basis: Basis) -> str:
    figures = {
        "sets": basis.sets,
        "mean": basis.mean_auroc,
        "low": basis.lowest_auroc,
        "high": basis.highest_auroc,
        "slope": basis.mean_auroc_slope,
    }
    if not basis.tried_with:
        return tr(
            "On {sets} inventories elsewhere, maps made without local landslides scored an AUROC of "
            "{low:.2f} to {high:.2f}. The average was {mean:.2f}. Guessing gives 0.50, and slope alone "
            "{slope:.2f}.",
            **figures,
        )
    return tr(
        "On {sets} inventories elsewhere, maps made from up to {given} local landslides scored an AUROC of "
        "{low:.2f} to {high:.2f}. The average was {mean:.2f}. Guessing gives 0.50, and slope alone "
        "{slope:.2f}.",
        given=basis.tried_with,
        **figures,
    )


def without_score(basis: Basis) -> list[str]:
    """What stands in for a score."""
    return [
        rests_on(basis),
        tr("It has no score here, so it is only a first guide."),
        scored_elsewhere(basis),
    ]


def suspicions(found: Disguises) -> list[str]:
    """What to say before any score."""
    if not (names := quoted([suspect.factor for suspect in found.suspect_factors], 6)):
        return []
    said = [tr("Do not trust this score yet: {names} may only repeat the inventory.", names=names)]
    if found.auroc_without_suspects is not None:
        said.append(
            tr("Without {names} the AUROC is {auroc:.2f}.", names=names, auroc=found.auroc_without_suspects)
        )
    return said


def disguises(found: Disguises) -> list[str]:
    names = quoted(found.disguised_factors, 6)
    return (
        [tr("Factors left out because they only repeat the inventory: {names}.", names=names)]
        if names
        else []
    )


def baselines(skill: Skill) -> list[tuple[str, str]]:
    return [
        (tr("Slope alone"), number(skill.slope, ".2f")),
        (tr("Chance level"), number(skill.chance, ".2f")),
    ]


def _no_gain(skill: Skill) -> list[str]:
    if skill.beats_slope:
        return []
    return [
        tr("The model is not clearly better than slope alone, which scores {slope:.2f}.", slope=skill.slope)
    ]
