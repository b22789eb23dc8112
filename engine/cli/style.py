from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from engine.cli.console import say
from engine.cli.options import add_project, add_settings, parse_settings
from engine.editing.styles import StyleOptions, layer_named, restyled
from engine.progress import Progress
from engine.text import tr
from engine.workflow.opening import open_project


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument("name", metavar="NAME", help=tr("the item whose layer to style"))
    parser.add_argument("--layer", help=tr("which of its layers; by default the main one"))
    parser.add_argument("--reset", action="store_true", help=tr("go back to the default style"))
    add_settings(parser, StyleOptions)


def run(parsed: Namespace, progress: Progress) -> None:
    options = parse_settings(parsed, StyleOptions, progress)
    with open_project(parsed.project) as project:
        item = project[parsed.name]
        layer = layer_named(item, parsed.layer)
        layer = restyled(project, item, layer.as_made if parsed.reset else layer, options)
        project.replace_layer(item.name, layer)
    say(tr("The style of '{name}' is saved.", name=item.name))
    for entry in layer.style.classes:
        say(f"  {entry.colour}  {entry.label}")
