from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from engine.cli.console import say
from engine.cli.options import add_project
from engine.errors import InputError
from engine.progress import Progress
from engine.text import number, tr
from engine.training.edited import FACTOR_KINDS, edit_of, originals
from engine.workflow.opening import open_project


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    add_project(parser)
    parser.add_argument("name", metavar="NAME", help=tr("the factor; it is shown with your edits"))
    parser.add_argument(
        "--limits",
        nargs="+",
        metavar="NUMBER",
        help=tr("for a measured factor: try classes that begin at these values"),
    )
    parser.add_argument(
        "--to",
        type=Path,
        metavar="FILE",
        help=tr("also write the histogram (.png, .svg, .pdf) or the table (.csv)"),
    )
    parser.add_argument("--overwrite", action="store_true", help=tr("replace existing files"))


def run(parsed: Namespace, progress: Progress) -> None:
    # Slow to load, and --help does without.
    from engine.exports.contents import PICTURES, format_of, wrong_format
    from engine.exports.delivery import delivering
    from engine.exports.items import write_plot
    from engine.io.spreadsheet import write_csv
    from engine.steps.classify.classes import EditedClasses
    from engine.steps.classify.content import profile_plot, profile_table
    from engine.steps.classify.settings import ClassifySettings
    from engine.training.profile import FactorProfile, ProfileBasis, ProfilePlaces

    project = open_project(parsed.project, read_only=True)
    item = project.get(parsed.name)
    if item is None or item.kind not in FACTOR_KINDS:
        names = ", ".join(item.name for item in originals(project))
        raise InputError(
            tr("The project has no factor named '{name}'.", name=parsed.name),
            tr("Add it, or run the step 'terrain'. The factors are: {names}.", names=names or "–"),
        )
    if parsed.to and format_of(parsed.to) not in (*PICTURES, ".csv"):
        raise wrong_format(item.name, parsed.to, (*PICTURES, ".csv"))
    item = project[item.supersedes[0]] if item.supersedes else item
    edit, typed = (
        edit_of(project, item.name),
        [part for word in parsed.limits or () for part in word.split(",")],
    )
    settings = ClassifySettings.parse(
        edit.recipe.settings if edit and edit.recipe and not typed else {"limits": typed}
    )
    places = ProfilePlaces.find(project, ProfileBasis.of(project), progress)
    profile = FactorProfile.read(project, item, places, progress)
    edited = EditedClasses.of(
        item, settings.model_copy(update={"limits": settings.limits or profile.usual_limits})
    )
    table = profile_table(profile, edited)
    if parsed.to:
        with delivering(
            parsed.to.absolute(), overwrite=parsed.overwrite, is_folder=False, progress=progress
        ) as delivery:
            if format_of(path := delivery.folder / parsed.to.name) == ".csv":
                write_csv(path, table.frame, progress)
            else:
                write_plot(project, profile_plot(profile, edited), path, progress=progress)
    say(table.caption)
    say(table.frame.to_string(index=False, na_rep="", float_format=lambda value: number(value, ",.2f")))
