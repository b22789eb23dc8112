"""What a scheme must be, the weights that follow from it, and what it needs of a project."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.judgement.rules import MOST_COMPARED
from engine.maps.step import map_inputs
from engine.project import Need, Project
from engine.steps.overlay.settings import OverlaySettings
from engine.steps.overlay.wording import consistency_in_words
from engine.text import quoted, tr, trn
from engine.training.edited import edit_need, factor_need

if TYPE_CHECKING:
    from engine.judgement.ahp import Priorities


def check_scheme(scheme: OverlaySettings) -> None:
    """All that can be told without a project."""
    if not scheme.ratings:
        raise InputError(
            tr("The scheme rates no factor."),
            tr("Rate the classes of a factor, or load a scheme from a file."),
        )
    for factor in scheme.factors:
        rows = scheme.ratings_of(factor)
        if len({row.class_ is None for row in rows}) > 1:
            raise InputError(
                tr("The scheme rates '{name}' both by classes and by values.", name=factor),
                tr("Give a class in each of its rows, or in none."),
            )
        if len({(row.class_, row.from_) for row in rows}) < len(rows):
            raise InputError(
                tr("The scheme rates a class of '{name}' twice.", name=factor), tr("Remove one of the rows.")
            )
    weights = weights_of(scheme)[0]
    if not any(
        weight and len({row.rating for row in scheme.ratings_of(factor)}) > 1
        for factor, weight in zip(scheme.factors, weights, strict=True)
    ):
        raise InputError(
            tr("The scheme gives every place the same value."),
            tr("Give different ratings to the classes of a factor whose weight is above 0."),
        )


def weights_of(scheme: OverlaySettings) -> tuple[tuple[float, ...], Priorities | None]:
    """In the order of the factors, adding up to 1; and the outcome of the comparisons, if there are any."""
    factors = scheme.factors
    if scheme.weights and scheme.comparisons:
        raise InputError(tr("The scheme has both weights and comparisons."), tr("Keep only one of the two."))
    named = [row.factor for row in scheme.weights]
    named += [name for row in scheme.comparisons for name in (row.factor, row.against)]
    if unrated := [name for name in dict.fromkeys(named) if name not in factors]:
        raise InputError(
            tr("The scheme has no ratings for {names}.", names=quoted(unrated)),
            tr("Rate the classes of every factor, or remove the factor from the scheme."),
        )
    if scheme.comparisons:
        found = _compared(scheme, factors)
        return found.weights, found
    times = Counter(named or factors * (len(factors) == 1))
    if wrong := [name for name in factors if times[name] != 1]:
        raise InputError(
            tr("The scheme has no weight, or more than one, for {names}.", names=quoted(wrong)),
            tr("Give each factor one weight, or compare the factors in pairs."),
        )
    typed = {row.factor: row.weight for row in scheme.weights} or {factors[0]: 1.0}
    return tuple(typed[name] / (sum(typed.values()) or 1) for name in factors), None


def _compared(scheme: OverlaySettings, factors: Sequence[str]) -> Priorities:
    from engine.judgement.ahp import priorities  # loads NumPy

    require_comparable(len(factors))
    pairs = Counter(frozenset((row.factor, row.against)) for row in scheme.comparisons)
    for pair in (*combinations(factors, 2), *((name, name) for name in factors)):
        if pairs[frozenset(pair)] != len(set(pair)) - 1:
            raise InputError(
                tr(
                    "The comparison of '{first}' with '{second}' is missing or repeated.",
                    first=pair[0],
                    second=pair[1],
                ),
                tr("Compare each pair of different factors once."),
            )
    judgements = {
        (factors.index(row.factor), factors.index(row.against)): row.times for row in scheme.comparisons
    }
    return priorities(len(factors), judgements)


def require_comparable(count: int) -> None:
    if count > MOST_COMPARED:
        raise InputError(
            tr("No more than {most} factors can be compared in pairs.", most=MOST_COMPARED),
            tr("Use fewer factors, or type the weights."),
        )


def inputs(project: Project, settings: OverlaySettings) -> dict[str, Need]:
    check_scheme(settings)
    if (compared := weights_of(settings)[1]) and compared.spoiler and not settings.accept_inconsistent:
        raise InputError(
            consistency_in_words(compared, settings.factors),
            tr("Change the comparisons, or accept them with a warning on the map."),
            field="accept_inconsistent",
        )
    wanted = {f"factor {name}": factor_need(project, name) for name in settings.factors}
    lacking = [str(need.name) for need in wanted.values() if need.name and not need.find(project.items)]
    if lacking:
        raise InputError(
            trn(
                "The scheme rates a factor that the project lacks: {names}.",
                "The scheme rates factors that the project lacks: {names}.",
                len(lacking),
                names=quoted(lacking),
            ),
            tr("Add each factor with that name and in the scheme's units, or remove it from the scheme."),
        )
    edits = {f"edit {name}": edit_need(name) for name in settings.factors if settings.is_by_class(name)}
    return map_inputs() | wanted | edits
