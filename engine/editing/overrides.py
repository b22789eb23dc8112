"""Zones that the geologist sets by hand. They are an item of their own, which every zoning reads and none replaces."""

from collections.abc import Sequence
from datetime import date

import geopandas as gpd
import pandas as pd
import shapely

from engine.editing.own_items import replacing, withdraw
from engine.errors import InputError
from engine.grid import Bounds
from engine.inventory.dates import iso_text, read_date
from engine.io.vector import read_vectors, write_vectors
from engine.project import Layer, Project, Style
from engine.text import quoted, tr
from engine.text.phrases.maps import HIGH, LOW, MODERATE
from engine.workflow.kinds import OVERRIDES, ZONING
from engine.workflow.kinds.zoning import OVERRIDES_FILE, OverridesRecord

FIELDS = {
    "number": "int64",
    "zone": "int64",
    "classes": "int64",
    "reason": "str",
    "author": "str",
    "date": "str",
}
"""`classes` is how many the zoning had, without which the number of the `zone` would mean nothing."""


def class_names(project: Project) -> list[str]:
    """Of the latest zoning, or the usual ones, from the lowest up."""
    zonings = ZONING.items(project)
    labels = [one.label for one in ZONING.read(zonings[-1]).ranked] if zonings else [LOW, MODERATE, HIGH]
    return list(map(str, labels))


def read_overrides(project: Project, classes: int | None = None) -> gpd.GeoDataFrame:
    """In the order in which they were made; a later one lies on top. With `classes`, for a zoning of so many."""
    if not (items := OVERRIDES.items(project)):
        return gpd.GeoDataFrame(
            pd.DataFrame(columns=list(FIELDS)).astype(FIELDS), geometry=[], crs=project.grid.crs
        )
    overrides = read_vectors(project.path(items[0]))
    for row in overrides[overrides["classes"] != classes].itertuples() if classes else ():
        raise InputError(
            tr(
                "Override {number} was made for a zoning of {then} classes, and this one has {now}.",
                number=row.number,
                then=row.classes,
                now=classes,
            ),
            tr("Keep the number of classes, or remove the override and draw it again afterwards."),
            field="classes",
        )
    return overrides


def listed_overrides(project: Project) -> list[tuple[int, str, Bounds]]:
    """Each one's number, a line about it, and its bounds."""
    names = class_names(project)
    return [
        (
            row.number,
            f"{row.number}. {names[row.zone - 1] if row.classes == len(names) else row.zone}: {row.reason} "
            f"({row.author}, {row.date})",
            row.geometry.bounds,
        )
        for row in read_overrides(project).itertuples()
    ]


def checked_override(
    project: Project, zone: str, reason: str, author: str, when: str | None
) -> tuple[int, int, str, str, str]:
    """The values of the `FIELDS` that follow the number."""
    names = class_names(project)
    known = {key: number for number, name in enumerate(names, 1) for key in (str(number), name.casefold())}
    if (chosen := known.get(zone.strip().casefold())) is None:
        raise InputError(
            tr("The zoning has no class '{name}'.", name=zone),
            tr("Choose {names:or}.", names=quoted(names)),
            field="zone",
            choices=tuple(names),
        )
    for field, text, cause in (
        ("reason", reason, tr("An override needs a reason.")),
        ("author", author, tr("An override needs an author.")),
    ):
        if not text.strip():
            raise InputError(cause, tr("The report lists it."), field=field)
    day = iso_text(read_date(when, field="date")) if when and when.strip() else date.today().isoformat()
    return chosen, len(names), reason.strip(), author.strip(), day


def add_overrides(
    project: Project,
    shapes: Sequence[shapely.Geometry],
    zone: str,
    reason: str,
    author: str,
    when: str | None = None,
) -> list[int]:
    """`zone` is a class's name or number. Returns the numbers of the new overrides."""
    facts = checked_override(project, zone, reason, author, when)
    shapes = shapely.make_valid(shapes, method="structure", keep_collapsed=False)
    if (
        not len(shapes)
        or not shapely.area(shapely.intersection(shapes, shapely.box(*project.grid.bounds))).all()
    ):
        raise InputError(
            tr("An outline is outside the study area, or has no area."), tr("Draw it again, on the map.")
        )
    earlier = read_overrides(project)
    numbers = [int(earlier["number"].to_numpy().max(initial=0)) + n for n in range(1, len(shapes) + 1)]
    values = numbers, *facts
    new = gpd.GeoDataFrame(dict(zip(FIELDS, values, strict=True)), geometry=shapes, crs=earlier.crs)
    _write(project, pd.concat([earlier, new], ignore_index=True))
    return numbers


def remove_override(project: Project, number: int) -> None:
    overrides = read_overrides(project)
    if number not in (numbers := overrides["number"].tolist()):
        remedy = tr("Choose {numbers:or}.", numbers=numbers) if numbers else ""
        raise InputError(tr("There is no override {number}.", number=number), remedy, field="remove")
    _write(project, overrides[overrides["number"] != number])


def _write(project: Project, overrides: gpd.GeoDataFrame) -> None:
    earlier = next(iter(OVERRIDES.items(project)), None)
    if overrides.empty:
        withdraw(project, earlier)
        return
    with replacing(project, earlier, OVERRIDES.name, OVERRIDES.name) as draft:
        write_vectors(draft.path(OVERRIDES_FILE), overrides, geometry_type="Unknown")
        draft.layers = [Layer(file=OVERRIDES_FILE, style=Style(kind="shapes", colour="#111111", fill=0))]
        draft.record = OverridesRecord(count=len(overrides))
