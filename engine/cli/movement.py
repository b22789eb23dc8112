from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from engine.cli.console import say
from engine.cli.options import add_project
from engine.inventory.movements import LABELS, MOVEMENTS, NO_KIND, Movement
from engine.progress import Progress
from engine.text import number, tr
from engine.workflow.kinds.movements import StatedKinds
from engine.workflow.movements import is_stated, read_movements
from engine.workflow.opening import open_project

OPTIONS: dict[str, Movement | None] = {**{kind: kind for kind in MOVEMENTS}, "other": None}


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument("--inventory", metavar="NAME", help=tr("by default the first that was added"))
    how = parser.add_mutually_exclusive_group()
    how.add_argument(
        "--all",
        choices=MOVEMENTS,
        metavar="KIND",
        help=tr("the kind of every landslide in it: slide, flow or fall"),
    )
    how.add_argument(
        "--field", help=tr("the field that contains the types; common words get their kind automatically")
    )
    how.add_argument("--clear", action="store_true", help=tr("remove the kinds that were stated"))
    helps = (
        tr("values of the field that are slides"),
        tr("values that are flows"),
        tr("values that are falls or topples"),
        tr("values of another or an unknown kind"),
    )
    for option, text in zip(OPTIONS, helps, strict=True):
        parser.add_argument(f"--{option}", nargs="+", action="extend", default=[], metavar="VALUE", help=text)


def run(parsed: Namespace, progress: Progress) -> None:
    # Slow to load, and --help does without.
    from engine.editing.movements import (
        by_field,
        current_or_proposed,
        possible_fields,
        state_kinds,
        type_values,
    )
    from engine.io.vector import read_fields
    from engine.training.inputs import named_or_first_inventory

    given = {value: kind for option, kind in OPTIONS.items() for value in getattr(parsed, option)}
    if len(given) < sum(len(set(getattr(parsed, option))) for option in OPTIONS):
        parsed.parser.error(tr("a value can have only one kind"))
    if given and (parsed.all or parsed.clear):
        parsed.parser.error(tr("values cannot be given with --all or --clear"))
    with open_project(parsed.project) as project:
        found = named_or_first_inventory(project, parsed.inventory)
        name, table = found.name, read_fields(project.path(found))
        shown = current_or_proposed(project, name, table)
        if parsed.all or parsed.clear:
            shown = StatedKinds(whole=parsed.all)
            state_kinds(project, name, shown if parsed.all else None)
        elif field := parsed.field or (given and shown.field):
            shown = by_field(possible_fields(table), field, given, shown)
            state_kinds(project, name, shown)
        elif given:
            parsed.parser.error(tr("say with --field which field contains these values"))
        counts = read_movements(project, name).value_counts() if is_stated(project, name) else None
    for value, count in (
        type_values(table, shown.field).items() if shown.field and shown.field in table else ()
    ):
        say(f"  {value} ({number(count)}): {LABELS[shown.kind_of(value) or NO_KIND]}")
    if counts is not None:
        say(tr("Kinds of movement in '{name}':", name=name))
        for kind, count in counts.items():
            say(f"  {LABELS[kind]}: {number(count)}")
    elif shown.field:
        say(tr("These kinds are only proposed. To use them, add: --field {field}", field=shown.field))
    else:
        say(tr("No kinds of movement are stated for '{name}'. Give --all or --field.", name=name))
