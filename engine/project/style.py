"""How a layer looks, stated once for the canvas, the map sheet and every export."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import ConfigDict, StringConstraints, field_validator

from engine.frozen_model import FrozenModel
from engine.text import Stored, tr

FileName = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_-]*\.(tif|gpkg)$")]
"""A GeoTIFF or GeoPackage by its bare name, so that no path in a project file can lead outside its folder."""

Colour = Annotated[str, StringConstraints(pattern=r"^#[0-9a-fA-F]{6}$")]

USUAL_RAMPS = ("viridis", "gist_earth", "twilight", "RdBu_r", "YlOrBr", "YlOrRd", "YlGnBu", "Purples")
"""Known to exist, so that opening a project need not load matplotlib."""


class Category(FrozenModel):
    value: int | str
    label: Stored
    colour: Colour


class Style(FrozenModel):
    # JSON has no NaN, so one would be saved as null and the project would not open again.
    model_config = ConfigDict(allow_inf_nan=False)

    kind: Literal["ramp", "classes", "hatch", "image", "shapes"]
    """`hatch` marks a raster's cells above 0; `shapes` is for vectors, the others for rasters."""
    ramp: str = "viridis"
    """The name of a matplotlib colour map."""
    low: float = 0.0
    high: float = 1.0
    logarithmic: bool = False
    unit: str = ""
    ends: tuple[Stored, Stored] | None = None
    """Words for the ramp's two ends, where numbers would mislead."""
    classes: tuple[Category, ...] = ()
    field: str | None = None
    """For shapes: the field whose values `classes` colours. Without one, all take `colour`."""
    date_order: Literal["day-first", "month-first", "year-first"] | None = None
    """For grouping by year, where the dates can be read in more than one way."""
    grouping: Literal["type", "year"] | None = None
    """The classes are groups of the field's values, as `engine.figures.groups` makes them."""
    colour: Colour = "#d55e00"
    outline: Colour | None = None
    width: float | None = None
    """Of outlines and lines, in pixels of a screen. Without one, it suits the number and size of the shapes."""
    names: str | None = None
    """The field that is written on the map. Districts have their own unless this is empty text."""
    fill: float = 0.35
    """For shapes: the opacity inside an outline."""
    bands: tuple[int, ...] = ()
    """For images: the bands shown as red, green and blue, or the one shown as grey."""

    @property
    def is_photograph(self) -> bool:
        """It is stretched to its own values. A scanned map states its white in `high`, and keeps its colours."""
        return self.kind == "image" and self.high == 1

    @field_validator("ramp")
    @classmethod
    def _known(cls, ramp: str) -> str:
        if ramp not in USUAL_RAMPS:
            from matplotlib import colormaps

            if ramp not in colormaps:
                raise ValueError(
                    tr(
                        "There is no colour ramp '{ramp}'. The usual ramps are {usual}.",
                        ramp=ramp,
                        usual=USUAL_RAMPS,
                    )
                )
        return ramp


class Layer(FrozenModel):
    file: FileName
    style: Style
    title: Stored = ""
    """Tells an item's layers apart; empty for its main one."""
    opacity: float = 1.0
    default: tuple[Style, float] | None = None
    """The style and opacity that it was made with, once a person has changed them."""

    @property
    def as_made(self) -> Layer:
        return self.restyled(*self.default) if self.default else self

    def restyled(self, style: Style, opacity: float) -> Layer:
        default = self.default or (self.style, self.opacity)
        changes = {
            "style": style,
            "opacity": opacity,
            "default": None if default == (style, opacity) else default,
        }
        return self.model_copy(update=changes)

    def styled_like(self, earlier: Layer) -> Layer:
        """With what a person changed in the layer that this one replaces, and nothing else of it."""
        if not earlier.default or earlier.style.kind != self.style.kind:
            return self
        made, opacity = earlier.default
        changes = {name: value for name, value in earlier.style if value != getattr(made, name)}
        if not earlier.style.grouping:
            own = {
                (one.value, str(one.label)): one for one in earlier.style.classes if one not in made.classes
            }
            changes["classes"] = tuple(
                own.get((one.value, str(one.label)), one) for one in self.style.classes
            )
        style = self.style.model_copy(update=changes)
        if style.low >= style.high:
            style = style.model_copy(update={"low": self.style.low, "high": self.style.high})
        return self.restyled(style, self.opacity if earlier.opacity == opacity else earlier.opacity)

    @property
    def is_raster(self) -> bool:
        return self.file.endswith(".tif")
