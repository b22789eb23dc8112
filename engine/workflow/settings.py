"""Settings are declared once. Forms, options, the reference and the report all read the declaration."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from types import NoneType, UnionType
from typing import Any, Literal, Self, Union, get_args, get_origin

from pydantic import ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from engine.errors import InputError
from engine.frozen_model import FrozenModel
from engine.progress import Progress
from engine.text import Words, msg, number, quoted, tr
from engine.text.phrases.settings import NO_EFFECT
from engine.text.typed import list_separator
from engine.workflow.setting_remedies import remedy_for

AUTOMATIC = msg("automatic")


@dataclass(frozen=True)
class Setting:
    label: Words
    help: Words
    default: Any = None
    """In a table's column, `...` if every row must have a value."""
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
    when: Words = ""
    """The same rule as a sentence: "It applies only to ..."."""
    field_of: str | None = None
    """The value names a field of the item that this other setting names."""
    unset: Words = AUTOMATIC
    """What None, or an empty tuple, means."""
    name: str = ""
    value_type: type = str
    choices: tuple[Any, ...] = ()
    optional: bool = False
    many: bool = False
    columns: Mapping[str, Setting] = field(default_factory=dict)
    """The value is a table with these columns."""

    @property
    def option(self) -> str:
        return option_for(self.name)

    @property
    def required(self) -> bool:
        return self.default is ...

    @property
    def heading(self) -> str:
        return tr("{label} ({unit})", label=self.label, unit=self.unit) if self.unit else str(self.label)

    @property
    def default_text(self) -> str:
        """As it would be typed on the command line, where it can be."""
        return self.default if self.choices and isinstance(self.default, str) else self.text(self.default)

    def chosen(self, text: str) -> Any:
        """The choice that was typed as `text`. Other text is left as it is, for `Settings.parse`."""
        return next((choice for choice in self.choices if str(choice) == text), text)

    def text(self, value: Any) -> str:
        """A value in words."""
        if value is ...:
            return tr("required")
        if value is None or value in ((), []):
            return str(self.unset)
        if self.columns:
            return ", ".join(f"({self._row_text(dict(row))})" for row in value)
        if isinstance(value, tuple | list):
            return (list_separator() if self.value_type is float else ", ").join(map(self.text, value))
        if isinstance(value, bool):
            return tr("yes") if value else tr("no")
        if isinstance(value, int | float):
            return f"{number(value, ',.10g')} {self.unit}".strip().replace(" °", "°")
        return str(self.labels.get(value, value))

    def _row_text(self, row: Mapping[str, Any]) -> str:
        return "; ".join(
            tr("{label}: {value}", label=column.label, value=column.text(row.get(name, column.default)))
            for name, column in self.columns.items()
        )


def setting(default: Any, label: Words, help: Words, **declared: Any) -> Any:
    """Declare a field of a `Settings` class; `declared` takes the fields of `Setting` up to `unset`."""
    declaration = Setting(label, help, default, **declared)
    info = Field(default, ge=declaration.low, le=declaration.high)
    info.metadata.append(declaration)
    return info


def option_for(name: str) -> str:
    """A setting named after a Python keyword ends in an underscore: `from_` is `--from`."""
    return "--" + name.strip("_").replace("_", "-")


class Settings(FrozenModel):
    """Fields may be bool, int, float, str or a `Literal`, optional, or a tuple of any length of one.

    A tuple of another `Settings` class is a table: that class is a row, and its fields, single values all, are the
    columns. A validator refuses with `ValueError(tr(...))`.
    """

    model_config = ConfigDict(allow_inf_nan=False)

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
            raise _refusal(cls.declared(), error.errors()[0]) from error

    @classmethod
    def lenient(cls, values: Mapping[str, Any]) -> Self:
        """For a form that is being filled in: what is not yet valid takes its default."""
        values = dict(values)
        while True:
            try:
                return cls.model_validate(values)
            except ValidationError as error:
                wrong = {str(found["loc"][0]) for found in error.errors() if found["loc"]} & values.keys()
                if not wrong:
                    return cls.model_construct(**values)
                values = {name: value for name, value in values.items() if name not in wrong}

    def applied(self) -> dict[str, Setting]:
        """The settings that have an effect, given the others."""
        return {name: one for name, one in self.declared().items() if not one.applies or one.applies(self)}

    def in_words(self, *, with_tables: bool = True) -> list[tuple[str, str]]:
        """The label and the value of each setting that has an effect. An old recipe lacks those that came later."""
        stated = (one for name, one in self.applied().items() if name in self.model_fields_set)
        shown = [one for one in stated if with_tables or not one.columns]
        return [(str(one.label), one.text(getattr(self, one.name))) for one in shown]

    def notice_unused(self, progress: Progress) -> None:
        """Tell of each setting that was changed from its default to no effect."""
        applied = self.applied()
        for name, one in self.declared().items():
            if name not in applied and getattr(self, name) != one.default:
                progress.notice(NO_EFFECT(label=str(one.label), option=one.option, when=str(one.when)))


def _refusal(declared: Mapping[str, Setting], error: ErrorDetails) -> InputError:
    place: tuple[Any, ...] = (*error["loc"], None, None, None)
    name, row, column = place[:3]
    if name is None:
        return InputError(tr("These settings cannot be used together."), remedy_for(error, ()))
    if name not in declared:
        remedy = tr("The settings are {names}.", names=quoted(declared)) if declared else ""
        return InputError(tr("There is no setting '{name}'.", name=name), remedy, field=name)
    one, given = declared[name], str(error["input"])
    remedy = remedy_for(error, one.columns.get(column, one).choices)
    if not one.columns:
        cause = tr("{label} cannot be {value}.", label=one.label, value=given)
    elif row is None:
        cause = tr("The table '{table}' cannot be used.", table=one.label)
    elif column is None:
        cause = tr("Row {row} of the table '{table}' cannot be used.", row=row + 1, table=one.label)
    elif column not in one.columns:
        cause = tr("The table '{table}' has no column '{column}'.", table=one.label, column=column)
        remedy = tr("Its columns are {names}.", names=quoted(one.columns))
    elif error["type"] == "missing":
        cause = tr(
            "In row {row} of the table '{table}', {column} is empty.",
            row=row + 1,
            table=one.label,
            column=one.columns[column].label,
        )
        remedy = tr("Fill it in, or remove the row.")
    else:
        cause = tr(
            "In row {row} of the table '{table}', {column} cannot be {value}.",
            row=row + 1,
            table=one.label,
            column=one.columns[column].label,
            value=given,
        )
    return InputError(cause, remedy, field=name)


def _with_type(declaration: Setting, name: str, annotation: Any) -> Setting:
    optional = get_origin(annotation) in (Union, UnionType) and NoneType in get_args(annotation)
    if optional:
        annotation = next(member for member in get_args(annotation) if member is not NoneType)
    many = get_origin(annotation) is tuple
    if many:
        annotation = get_args(annotation)[0]
    choices = get_args(annotation) if get_origin(annotation) is Literal else ()
    value_type = type(choices[0]) if choices else annotation
    columns = (
        value_type.declared() if isinstance(value_type, type) and issubclass(value_type, Settings) else {}
    )
    return replace(
        declaration,
        name=name,
        value_type=value_type,
        choices=choices,
        optional=optional,
        many=many,
        columns=columns,
    )
