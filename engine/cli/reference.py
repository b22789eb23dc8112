"""The manual's reference of commands and settings: `python -m engine.cli.reference > docs/reference.md`."""

import argparse
from collections.abc import Collection, Iterator

from engine.cli import COMMANDS, build_parser
from engine.cli.options import SETTING
from engine.text import sentences
from engine.workflow.registry import STEP_NAMES, get_step
from engine.workflow.settings import Setting

INTRODUCTION = """\
# Commands and settings

`scarpline [PROJECT]` opens the window, and `scarpline --example` opens it with the example. Commands print results to
standard output, and progress and notices to standard error. Bad input exits with status 2 and one message, and leaves
the project as it was. Ctrl+C stops a command and keeps what was finished. The variable `SCARPLINE_THREADS` limits the
threads; results do not depend on it. `SCARPLINE_LANGUAGE` sets the [language](languages.md).

A step first makes what it lacks and remakes what is out of date. Settings that you leave out take their defaults. A
setting that has no effect, given the others, brings a notice.
"""


def reference() -> str:
    lines = [INTRODUCTION, "## Commands\n"]
    for name, about in COMMANDS.items():
        lines += [f"### {name}\n", f"{about}\n", *_arguments(name)]
    lines += ["## Steps\n", "Run one with `scarpline run PROJECT STEP`, followed by any of its options.\n"]
    for step in map(get_step, STEP_NAMES):
        lines += [
            f"### {step.name}\n",
            f"{step.about} Its result is named `{step.result}`.\n",
            *([f"`--{file.key} FILE{file.suffix}`: {file.help}\n"] if (file := step.settings_file) else []),
            *_settings(step.settings.declared().values()),
        ]
    return "\n".join(lines)


def _arguments(command: str) -> Iterator[str]:
    commands = next(a for a in build_parser([command])._actions if isinstance(a, argparse._SubParsersAction))
    parser = commands.choices[command]
    actions = [a for a in parser._actions if a.dest != "help" and not a.dest.startswith(SETTING)]
    yield _row("Argument", "Meaning") + "\n|---|---|"
    for action in actions:
        words = [
            *action.option_strings,
            *([] if action.nargs == 0 else [str(action.metavar or action.dest.upper())]),
        ]
        yield _row(f"`{' '.join(words)}`", action.help or "")
    yield ""
    yield from _settings(parser.get_default("declared") or ())


def _settings(declared: Collection[Setting]) -> Iterator[str]:
    if declared:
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
