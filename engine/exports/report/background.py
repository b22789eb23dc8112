"""The sections on what went in and what was done, from the provenance of the results."""

import re
import shlex
from collections import Counter
from datetime import date
from typing import Any

import pandas as pd

from engine import __version__
from engine.exports.report.composer import EVERY_ROW, Composer
from engine.exports.results import ancestors
from engine.exports.sheet import coordinates_text
from engine.project import Item, Recipe
from engine.report.content import Findings, Paragraph
from engine.text import day, sentences, tr
from engine.workflow.kinds import kind_of
from engine.workflow.registry import STEP_NAMES, describe, get_step


def data(composer: Composer) -> None:
    project, imported = composer.project, [item for item in composer.used if not item.recipe]
    composer.say(
        tr(
            "All data were brought onto one grid of {width:,} by {height:,} cells, each {cell:.3g} m across.",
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
            str(item.origin) or tr("Entered by hand"),
            describe(project, item).verdict,
        )
        for item in imported
    ]
    columns = [tr("Name"), tr("Role"), tr("File"), tr("Content")]
    composer.table(tr("Data used"), "", pd.DataFrame(rows, columns=columns), EVERY_ROW)
    for item in imported:
        if item.notices:
            note = tr("Note on {name}: {notice}", name=item.name, notice=sentences(*item.notices))
            composer.add(Paragraph(note, small=True))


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
    steps = {item.recipe.step for item in composer.results if item.recipe}
    for reference in sorted({reference for step in steps for reference in get_step(step).references}):
        composer.add(Paragraph(reference, small=True))


def repeating(composer: Composer) -> None:
    recipes = _recipes(composer)
    if not recipes:
        return
    composer.say(
        tr("The project's folder holds a copy of all the data."),
        tr(
            "From it, these commands make the results anew by today's methods, so they may differ from this report."
        )
        if composer.of_earlier_method
        else tr(
            "From it, these commands give the same results again with Scarpline {version}.",
            version=__version__,
        ),
        tr("A fingerprint changes whenever the content of an item does."),
    )
    for recipe in recipes:
        composer.add(Paragraph(_command(recipe), small=True))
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
        return depth, list(STEP_NAMES).index(item.recipe.step) if item.recipe else 0

    made = sorted((item for item in composer.used if item.recipe), key=order)
    return list({(item.recipe.step, item.recipe.name): item.recipe for item in made if item.recipe}.values())


def _settings_in_words(recipe: Recipe) -> str:
    step = get_step(recipe.step)
    # The tables of a shared file are long, and the step's method lists them.
    words = step.settings.lenient(recipe.settings).in_words(with_tables=not step.settings_file)
    return "; ".join(tr("{setting}: {value}", setting=label, value=value) for label, value in words)


def _command(recipe: Recipe) -> str:
    step = get_step(recipe.step)
    words = ["scarpline", "run", "PROJECT", recipe.step]
    words += ["--name", recipe.name] * (recipe.name != step.result)
    words += ["--seed", str(recipe.seed)] * bool(recipe.seed)
    defaults = step.settings().model_dump(mode="json")
    if shared := step.settings_file:
        words += [f"--{shared.key}", f"{recipe.name}{shared.suffix}"]
    for name, declared in step.settings.lenient(recipe.settings).applied().items():
        if not (shared and declared.columns) and (value := recipe.settings.get(name)) not in (
            defaults[name],
            None,
        ):
            value = f"{name}.csv" if declared.columns else value
            words += [declared.option, *map(_word, value if isinstance(value, list) else [value])]
    # Windows knows only double quotes, within which other systems would expand some signs.
    return " ".join(
        f'"{word}"' if re.fullmatch(r"[\w()]+( [\w()]+)+", word) else shlex.quote(word) for word in words
    )


def _word(value: Any) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
