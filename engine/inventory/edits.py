"""Edits as plain records of what each touched landslide becomes."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import shapely
from shapely import Geometry

from engine.errors import InputError
from engine.inventory import outlines
from engine.inventory.fields import merged_values
from engine.text import tr


@dataclass(frozen=True, slots=True)
class Feature:
    shape: Geometry
    values: Mapping[str, Any] = field(default_factory=dict)
    """The fields that are not empty."""


Features = Mapping[int, Feature]


@dataclass(frozen=True)
class Edit:
    title: str
    """As the undo history shows it."""
    changed: Mapping[int, Feature | None] = field(default_factory=dict)
    """By id; None deletes."""
    added: tuple[Feature, ...] = ()
    """They get ids that no landslide of the inventory has ever had."""

    @property
    def is_empty(self) -> bool:
        return not self.changed and not self.added


def draw(shape: Geometry, **values: Any) -> Edit:
    title = tr("Draw outline") if shape.area else tr("Draw line") if shape.length else tr("Draw point")
    return Edit(title, added=(Feature(shape, values),))


def delete(ids: Iterable[int]) -> Edit:
    return Edit(tr("Delete"), dict.fromkeys(ids))


def set_shape(features: Features, id_: int, shape: Geometry, title: str) -> Edit:
    return Edit(title, {id_: Feature(outlines.checked(shape), features[id_].values)})


def set_value(features: Features, ids: Iterable[int], name: str, value: Any) -> Edit:
    changed = {}
    for id_ in ids:
        if (old := features[id_]).values.get(name) != value:
            values = {**old.values, name: value}
            if value is None:
                del values[name]
            changed[id_] = Feature(old.shape, values)
    return Edit(tr("Set {field}", field=name), changed)


def divide(features: Features, fragments: Mapping[int, list[Geometry]]) -> Edit:
    """The first piece of each landslide keeps its id, and all keep its fields."""
    return Edit(
        tr("Split"),
        {id_: Feature(shapes[0], features[id_].values) for id_, shapes in fragments.items()},
        tuple(
            Feature(shape, features[id_].values) for id_, shapes in fragments.items() for shape in shapes[1:]
        ),
    )


def split(features: Features, ids: Iterable[int], line: Geometry) -> Edit:
    """Split those of the landslides that the line cuts right across."""
    fragments, failure = (
        {},
        InputError(tr("The line touches no outline."), tr("Draw it all the way across an outline.")),
    )
    for id_ in ids:
        try:
            fragments[id_] = outlines.split(features[id_].shape, line)
        except InputError as error:
            failure = error
    if not fragments:
        raise failure
    return divide(features, fragments)


def reshape(features: Features, ids: Collection[int], line: Geometry) -> Edit:
    """Reshape the one landslide whose outline the line crosses at least twice."""
    crossed = [i for i in ids if shapely.get_num_geometries(features[i].shape.boundary & line) > 1]
    if len(crossed) > 1:
        raise InputError(tr("The line crosses several outlines."), tr("Select the one to reshape first."))
    if not crossed:
        raise InputError(
            tr("The line does not cross an outline twice."),
            tr("Draw it so that it crosses the outline twice."),
        )
    return set_shape(features, crossed[0], outlines.reshaped(features[crossed[0]].shape, line), tr("Reshape"))


def merge(features: Features, ids: Collection[int]) -> Edit:
    """The largest keeps its id and its values; the others fill in what it leaves empty."""
    if len(ids) < 2:
        raise InputError(
            tr("Merging needs two or more shapes."), tr("Press Shift or Ctrl while you select them.")
        )
    first, *others = ordered = sorted(ids, key=lambda id_: (-features[id_].shape.area, id_))
    shape = outlines.merged([features[id_].shape for id_ in ordered])
    whole = Feature(shape, merged_values(features[id_].values for id_ in ordered))
    return Edit(tr("Merge"), {first: whole, **dict.fromkeys(others)})
