from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from engine.cli.console import say
from engine.cli.options import add_project, add_settings, parse_settings
from engine.errors import InputError
from engine.imports.options import FieldOptions
from engine.progress import Progress
from engine.project import Need
from engine.text import tr
from engine.workflow.kinds import INVENTORY
from engine.workflow.opening import open_project


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument("--inventory", metavar="NAME", help=tr("by default the first that was added"))
    add_settings(parser, FieldOptions)


def run(parsed: Namespace, progress: Progress) -> None:
    # Slow to load, and --help does without.
    from engine.imports.columns import change_columns
    from engine.io.vector import read_fields
    from engine.training.inputs import inventories_named
    from engine.workflow.field_roles import field_roles

    options = parse_settings(parsed, FieldOptions, progress)
    with open_project(parsed.project) as project:
        found = (
            inventories_named(project, [parsed.inventory])
            if parsed.inventory
            else Need(kinds=(INVENTORY.name,)).find(project.items)
        )
        if not found:
            raise InputError(tr("The project has no inventory."), str(INVENTORY.how_to_get))
        item = change_columns(project, found[0].name, options) if options != FieldOptions() else found[0]
        roles = field_roles(project, [item], read_fields(project.path(item)))
    order = next(filter(None, roles.dates.values()), None)
    values = ", ".join(roles.dates) or tr("none"), order, ", ".join(roles.types) or tr("none")
    for setting, value in zip(FieldOptions.declared().values(), values, strict=True):
        say(tr("{label}: {value}", label=setting.label, value=setting.text(value)))
