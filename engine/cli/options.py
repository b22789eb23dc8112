"""Command-line options from a declaration of settings."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path
from typing import Any, TypeVar

from engine.imports.csv_table import read_table
from engine.progress import Progress
from engine.text import quoted, sentences, tr
from engine.workflow.settings import Setting, Settings

SETTING = "setting_"
S = TypeVar("S", bound=Settings)


def add_project(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help=tr("the project's folder"))


def add_settings(parser: ArgumentParser, settings: type[Settings]) -> None:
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
            setting.help, columns, setting.when, tr("Default: {value}.", value=setting.default_text)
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
    # A list may be written with commas too, unless it lists names, which can hold commas themselves.
    if setting.choices or setting.value_type is not str:
        return [setting.chosen(part) for word in typed for part in word.split(",") if part]
    return typed


def _placeholder(setting: Setting) -> str:
    if setting.columns:
        return "FILE.csv"
    by_type = {bool: "yes|no", int: "N", float: "NUMBER"}
    return "|".join(map(str, setting.choices)) or by_type.get(setting.value_type, "TEXT")
