"""The manual's reference of commands and settings: `python -m engine.cli.reference > docs/reference.md`."""

import argparse
from collections.abc import Iterator

from engine.cli import COMMANDS, build_parser
from engine.cli.options import SETTING
from engine.exports import Details, ExportOptions
from engine.imports.options import AddOptions, DemOptions
from engine.text import sentences
from engine.workflow.registry import STEP_NAMES, get_step
from engine.workflow.settings import Setting, Settings

INTRODUCTION = """\
# Commands and settings

`scarpline [PROJECT]` opens the window, and `scarpline --example` opens it with the example. Commands print results to
standard output, and progress and notices to standard error. Bad input exits with status 2 and one message, and leaves
the project as it was. Ctrl+C stops a command and keeps what was finished. The variable `SCARPLINE_THREADS` limits the
threads; results do not depend on it. `SCARPLINE_LANGUAGE` sets the [language](languages.md).

A step first makes what it lacks and remakes what is out of date. Settings that you leave out take their defaults. A
setting that has no effect, given the others, brings a notice.
"""
OWN_SETTINGS: dict[str, tuple[type[Settings], ...]] = {
    "new": (DemOptions,),
    "add": (AddOptions,),
    "details": (Details,),
    "export": (ExportOptions, Details),
}


def reference() -> str:
    lines = [INTRODUCTION, "## Commands\n"]
    for name, about in COMMANDS.items():
        lines += [f"### {name}\n", f"{about}\n", *_arguments(name)]
        lines += _settings(*OWN_SETTINGS.get(name, ()))
    lines += ["## Steps\n", "Run one with `scarpline run PROJECT STEP`, followed by any of its options.\n"]
    for step in map(get_step, STEP_NAMES):
        lines += [
            f"### {step.name}\n",
            f"{step.about} Its result is named `{step.result}`.\n",
            *([f"`--{file.key} FILE{file.suffix}`: {file.help}\n"] if (file := step.settings_file) else []),
            *_settings(step.settings),
        ]
    return "\n".join(lines)


def _arguments(command: str) -> Iterator[str]:
    commands = next(a for a in build_parser([command])._actions if isinstance(a, argparse._SubParsersAction))
    actions = [
        a for a in commands.choices[command]._actions if a.dest != "help" and not a.dest.startswith(SETTING)
    ]
    yield _row("Argument", "Meaning") + "\n|---|---|"
    for action in actions:
        words = [
            *action.option_strings,
            *([] if action.nargs == 0 else [str(action.metavar or action.dest.upper())]),
        ]
        yield _row(f"`{' '.join(words)}`", action.help or "")
    yield ""


def _settings(*groups: type[Settings]) -> Iterator[str]:
    if declared := [setting for group in groups for setting in group.declared().values()]:
        yield _row("Option", "In the window", "Meaning", "Default") + "\n|---|---|---|---|"
        for setting in declared:
            meaning = sentences(setting.help, _allowed(setting), setting.when)
            yield _row(f"`{setting.option}`", str(setting.label), meaning, setting.default_text)
        yield ""


def _allowed(setting: Setting) -> str:
    if setting.columns:
        return sentences(
            "A CSV file whose first line names its columns.", *map(_column, setting.columns.values())
        )
    if setting.choices:
        return (
            f"{'Any' if setting.many else 'One'} of {', '.join(f'`{choice}`' for choice in setting.choices)}."
        )
    if setting.low is not None and setting.high is not None:
        return f"From {setting.low:,.10g} to {setting.text(setting.high)}."
    return ""


def _column(column: Setting) -> str:
    empty = "Required." if column.required else f"If empty: {column.default_text}."
    return sentences(f"`{column.name.strip('_')}`: {column.help}", _allowed(column), empty)


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


if __name__ == "__main__":
    print(reference(), end="")
