"""A scheme's ratings, matched to a project's factors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NoReturn

from engine.errors import InputError
from engine.judgement.classes import Classing, span_text
from engine.judgement.overlay import RatedFactor
from engine.project import Item
from engine.steps.overlay.settings import OverlaySettings
from engine.text import quoted, tr, trn
from engine.workflow.kinds import CATEGORY
from engine.workflow.kinds.terrain import EditedRecord


@dataclass(frozen=True, eq=False)
class RatedLayer:
    name: str
    item: Item
    classing: Classing
    rated: RatedFactor
    floor: float | None = None
    """Of a measure whose lowest class has a beginning. Values below it have no rating."""

    @classmethod
    def of(cls, scheme: OverlaySettings, name: str, weight: float, item: Item) -> RatedLayer:
        rows = scheme.ratings_of(name)
        span = min(row.rating for row in rows), max(row.rating for row in rows)
        if scheme.is_by_class(name) != CATEGORY.holds(item):
            raise InputError(
                tr("The scheme rates values of '{name}', but here it is a factor of classes.", name=name)
                if CATEGORY.holds(item)
                else tr("The scheme rates classes of '{name}', but here it is a measured factor.", name=name),
                tr("Rate it again, or add the factor as the scheme expects it."),
            )
        if CATEGORY.holds(item):
            found = class_ratings(item, {str(row.class_): row.rating for row in rows})
            require_rated(name, [label for label, rating in found.items() if rating is None])
            classing = Classing.of_codes(CATEGORY.read(item).classes)
            return cls(
                name, item, classing, RatedFactor(weight, tuple(found[k] or 0 for k in classing.keys), *span)
            )
        rows.sort(key=lambda row: -float("inf") if row.from_ is None else row.from_)
        classing = Classing.cut([row.from_ or 0 for row in rows[1:]], is_direction=item.output == "aspect")
        # Ground that faces no way takes the lowest rating.
        ratings = (*(row.rating for row in rows), *[span[0]] * classing.has_flat)
        return cls(name, item, classing, RatedFactor(weight, ratings, *span), rows[0].from_)

    def refuse_low_values(self) -> NoReturn:
        raise _unrated(self.name, [span_text(None, self.floor)])


def class_ratings(item: Item, given: Mapping[str, float | None]) -> dict[str, float | None]:
    """By label. A class that was relabelled or merged keeps the rating that all its originals share."""
    members = item.read(EditedRecord).members if item.supersedes else {}

    def rating(code: int, label: str) -> float | None:
        shared = {given.get(member) for member in members.get(code, ())}
        return given.get(label, shared.pop() if len(shared) == 1 else None)

    return {label: rating(code, label) for code, label in CATEGORY.read(item).classes.items()}


def require_rated(name: str, unrated: Sequence[str]) -> None:
    if unrated:
        raise _unrated(name, unrated)


def _unrated(name: str, classes: Sequence[str]) -> InputError:
    return InputError(
        trn(
            "A class of '{name}' has no rating: {classes}.",
            "Classes of '{name}' have no rating: {classes}.",
            len(classes),
            name=name,
            classes=quoted(classes, 12),
        ),
        tr("Rate every class, or give it the label that the scheme uses."),
    )
