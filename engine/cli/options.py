"""Command-line options from a declaration of settings."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from engine.workflow.settings import Settings

SETTING = "setting_"


def add_project(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="the project's folder")


def add_settings(parser: ArgumentParser, settings: type[Settings]) -> None:
    for name, setting in settings.declared().items():
        shape: dict[str, Any] = {
            "metavar": "|".join(map(str, setting.choices)) or _placeholder(setting.value_type)
        }
        if setting.value_type is bool:
            shape |= {"nargs": "?", "const": True}
        elif setting.many:
            shape |= {"nargs": "+"}
        about = f"{setting.help} Default: {setting.default_text}.".replace("%", "%%")
        parser.add_argument(setting.option, dest=SETTING + name, default=SUPPRESS, help=about, **shape)


def given_settings(parsed: Namespace, settings: type[Settings]) -> dict[str, Any]:
    given = {}
    for name, setting in settings.declared().items():
        if (value := getattr(parsed, SETTING + name, None)) is None:
            continue
        # A list may be written with commas too, unless it lists names, which can hold commas themselves.
        if setting.many and (setting.choices or setting.value_type is not str):
            value = [part for word in value for part in word.split(",") if part]
        if setting.choices and setting.value_type is int and isinstance(value, str) and value.isdigit():
            value = int(value)
        given[name] = value
    return given


def _placeholder(value_type: type) -> str:
    return {bool: "yes|no", int: "N", float: "NUMBER"}.get(value_type, "TEXT")
