"""Settings are declared once. Forms, options, the reference and the report all read the declaration."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from types import NoneType, UnionType
from typing import Any, Literal, Self, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from engine.errors import InputError
from engine.text import Words


@dataclass(frozen=True)
class Setting:
    label: Words
    help: Words
    default: Any = None
    low: float | None = None
    high: float | None = None
    unit: Words = ""
    expert: bool = False
    labels: Mapping[str, Words] = field(default_factory=dict)
    """Plain words for the values of a `Literal`."""
    kinds: tuple[str, ...] = ()
    """The value names an item of one of these kinds."""
    applies: Callable[[Any], bool] | None = None
    """Given all the settings, whether this one has any effect."""
    field_of: str | None = None
    """The value names a field of the item that this other setting names."""
    unset: Words = "automatic"
    """What None, or an empty tuple, means."""
    name: str = ""
    value_type: type = str
    choices: tuple[Any, ...] = ()
    optional: bool = False
    many: bool = False

    @property
    def option(self) -> str:
        return option_for(self.name)

    @property
    def default_text(self) -> str:
        """As it would be typed on the command line, where it can be."""
        return self.default if self.choices and isinstance(self.default, str) else self.text(self.default)

    def text(self, value: Any) -> str:
        """A value in words."""
        if value is None or value in ((), []):
            return str(self.unset)
        if isinstance(value, tuple | list):
            return ", ".join(map(self.text, value))
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, int | float):
            return f"{value:,.10g} {self.unit}".strip().replace(" °", "°")
        return str(self.labels.get(value, value))


def setting(default: Any, label: Words, help: Words, **declared: Any) -> Any:
    """Declare a field of a `Settings` class; `declared` takes the fields of `Setting` up to `unset`."""
    declaration = Setting(label, help, default, **declared)
    info = Field(default, ge=declaration.low, le=declaration.high)
    info.metadata.append(declaration)
    return info


def option_for(name: str) -> str:
    """A setting named after a Python keyword ends in an underscore: `from_` is `--from`."""
    return "--" + name.strip("_").replace("_", "-")


class Settings(BaseModel):
    """Fields may be bool, int, float, str or a `Literal`, optional, or a tuple of any length of one."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        return {
            name: _with_type(next(m for m in info.metadata if isinstance(m, Setting)), name, info.annotation)
            for name, info in cls.model_fields.items()
        }

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0]) if first["loc"] else ""
            label = cls.declared()[name].label if name in cls.model_fields else name or "The settings"
            remedy = first["msg"].replace("Input", "It").removeprefix("Value error, ")
            raise InputError(
                f"{label} cannot be {first['input']}.", f"{remedy}.", field=name or None
            ) from error


def _with_type(declaration: Setting, name: str, annotation: Any) -> Setting:
    optional = get_origin(annotation) in (Union, UnionType) and NoneType in get_args(annotation)
    if optional:
        annotation = next(member for member in get_args(annotation) if member is not NoneType)
    many = get_origin(annotation) is tuple
    if many:
        annotation = get_args(annotation)[0]
    choices = get_args(annotation) if get_origin(annotation) is Literal else ()
    value_type = type(choices[0]) if choices else annotation
    return replace(
        declaration, name=name, value_type=value_type, choices=choices, optional=optional, many=many
    )
