from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from engine.cli.console import say
from engine.cli.options import add_project
from engine.example.project import create_example
from engine.exports import export
from engine.progress import Progress
from engine.text import tr
from engine.workflow.registry import describe
from engine.workflow.runner import run_step

# Each with the share of the whole that is done when it ends.
STEPS = {"describe": 0.2, "map": 0.65, "reach": 0.7, "zoning": 0.73, "exposure": 0.75}
SETTINGS = {"exposure": {"add_up": "residents"}}
EXPORTS = {"report": 0.95, "sheet": 1.0}


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument("--small", action="store_true", help=tr("a smaller valley, which is quicker"))


def run(parsed: Namespace, progress: Progress) -> None:
    files = {name: parsed.project.absolute() / f"{name}.pdf" for name in EXPORTS}
    done = 0.15
    with create_example(parsed.project, progress.part(0, done), small=parsed.small) as project:
        for step, end in STEPS.items():
            [item] = run_step(project, step, SETTINGS.get(step), progress=progress.part(done, end))
            say(f"{item.name}: {describe(project, item).verdict}")
            done = end
        for name, end in EXPORTS.items():
            export(project, name, files[name], progress=progress.part(done, end))
            done = end
    say(
        tr(
            "The report is {report}, and the map sheet is {sheet}. All their data are synthetic.",
            report=files["report"],
            sheet=files["sheet"],
        )
    )
