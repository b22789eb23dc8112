"""Command-line options from a declaration of settings."""

import re
from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path
from typing import Any, TypeVar

from engine.errors import InputError
from engine.imports.csv_table import read_table
from engine.progress import Progress
from engine.text import quoted, sentences, tr
from engine.workflow.settings import Setting, Settings

SETTING = "setting:"
S = TypeVar("S", bound=Settings)


def add_project(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help=tr("the project's folder"))


def add_settings(parser: ArgumentParser, settings: type[Settings]) -> None:
    parser.set_defaults(declared=[*(parser.get_default("declared") or ()), *settings.declared().values()])
    for name, setting in settings.declared().items():
        shape: dict[str, Any] = {"metavar": _placeholder(setting)}
        if setting.value_type is bool:
            shape |= {"nargs": "?", "const": True}
        elif setting.many and not setting.columns:
            shape |= {"nargs": "+"}
        columns = (
            tr("A CSV file with the columns {columns}.", columns=quoted(setting.columns))
            if setting.columns
            else None
        )
        about = sentences(
            setting.help, columns, setting.when, tr("Default: {value}.", value=_default_text(setting))
        )
        parser.add_argument(
            setting.option, dest=SETTING + name, default=SUPPRESS, help=about.replace("%", "%%"), **shape
        )


def given_settings(parsed: Namespace, settings: type[Settings]) -> dict[str, Any]:
    given = {name: getattr(parsed, SETTING + name, None) for name in settings.model_fields}
    return {
        name: _value(one, given[name]) for name, one in settings.declared().items() if given[name] is not None
    }


def parse_settings(parsed: Namespace, settings: type[S], progress: Progress, **defaults: Any) -> S:
    found = settings.parse(defaults | given_settings(parsed, settings))
    found.notice_unused(progress)
    return found


def _value(setting: Setting, typed: Any) -> Any:
    if setting.columns:
        return read_table(Path(typed), setting)
    if not setting.many:
        return setting.chosen(typed)
    if setting.value_type is float:
        _refuse_decimal_commas(setting, typed)
    # A list may be written with commas too, unless it lists names, which can hold commas themselves.
    if setting.choices or setting.value_type is not str:
        return [setting.chosen(part) for word in typed for part in word.split(",") if part]
    return typed


def _refuse_decimal_commas(setting: Setting, words: list[str]) -> None:
    """In `0,5 1,5` the spaces separate the numbers, so the commas cannot."""
    if len(words) > 1 and (doubtful := [word for word in words if re.fullmatch(r"-?\d+,\d+;?", word)]):
        raise InputError(
            tr("{label} cannot be {value}.", label=setting.label, value=doubtful[0]),
            tr("In a command, write numbers with a decimal point, and put spaces between them."),
            field=setting.name,
        )


def _default_text(setting: Setting) -> str:
    """An option's numbers have a decimal point in every language."""
    values = setting.default if isinstance(setting.default, tuple) else (setting.default,)
    if not values or any(type(value) not in (int, float) for value in values):
        return setting.default_text
    return f"{' '.join(f'{value:.10g}' for value in values)} {setting.unit}".strip().replace(" °", "°")


def _placeholder(setting: Setting) -> str:
    if setting.columns:
        return "FILE.csv"
    by_type = {bool: "yes|no", int: "N", float: "NUMBER"}
    return "|".join(map(str, setting.choices)) or by_type.get(setting.value_type, "TEXT")
