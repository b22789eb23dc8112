"""A comparison in plain words, from its record."""

from engine.maps.scores import counted_once
from engine.modelling.credibility import Skill
from engine.project import Item, Project
from engine.text import number, quoted, sentences, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds import COMPARISON
from engine.workflow.kinds.comparison import ComparisonRecord, Contest, SideScore
from engine.workflow.kinds.maps import NEARLY_ALL


def describe(project: Project, item: Item) -> Description:
    record = COMPARISON.read(item)
    first, second, scores = record.first.map, record.second.map, record.scores
    zones = tr(
        "{both:.0%} of the slopes are in a high zone on both maps, {first_only:.0%} only on '{first}', and "
        "{second_only:.0%} only on '{second}'.",
        both=record.high_in_both,
        first_only=record.high_in_first_only,
        second_only=record.high_in_second_only,
        first=first,
        second=second,
    )
    notices = [
        tr(
            "'{name}' is unreliable on {share:.0%} of its slopes. These slopes are also compared.",
            name=side.map,
            share=side.guessed_share,
        )
        for side in (record.first, record.second)
        if side.guessed_share > 1 - NEARLY_ALL
    ]
    if record.shared_part < NEARLY_ALL:
        notices.append(
            tr(
                "Only the area that both maps cover is compared: {share:.0%} of it.",
                share=record.shared_part,
            )
        )
    if not record.mean_rank_change:
        notices.append(tr("The two maps rank all places in the same order."))
    change = tr("Mean change of rank"), tr("{points:.0f} in 100", points=record.mean_rank_change)
    if not scores:
        unscored = tr("There are no landslides for a score, so it is not known which map is better.")
        return Description(zones, [unscored], numbers=[change], notices=notices)
    sides = (first, scores.first), (second, scores.second)
    warnings = [warning for name, side in sides if (warning := _warning(name, side, scores))]
    numbers = [
        *(
            (_score_label(name, side), _between(side.auroc, side.auroc_low, side.auroc_high))
            for name, side in sides
        ),
        (
            tr("Second AUROC minus first"),
            tr(
                "{difference:+.3f} ({low:+.3f} to {high:+.3f})",
                difference=scores.difference,
                low=scores.difference - scores.noise,
                high=scores.difference + scores.noise,
            ),
        ),
        (tr("AUROC of slope alone"), number(scores.auroc_slope, ".2f")),
        (tr("Landslides scored"), number(scores.landslides)),
        (tr("Left out because they touch a known landslide"), number(scores.left_out)),
        change,
    ]
    return Description(_outcome(record, scores), [zones, *_how(record, scores)], warnings, numbers, notices)


def _score_label(name: str, side: SideScore) -> str:
    if side.scored_by == "seen":
        return tr("AUROC of '{name}', on its training landslides", name=name)
    return tr("AUROC of '{name}'", name=name)


def _between(auroc: float, low: float, high: float) -> str:
    return tr("{auroc:.2f} ({low:.2f} to {high:.2f})", auroc=auroc, low=low, high=high)


def _warning(name: str, side: SideScore, scores: Contest) -> str | None:
    if side.scored_by == "seen":
        return tr("'{name}' was trained on these landslides, so its score is too high.", name=name)
    if Skill(side.auroc, side.auroc_low, side.auroc_high, scores.auroc_chance).is_guesswork:
        return tr("On these landslides, '{name}' is not clearly better than guessing.", name=name)
    return None


def _outcome(record: ComparisonRecord, scores: Contest) -> str:
    sides = [(record.first.map, scores.first.auroc), (record.second.map, scores.second.auroc)]
    (name, auroc), (other, rival) = reversed(sides) if scores.difference > 0 else sides
    said = {"name": name, "auroc": auroc, "other": other, "rival": rival, "noise": scores.noise}
    if scores.better:
        return tr(
            "'{name}' is the better map: its AUROC is {auroc:.2f}, compared with {rival:.2f} for '{other}'. "
            "The difference is larger than its uncertainty ({noise:.3f}).",
            **said,
        )
    if "seen" in (scores.first.scored_by, scores.second.scored_by):
        return tr(
            "It is not known which map is better. Compare them on landslides that neither was trained on."
        )
    return tr(
        "Neither map is clearly better: '{name}' has an AUROC of {auroc:.2f}, and '{other}' of {rival:.2f}. "
        "The uncertainty of the difference is {noise:.3f}.",
        **said,
    )


def _how(record: ComparisonRecord, scores: Contest) -> list[str]:
    sides = (record.first.map, scores.first), (record.second.map, scores.second)
    refitted = [name for name, side in sides if side.scored_by == "folds"]
    said = [
        trn(
            "Both were scored on the same {count:,} landslide of {names}.",
            "Both were scored on the same {count:,} landslides of {names}.",
            scores.landslides,
            names=quoted(scores.inventories),
        )
    ]
    if refitted:
        said.append(
            trn(
                "{names} used them for training, so each region was scored by its model trained without "
                "that region.",
                "{names} used them for training, so each region was scored by their models trained without "
                "that region.",
                len(refitted),
                names=quoted(refitted),
            )
        )
    elif all(side.scored_by == "map" for _, side in sides):
        said.append(tr("No model was trained on them."))
    return said


def method(project: Project, item: Item) -> str:
    record = COMPARISON.read(item)
    start = tr(
        "'{first}' and '{second}' were compared cell by cell: by zone, without the mapped landslides, and by each "
        "cell's rank among the slopes that both cover.",
        first=record.first.map,
        second=record.second.map,
    )
    if not record.scores:
        return start
    return sentences(
        start,
        *_how(record, record.scores),
        counted_once(record.scores.scored_on),
        tr("The 95% interval of the difference comes from resampling the same regions for both maps."),
    )
