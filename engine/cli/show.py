import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from engine.cli.console import say
from engine.cli.options import add_project
from engine.progress import Progress
from engine.project import Item, Project
from engine.text import ENGLISH, Words, speaking, tr
from engine.workflow.as_json import item_record, project_record
from engine.workflow.opening import open_project
from engine.workflow.registry import describe


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument("name", nargs="?", metavar="NAME", help=tr("the item to show in full"))
    parser.add_argument("--json", action="store_true", help=tr("print as JSON, for other programs"))


def run(parsed: Namespace, progress: Progress) -> None:
    project = open_project(parsed.project, read_only=True)
    if parsed.json:
        one = project[parsed.name] if parsed.name else None
        with speaking(ENGLISH):  # Programs read these values.
            record = item_record(project, one, project.stale()) if one else project_record(project)
        say(json.dumps(record, indent=2, ensure_ascii=False))
        return
    stale = project.stale()
    if parsed.name:
        item = project[parsed.name]
        say(as_text(project, item, stale.get(item.name)))
        for notice in describe(project, item).notices:
            say(tr("Note: {notice}", notice=notice))
    else:
        title = project.manifest.title
        say(tr("{title} (synthetic data)", title=title) if project.manifest.synthetic else title)
        width = max((len(item.name) for item in project.items), default=0)
        for item in project.items:
            state = (
                tr("OUT OF DATE: {reason}", reason=stale[item.name])
                if item.name in stale
                else describe(project, item).brief
            )
            say(f"  {item.name:{width}}  {item.kind:10}  {state}")


def as_text(project: Project, item: Item, stale: Words | None = None) -> str:
    words = describe(project, item)
    width = max((len(label) for label, _ in words.numbers), default=0)
    lines = [
        f"{item.name}: {words.verdict}",
        *(f"  {label:{width}}  {value}" for label, value in words.numbers),
    ]
    return "\n".join([tr("OUT OF DATE: {reason}", reason=stale), *lines] if stale else lines)
