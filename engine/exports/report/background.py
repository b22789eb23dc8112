"""The sections on what went in and what was done, from the provenance of the results."""

from collections import Counter
from datetime import date

import pandas as pd

from engine import __version__
from engine.exports.office import layers
from engine.exports.report.composer import EVERY_ROW, Composer
from engine.exports.results import ancestors
from engine.exports.sheet import coordinates_text
from engine.project import Item, Recipe
from engine.report.content import Findings, Paragraph
from engine.text import day, sentences, tr
from engine.workflow.kinds import kind_of
from engine.workflow.registry import describe, get_step, step_order


def data(composer: Composer) -> None:
    project = composer.project
    composer.say(
        tr(
            "All data were converted to one grid of {width:,} by {height:,} cells. Each cell is {cell:.3g} m wide.",
            width=project.grid.width,
            height=project.grid.height,
            cell=project.grid.cell,
        ),
        coordinates_text(project.grid),
    )
    rows = [
        (
            item.name,
            str(kind_of(item).title),
            describe(project, item).brief,
            item.credit.source or tr("Not stated"),
            item.credit.date or tr("Not stated"),
        )
        for item in layers(project)
        if item in composer.used
    ]
    columns = [tr("Layer"), tr("Role"), tr("Content"), tr("Made by"), tr("Date")]
    composer.table(tr("Data used"), "", pd.DataFrame(rows, columns=columns), EVERY_ROW)


def methods(composer: Composer) -> None:
    """Only today's can be described."""
    if composer.of_earlier_method:
        composer.say(
            tr("The methods of the earlier release are not described here. Its settings are listed below.")
        )
    runs = {
        (item.recipe.step, item.recipe.name): item
        for item in composer.results
        if item.recipe and item.name not in composer.of_earlier_method
    }
    counts, pairs = Counter(name for name, _ in runs), []
    for (step_name, name), item in runs.items():
        step = get_step(step_name)
        title = (
            tr("{title}: {name}", title=step.title, name=name) if counts[step_name] > 1 else str(step.title)
        )
        if text := step.method(composer.project, item):
            pairs.append((title, text))
    if pairs:
        composer.say(
            tr("This section is for specialists. It is written from the settings that were actually used.")
        )
        composer.add(Findings(tuple(pairs)))


def references(composer: Composer) -> None:
    of_today = (item for item in composer.results if item.name not in composer.of_earlier_method)
    steps = {item.recipe.step for item in of_today if item.recipe}
    for reference in sorted({reference for step in steps for reference in get_step(step).references}):
        composer.add(Paragraph(reference, small=True))


def provenance(composer: Composer) -> None:
    imported, recipes = [item for item in composer.used if not item.recipe], _recipes(composer)
    files = [
        (item.name, str(item.origin) or tr("Entered by hand"), sentences(*item.notices)) for item in imported
    ]
    frame = pd.DataFrame(files, columns=[tr("Item"), tr("File"), tr("Notes")])
    composer.say(
        tr("The project's folder contains a copy of all the data."),
        None
        if composer.of_earlier_method or not recipes
        else tr(
            "With these data and settings, Scarpline {version} gives the same results again.",
            version=__version__,
        ),
        tr("A fingerprint is a code that changes when the content of an item changes."),
    )
    composer.table(tr("Files read"), "", frame, EVERY_ROW)
    rows = [(recipe.name, _settings_in_words(recipe), str(recipe.seed)) for recipe in recipes]
    frame = pd.DataFrame(rows, columns=[tr("Result"), tr("Settings"), tr("Seed")])
    composer.table(tr("Settings used"), "", frame, EVERY_ROW)
    prints = [
        (item.name, _made_on(item), item.version, item.identity) for item in composer.used if not item.output
    ]
    frame = pd.DataFrame(
        prints, columns=[tr("Item"), tr("Made on"), tr("Scarpline version"), tr("Fingerprint")]
    )
    composer.table(tr("Fingerprints"), "", frame, EVERY_ROW)


def _made_on(item: Item) -> str:
    try:
        return day(date.fromisoformat(item.created[:10]))
    except ValueError:  # The project file was edited by hand.
        return item.created


def _recipes(composer: Composer) -> list[Recipe]:
    """Each after those that it needs."""

    def order(item: Item) -> tuple[int, int]:
        depth = len(ancestors(composer.project, item))
        return depth, step_order().index(item.recipe.step) if item.recipe else 0

    made = sorted((item for item in composer.used if item.recipe), key=order)
    return list({(item.recipe.step, item.recipe.name): item.recipe for item in made if item.recipe}.values())


def _settings_in_words(recipe: Recipe) -> str:
    step = get_step(recipe.step)
    # The tables of a shared file are long, and the step's method lists them.
    words = step.settings.lenient(recipe.settings).in_words(with_tables=not step.settings_file)
    return "; ".join(
        tr("{setting}: {value}", setting=str(label).rstrip(" :"), value=value) for label, value in words
    )
