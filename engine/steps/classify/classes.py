"""A factor's classes as an edit leaves them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.errors import InputError
from engine.figures.palette import class_colour
from engine.judgement.classes import FLAT, Classing
from engine.project import Item
from engine.steps.classify.settings import ClassifySettings
from engine.text import quoted, tr
from engine.workflow.kinds import CATEGORY

RAMP = "viridis"


@dataclass(frozen=True)
class EditedClasses:
    classing: Classing
    names: tuple[str, ...]
    """What the table of an edit calls each class of the `classing`."""
    labels: tuple[str, ...]
    colours: tuple[str, ...]
    """Merged classes have the same."""

    @classmethod
    def of(cls, item: Item, settings: ClassifySettings) -> EditedClasses:
        classing, names, colours = _unedited(item, settings.limits)
        places = cls(classing, names, classing.keys, tuple(colours)).places
        labels, chosen = list(classing.keys), dict[int, str]()
        for row in settings.classes:
            if row.class_ not in places:
                raise InputError(
                    tr("'{name}' has no class '{unknown}'.", name=item.name, unknown=row.class_),
                    tr("Its classes are {names}.", names=quoted(names, 20)),
                    field="classes",
                )
            if (place := places[row.class_]) in chosen:
                raise InputError(
                    tr("The class '{name}' is listed twice.", name=row.class_),
                    tr("Remove one of the rows."),
                    field="classes",
                )
            labels[place], chosen[place] = row.label or labels[place], row.colour or ""
        # Of merged classes, the first decides, and a chosen colour comes before any other.
        by_label = dict(reversed(list(zip(labels, colours, strict=True))))
        by_label |= {labels[place]: chosen[place] for place in sorted(chosen, reverse=True) if chosen[place]}
        return cls(classing, names, tuple(labels), tuple(by_label[label] for label in labels))

    @cached_property
    def places(self) -> dict[str, int]:
        """Of each class, by its name or else its code."""
        by_code = {str(code): place for place, code in enumerate(self.classing.codes)}
        return by_code | {name: place for place, name in enumerate(self.names)}

    @property
    def codes(self) -> tuple[int, ...]:
        """Merged classes take the code of the first. The others keep theirs."""
        own = self.classing.codes or range(1, len(self.labels) + 1)
        return tuple(own[self.labels.index(label)] for label in self.labels)


def _unedited(item: Item, limits: tuple[float, ...]) -> tuple[Classing, tuple[str, ...], list[str]]:
    if CATEGORY.holds(item):
        if limits:
            raise InputError(
                tr("'{name}' already has classes, so it cannot be divided at limits.", name=item.name),
                tr("Leave out the limits. To merge classes, give them the same label."),
                field="limits",
            )
        classing = Classing.of_codes(CATEGORY.read(item).classes)
        own = {entry.value: entry.colour for entry in item.layers[0].style.classes}
        return (
            classing,
            classing.keys,
            [own.get(code, class_colour(n)) for n, code in enumerate(classing.codes)],
        )
    if not limits:
        raise InputError(
            tr("'{name}' is a measured factor, and has no classes yet.", name=item.name),
            tr("Give the values at which a new class begins."),
            field="limits",
        )
    from matplotlib import colormaps, colors  # slow to load, and factors of classes do without

    classing = Classing.cut(limits, is_direction=item.output == "aspect")
    names = tuple(key if key == FLAT else str(n) for n, key in enumerate(classing.keys, 1))
    if classing.has_flat:
        return classing, names, [class_colour(n) for n in range(len(names))]
    return classing, names, [colors.to_hex(c) for c in colormaps[RAMP](np.linspace(0.1, 0.95, len(names)))]
