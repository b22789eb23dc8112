from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from engine.cli.console import say
from engine.cli.options import add_project, add_settings, parse_settings
from engine.imports.options import FieldOptions
from engine.progress import Progress
from engine.text import tr
from engine.workflow.opening import open_project


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument("--inventory", metavar="NAME", help=tr("by default the first that was added"))
    add_settings(parser, FieldOptions)


def run(parsed: Namespace, progress: Progress) -> None:
    # Slow to load, and --help does without.
    from engine.imports.columns import change_columns
    from engine.io.vector import read_fields
    from engine.training.inputs import named_or_first_inventory
    from engine.workflow.field_roles import field_roles

    options = parse_settings(parsed, FieldOptions, progress)
    with open_project(parsed.project) as project:
        found = named_or_first_inventory(project, parsed.inventory)
        item = change_columns(project, found.name, options) if options != FieldOptions() else found
        roles = field_roles(project, [item], read_fields(project.path(item)))
    order = next(filter(None, roles.dates.values()), None)
    values = ", ".join(roles.dates) or tr("none"), order, ", ".join(roles.types) or tr("none")
    for setting, value in zip(FieldOptions.declared().values(), values, strict=True):
        say(tr("{label}: {value}", label=setting.label, value=setting.text(value)))
