from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from engine.cli.console import say
from engine.cli.options import add_project, add_settings, given_settings
from engine.cli.show import as_text
from engine.progress import Progress
from engine.text import tr
from engine.workflow.opening import open_project
from engine.workflow.registry import STEP_NAMES, get_step
from engine.workflow.runner import DEFAULT_SEED, run_step


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument("step", choices=STEP_NAMES, metavar="STEP", help=", ".join(STEP_NAMES))
    parser.add_argument("--name", help=tr("what to call the result"))
    parser.add_argument(
        "--seed", type=int, default=DEFAULT_SEED, metavar="N", help=tr("the same seed gives the same result")
    )
    parser.add_argument("--force", action="store_true", help=tr("run even if the result is up to date"))
    parser.epilog = tr("'scarpline run PROJECT STEP --help' lists a step's own settings.")
    # The first of these is the project, which, like an option's value, may well be called `test`.
    words = [
        word for last, word in pairwise(("", *arguments)) if last == "--force" or not last.startswith("--")
    ]
    words = [word for word in words if not word.startswith("-")]
    if name := next((word for word in (*words[1:], *words[:1]) if word in STEP_NAMES), None):
        step = get_step(name)
        parser.description, parser.epilog = str(step.about), None
        if shared := step.settings_file:
            parser.add_argument(
                f"--{shared.key}", type=Path, metavar=f"FILE{shared.suffix}", help=str(shared.help)
            )
        add_settings(parser, step.settings)


def run(parsed: Namespace, progress: Progress) -> None:
    step = get_step(parsed.step)
    values = given_settings(parsed, step.settings)
    if step.settings_file and (path := getattr(parsed, step.settings_file.key)):
        values = step.settings_file.read(path) | values
    with open_project(parsed.project) as project:
        results = run_step(
            project,
            parsed.step,
            values,
            name=parsed.name,
            seed=parsed.seed,
            progress=progress,
            force=parsed.force,
        )
    say(
        as_text(project, results[0])
        if len(results) == 1
        else tr("Made {names}.", names=[item.name for item in results])
    )
