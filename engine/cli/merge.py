from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from textwrap import wrap
from typing import TYPE_CHECKING

from engine.cli.console import say
from engine.cli.options import add_project
from engine.io.printable import one_line
from engine.progress import Progress
from engine.text import tr
from engine.workflow.opening import open_project

if TYPE_CHECKING:
    from engine.inventory.copies import Choice, CopiesCompared

WIDTHS = 14, 36, 36


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    add = parser.add_argument
    add("source", type=Path, nargs="?", metavar="OTHER", help=tr("your colleague's copy of the project"))
    add("--inventory", metavar="NAME", help=tr("your inventory, if you have several"))
    add("--copy", metavar="NAME", help=tr("their inventory: in OTHER or, if OTHER is not given, in PROJECT"))
    for option, about in {
        "--mine": tr("the conflicts in which to keep yours; with no number, all the others"),
        "--theirs": tr("the conflicts in which to take theirs; with no number, all the others"),
        "--both": tr("the conflicts in which to keep both; with no number, all the others that allow it"),
    }.items():
        add(option, type=int, nargs="*", metavar="NUMBER", help=about)
    add("--author", help=tr("who decided the conflicts; by default your account's name"))
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--preview", action="store_true", help=tr("show the differences, and change nothing"))
    action.add_argument("--undo", action="store_true", help=tr("undo the latest merge"))


def run(parsed: Namespace, progress: Progress) -> None:
    # Slow to load, and --help does without.
    from engine.editing import Editor
    from engine.editing.merge_wording import not_merged
    from engine.editing.merging import compare_copies, own_inventory, undo_merge

    if parsed.undo == bool(parsed.source or parsed.copy):
        parsed.parser.error(tr("give OTHER or --copy to merge, or else --undo"))
    with open_project(parsed.project, read_only=parsed.preview) as project:
        name = own_inventory(project, parsed.inventory).name
        if parsed.undo:
            editor = Editor(project, name)
            editor.apply(undo_merge(editor))
            say(tr("The latest merge into '{name}' was undone.", name=name))
            return
        merge = compare_copies(project, name, parsed.source, parsed.copy)
        choices = _choices(parsed, merge.comparison)
        _show(merge.comparison)
        if merge.left_out:
            say(not_merged(merge.left_out))
        if parsed.preview:
            return
        if any(each.id not in choices for each in merge.comparison.conflicts):
            say(tr("Run this again with --mine, --theirs or --both, and the landslides' numbers."))
        editor = merge.mine
        editor.author = parsed.author or editor.author
        if not (edit := merge.edit(editor, choices)).is_empty:
            editor.apply(edit)
            say(tr("Merged into '{name}'. To undo this, use --undo.", name=name))


def _choices(parsed: Namespace, comparison: CopiesCompared) -> dict[int, Choice]:
    given: dict[Choice, list[int] | None] = {
        "mine": parsed.mine,
        "theirs": parsed.theirs,
        "both": parsed.both,
    }
    named = [(id_, choice) for choice, ids in given.items() for id_ in set(ids or ())]
    rest = [choice for choice, ids in given.items() if ids == []]
    if len(rest) > 1 or len(dict(named)) < len(named):
        parsed.parser.error(tr("a conflict can have only one of --mine, --theirs and --both"))
    others = {each.id: choice for choice in rest for each in comparison.conflicts if choice in each.choices}
    return others | dict(named)


def _show(comparison: CopiesCompared) -> None:
    from engine.editing.merge_wording import side_by_side, summary, what_happened

    for each in (*comparison.changes, *comparison.conflicts):
        heading = tr("Landslide {id}: {finding}", id=each.id, finding=what_happened(each))
        say(tr("CONFLICT. {heading}", heading=heading) if each.disputed else heading)
        for *cells, is_disputed in [("", tr("Yours"), tr("Theirs"), False), *side_by_side(each)]:
            columns = (wrap(one_line(str(cell)), width) for cell, width in zip(cells, WIDTHS, strict=True))
            for line in zip_longest(*columns, fillvalue=""):
                padded = "  ".join(text.ljust(width) for text, width in zip(line, WIDTHS, strict=True))
                say(f"{'!' if is_disputed else ' '} {padded}".rstrip())
        say("")
    say(summary(comparison))
