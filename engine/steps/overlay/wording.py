"""An overlay, its scheme and the consistency of its comparisons, in words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.judgement.rules import MOST_INCONSISTENT
from engine.maps.wording import ZONINGS, describe_map, share_text
from engine.project import Item, Project
from engine.steps.overlay.record import OverlayFactor, OverlayRecord
from engine.text import hint, number, sentences, tr
from engine.training.edited import title_for
from engine.workflow.description import Description

if TYPE_CHECKING:
    from engine.judgement.ahp import Priorities


def judgement_text(first: str, second: str, times: float) -> str:
    if times == 1:
        return tr("'{first}' and '{second}' are equally important", first=first, second=second)
    more, less = (first, second) if times > 1 else (second, first)
    return tr(
        "'{more}' is {times:.2g} times as important as '{less}'",
        more=more,
        less=less,
        times=max(times, 1 / times),
    )


def consistency_in_words(found: Priorities, names: Sequence[str]) -> str:
    if not (spoiler := found.spoiler):
        return tr(
            "The comparisons agree well enough: the consistency ratio is {ratio:.3f}.", ratio=found.ratio
        )
    pair = names[spoiler.first], names[spoiler.second]
    return sentences(
        tr(
            "The comparisons contradict each other: the consistency ratio is {ratio:.3f}, and should be "
            "{most} or less.",
            ratio=found.ratio,
            most=MOST_INCONSISTENT,
        ),
        tr(
            "The most inconsistent comparison says that {given}. If instead {better}, the ratio would be "
            "{ratio:.3f}.",
            given=judgement_text(*pair, spoiler.given),
            better=judgement_text(*pair, spoiler.better),
            ratio=spoiler.ratio,
        ),
    )


def describe(project: Project, item: Item) -> Description:
    record, words = item.read(OverlayRecord), describe_map(project, item)
    numbers = [(tr("Scheme"), record.scheme)] if record.scheme else []
    numbers += [
        (tr("Weight of {factor}", factor=title_for(project, factor.name)), number(factor.weight, ".1%"))
        for factor in record.factors
    ]
    if record.consistency_ratio is not None:
        numbers.append((tr("Consistency ratio"), number(record.consistency_ratio, ".3f")))
    notices = [
        tr(
            "'{factor}' has no value on {share} of the slopes. Its middle rating is used there.",
            factor=factor.name,
            share=share_text(factor.gap_share),
        )
        for factor in record.factors
        if factor.gap_share
    ]
    notices += [
        sentences(
            tr("All the slopes have the same rating for '{factor}'.", factor=factor.name),
            hint(tr("Check that the scheme is in the factor's units.")),
        )
        for factor in record.factors
        if len({entry.rating for entry in factor.classes if entry.share}) == 1
    ]
    caution = tr(
        "If they were chosen by looking at the mapped landslides, a test on those landslides gives too high "
        "a score."
    )
    flattery = [caution] if record.landslides_km2 else []
    return replace(
        words,
        details=[tr("It is based on ratings and weights that a person chose."), *flattery, *words.details],
        numbers=[*numbers, *words.numbers],
        notices=[*notices, *words.notices],
    )


def method(project: Project, item: Item) -> str:
    assert item.recipe
    record = item.read(OverlayRecord)
    judgements = [
        judgement_text(title_for(project, row["factor"]), title_for(project, row["against"]), row["times"])
        for row in item.recipe.settings["comparisons"]
    ]
    return sentences(
        tr("The scheme is called '{title}'.", title=record.scheme) if record.scheme else None,
        tr(
            "Each class of each factor was rated by hand. A cell's value is the weighted sum of its "
            "ratings. It is scaled so that the lowest possible sum is 0 and the highest is 1."
        ),
        *(_factor_in_words(project, factor) for factor in record.factors),
        tr(
            "The weights come from pairwise comparisons (Saaty 1977), with a consistency ratio of "
            "{ratio:.3f}: {judgements}.",
            ratio=record.consistency_ratio,
            judgements=judgements,
        )
        if judgements
        else tr("The weights were set by hand."),
        tr(
            "Where a factor has no value, the middle of its ratings is used, and the cell is marked as unreliable."
        )
        if record.outside_share
        else None,
        tr(
            "The values were divided into {zones} zones ({zoning}). Ground under {degrees}° was classed as level.",
            zones=len(record.zones),
            zoning=ZONINGS[record.zoning],
            degrees=record.least_slope,
        ),
        tr("Every cell that a mapped landslide touches was then put in the highest zone.")
        if record.landslides_km2
        else None,
    )


def heading_of(project: Project, factor: OverlayFactor) -> str:
    title = title_for(project, factor.name)
    return tr("{label} ({unit})", label=title, unit=factor.unit) if factor.unit else title


def _factor_in_words(project: Project, factor: OverlayFactor) -> str:
    return tr(
        "{factor} has the weight {weight:.3f}, and the ratings {ratings}.",
        factor=heading_of(project, factor),
        weight=factor.weight,
        ratings=[tr("{rating:g} for '{label}'", rating=c.rating, label=c.label) for c in factor.classes],
    )
