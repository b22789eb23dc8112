"""The sections on what went in and what was done, from the provenance of the results."""

import re
import shlex
from typing import Any

import pandas as pd

from engine import __version__
from engine.exports.report.composer import Composer
from engine.exports.results import ancestors
from engine.io.crs import crs_name
from engine.project import Item, Recipe
from engine.report.content import Findings, Paragraph
from engine.workflow.registry import STEP_NAMES, describe, get_step

ROLES = {
    "dem": "Elevation model (DEM)",
    "inventory": "Mapped landslides",
    "sources": "Mapped source areas",
    "area": "Surveyed area",
    "factor": "Ground condition",
    "category": "Ground condition",
    "image": "Image",
    "assets": "Things at risk",
    "districts": "Villages or districts",
}
EVERY_ROW = 500


def data(composer: Composer) -> None:
    grid, imported = composer.project.grid, [item for item in composer.used if not item.recipe]
    system = f"the coordinate system {crs_name(grid.crs)}" if grid.crs else "local coordinates"
    composer.say(
        f"All data were brought onto one grid of {grid.width:,} by {grid.height:,} cells, each {grid.cell:.3g} m "
        f"across, in {system}."
    )
    rows = [
        (
            item.name,
            ROLES.get(item.kind, item.kind.capitalize()),
            str(item.origin) or "Entered by hand",
            describe(composer.project, item).verdict,
        )
        for item in imported
    ]
    composer.table(
        "Data used", "", pd.DataFrame(rows, columns=["Name", "Role", "File", "Content"]), EVERY_ROW
    )
    for item in imported:
        if item.notices:
            composer.add(Paragraph(f"Note on {item.name}: {' '.join(map(str, item.notices))}", small=True))


def methods(composer: Composer) -> None:
    steps = [(get_step(item.recipe.step), item) for item in composer.results if item.recipe]
    pairs = [(str(step.title), text) for step, item in steps if (text := step.method(composer.project, item))]
    if pairs:
        composer.say(
            "This section is for specialists. It is written from the settings that were actually used."
        )
        composer.add(Findings(tuple(dict.fromkeys(pairs))))


def references(composer: Composer) -> None:
    steps = {item.recipe.step for item in composer.results if item.recipe}
    for reference in sorted({reference for step in steps for reference in get_step(step).references}):
        composer.add(Paragraph(reference, small=True))


def repeating(composer: Composer) -> None:
    recipes = _recipes(composer)
    if not recipes:
        return
    composer.say(
        "The project's folder holds a copy of all the data. From it, these commands give the same results again "
        f"with Scarpline {__version__}. A fingerprint changes whenever the content of an item does."
    )
    for recipe in recipes:
        composer.add(Paragraph(_command(recipe), small=True))
    rows = [(recipe.name, _settings_in_words(recipe), recipe.seed) for recipe in recipes]
    composer.table("Settings used", "", pd.DataFrame(rows, columns=["Result", "Settings", "Seed"]), EVERY_ROW)
    prints = [
        (item.name, item.created[:10], item.version, item.identity)
        for item in composer.used
        if not item.output
    ]
    frame = pd.DataFrame(prints, columns=["Item", "Made on", "Scarpline version", "Fingerprint"])
    composer.table("Fingerprints", "", frame, EVERY_ROW)


def _recipes(composer: Composer) -> list[Recipe]:
    """Each after those that it needs."""

    def order(item: Item) -> tuple[int, int]:
        depth = len(ancestors(composer.project, item))
        return depth, list(STEP_NAMES).index(item.recipe.step) if item.recipe else 0

    made = sorted((item for item in composer.used if item.recipe), key=order)
    return list({(item.recipe.step, item.recipe.name): item.recipe for item in made if item.recipe}.values())


def _settings_in_words(recipe: Recipe) -> str:
    words = get_step(recipe.step).settings.lenient(recipe.settings).in_words()
    return "; ".join(f"{label}: {value}" for label, value in words)


def _command(recipe: Recipe) -> str:
    step = get_step(recipe.step)
    words = ["scarpline", "run", "PROJECT", recipe.step]
    words += ["--name", recipe.name] * (recipe.name != step.result)
    words += ["--seed", str(recipe.seed)] * bool(recipe.seed)
    defaults = step.settings().model_dump(mode="json")
    for name, declared in step.settings.lenient(recipe.settings).applied().items():
        if (value := recipe.settings.get(name)) not in (defaults[name], None):
            value = f"{name}.csv" if declared.columns else value
            words += [declared.option, *map(_word, value if isinstance(value, list) else [value])]
    # Windows knows only double quotes, within which other systems would expand some signs.
    return " ".join(
        f'"{word}"' if re.fullmatch(r"[\w()]+( [\w()]+)+", word) else shlex.quote(word) for word in words
    )


def _word(value: Any) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
