"""A person's own style for a layer. It is no part of an item's identity, so no result goes out of date."""

from pathlib import Path
from typing import Any, Literal

from pydantic import field_validator

from engine.errors import InputError
from engine.project import Item, Layer, Project, Style
from engine.text import msg, quoted, tr
from engine.workflow.kinds import INVENTORY, ZONING
from engine.workflow.settings import Settings, setting

KEEP = msg("unchanged")
RAMPS = {
    "viridis": msg("Purple to yellow"),
    "cividis": msg("Blue to yellow"),
    "magma": msg("Black to cream"),
    "YlOrRd": msg("Yellow to red"),
    "YlOrBr": msg("Yellow to brown"),
    "YlGnBu": msg("Yellow to blue"),
    "Purples": msg("White to purple"),
    "Greys": msg("White to black"),
    "RdBu_r": msg("Blue to red"),
    "RdYlGn_r": msg("Green to red"),
    "gist_earth": msg("Terrain"),
    "twilight": msg("Directions"),
}
"""Those that the window offers. A name with `_r` added or taken off runs the other way."""
COLOURINGS = {"single": msg("One colour"), "type": msg("Type"), "year": msg("Year")}


class StyleOptions(Settings):
    opacity: int | None = setting(
        None,
        msg("Opacity"),
        msg("At 100, the layer hides what is under it."),
        low=0,
        high=100,
        unit="%",
        unset=KEEP,
    )
    colour: str | None = setting(
        None,
        msg("Colour"),
        msg("Of shapes or hatching: a code such as #d55e00, or an English name."),
        unset=KEEP,
    )
    colour_by: Literal["single", "type", "year"] | None = setting(
        None,
        msg("Colour by"),
        msg("Gives landslides a colour for each type or year."),
        labels=COLOURINGS,
        unset=KEEP,
    )
    field: str | None = setting(None, msg("Field"), msg("The field that contains the type or the date."))
    class_colours: tuple[str, ...] = setting(
        (), msg("Colours of classes"), msg("One colour for each class, in the legend's order."), unset=KEEP
    )
    fill: int | None = setting(
        None, msg("Fill"), msg("At 0, only the outline is drawn."), low=0, high=100, unit="%", unset=KEEP
    )
    outline: str | None = setting(None, msg("Outline"), msg("The colour of the outlines."), unset=KEEP)
    width: float | None = setting(
        None, msg("Line width"), msg("Of outlines and lines, in pixels."), low=0.5, high=8, unset=KEEP
    )
    labels: str | None = setting(
        None, msg("Labels"), msg("The field to write on the map. Empty text turns labels off."), unset=KEEP
    )
    ramp: str | None = setting(
        None, msg("Colour ramp"), msg("The name of a matplotlib colour map, such as viridis."), unset=KEEP
    )
    low: float | None = setting(None, msg("From"), msg("The value at the start of the ramp."), unset=KEEP)
    high: float | None = setting(None, msg("To"), msg("The value at the end of the ramp."), unset=KEEP)

    @field_validator("colour", "outline", "class_colours")
    @classmethod
    def _as_codes(cls, given: Any) -> Any:
        if isinstance(given, tuple):
            return tuple(map(_colour_code, given))
        return None if given is None else _colour_code(given)

    @field_validator("ramp")
    @classmethod
    def _known(cls, ramp: str | None) -> str | None:
        return None if ramp is None else Style(kind="ramp", ramp=ramp).ramp


def _colour_code(given: str) -> str:
    from matplotlib.colors import is_color_like, to_hex  # slow to import

    if not is_color_like(given) or given.lower() == "none":
        raise ValueError(tr("Write a code such as #d55e00, or an English name such as red."))
    return to_hex(given)


def options_for(item: Item, layer: Layer) -> set[str]:
    """The options that have an effect on this layer. A zoning's colours are settings of its step."""
    style, found = layer.style, {"opacity"}
    if style.kind == "ramp":
        found |= {"ramp", "low", "high"}
    if style.kind == "shapes":
        found |= {"fill", "outline", "width", "labels"}
    if INVENTORY.holds(item) and layer.file == item.layers[0].file:
        found |= {"colour_by", "field"}
    if style.classes and not ZONING.holds(item):
        found.add("class_colours")
    elif not style.classes and style.kind in ("shapes", "hatch"):
        found.add("colour")
    return found


def layer_named(item: Item, name: str | None) -> Layer:
    layers = {Path(layer.file).stem: layer for layer in item.layers}
    if not layers:
        raise InputError(tr("'{name}' has no layer to draw.", name=item.name), tr("Choose another item."))
    if name is not None and name not in layers:
        raise InputError(
            tr("'{name}' has no layer '{layer}'.", name=item.name, layer=name),
            tr("Choose one of: {names}.", names=quoted(layers)),
            field="layer",
        )
    return layers[name] if name else item.layers[0]


def restyled(project: Project, item: Item, layer: Layer, options: StyleOptions) -> Layer:
    """It may read the layer's fields, and saves nothing."""
    given = options.model_dump(exclude_defaults=True)
    changed = layer
    if {"colour_by", "field"} & given.keys() & options_for(item, layer):
        changed = layer.model_copy(update={"style": _coloured(project, item, layer, options)})
    style = changed.style
    for name in given.keys() - options_for(item, changed):
        raise InputError(
            tr("'{option}' does not apply to this layer.", option=StyleOptions.declared()[name].label),
            tr("Set the colours of a zoning in its table of classes.")
            if ZONING.holds(item) and "colour" in name
            else tr("Leave it out."),
            field=name,
        )
    changes = {
        name: given[name] for name in given.keys() & {"colour", "outline", "width", "ramp", "low", "high"}
    }
    if options.fill is not None:
        changes["fill"] = options.fill / 100
    if options.labels is not None:
        changes["names"] = options.labels and _field_named(project, item, layer, options.labels, "labels")
    if options.class_colours:
        if len(options.class_colours) != len(style.classes):
            raise InputError(
                tr("The number of colours is not the number of classes."),
                tr(
                    "Give one colour for each of: {names}.",
                    names=quoted(str(one.label) for one in style.classes),
                ),
                field="class_colours",
            )
        pairs = zip(style.classes, options.class_colours, strict=True)
        changes["classes"] = tuple(one.model_copy(update={"colour": colour}) for one, colour in pairs)
    style = style.model_copy(update=changes)
    if changes.keys() & {"low", "high"} and (
        style.low >= style.high or (style.logarithmic and style.low <= 0)
    ):
        raise InputError(
            tr("The ramp cannot run from {low:g} to {high:g}.", low=style.low, high=style.high),
            tr("Start above 0, and below the end.") if style.logarithmic else tr("Start below the end."),
            field="low",
        )
    return layer.restyled(style, layer.opacity if options.opacity is None else options.opacity / 100)


def _coloured(project: Project, item: Item, layer: Layer, options: StyleOptions) -> Style:
    from engine.figures.groups import grouped  # loads pandas
    from engine.io.vector import read_fields
    from engine.workflow.field_roles import field_roles

    by = options.colour_by or layer.style.grouping or "type"
    if by == "single":
        return layer.style.model_copy(update={"grouping": None, "field": None, "classes": ()})
    table = read_fields(project.path(item))
    roles = field_roles(project, [item], table)
    if options.field:
        field: str | None = _field_named(project, item, layer, options.field, "field")
    else:
        field = max(
            roles.types if by == "type" else roles.dates, key=lambda name: table[name].count(), default=None
        )
    if field is None:
        raise InputError(
            tr("No field with types was found in '{name}'.", name=item.name)
            if by == "type"
            else tr("No field with dates was found in '{name}'.", name=item.name),
            tr("Choose the field."),
            field="field",
            choices=tuple(table.columns),
        )
    return grouped(layer.style.model_copy(update={"date_order": roles.dates.get(field)}), by, table[field])


def layer_fields(project: Project, item: Item, layer: Layer) -> list[str]:
    from engine.io.vector import field_names  # loads geopandas

    return field_names(project.path(item, layer.file))


def _field_named(project: Project, item: Item, layer: Layer, wanted: str, option: str) -> str:
    fields = layer_fields(project, item, layer)
    if found := [field for field in fields if field.casefold() == wanted.casefold()]:
        return found[0]
    raise InputError(
        tr("'{name}' has no field '{field}'.", name=item.name, field=wanted),
        tr("Choose one of: {names}.", names=quoted(fields)),
        field=option,
        choices=tuple(fields),
    )
