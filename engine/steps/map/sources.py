"""The items behind a map: its model's factors and landslides, in this project."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from engine.errors import InputError
from engine.modelling.samples import Factor
from engine.project import Item, Need, Project, Recipe
from engine.steps.map.settings import MapSettings
from engine.steps.map.terrain import needs_own_terrain, terrain_file
from engine.text import listed
from engine.training.data import FACTOR_KINDS
from engine.training.saved import Description, read_description
from engine.training.stack import FactorStack, factor_of, recoding_between


def model_need(project: Project, name: str | None) -> Need:
    """The latest model, whether it was trained here or brought in."""
    need, latest = Need(kinds=("model",), name=name, made_by="train"), project.of_kind("model")[-1:]
    # Left to itself, a need prefers what was imported.
    return (
        need
        if name or need.find(project.items) == latest
        else need.model_copy(update={"name": latest[0].name})
    )


def inputs(project: Project, settings: MapSettings) -> dict[str, Need]:
    wanted = {"model": model_need(project, settings.model)}
    for model in wanted["model"].find(project.items):
        if not model.recipe:
            wanted |= factor_needs(project, read_description(project, model))
            wanted["inventory"] = Need(kinds=("inventory",), count="optional")
    return wanted


def factor_needs(project: Project, description: Description) -> dict[str, Need]:
    """For a model from elsewhere: terrain made in the same way, and added factors of the same names."""
    lacking = [f for f in description.factors if not f.terrain and not _namesake(project, f)]
    if lacking:
        names = listed(
            [f"'{f.name}' ({'classes' if f.kind == 'classes' else 'measured'})" for f in lacking], 20
        )
        raise InputError(
            f"The model needs factors that {project.folder.name} lacks: {names}.",
            "Add them under the same names and in the same units.",
            field="model",
        )
    wanted = {
        f"factor {factor.name}": Need(kinds=FACTOR_KINDS, name=_namesake(project, factor))
        for factor in description.factors
        if not factor.terrain
    }
    if needs_own_terrain(project, description):
        return wanted | {"dem": Need(kinds=("dem",))}
    return wanted | {
        f"factor {factor.name}": Need(
            kinds=("factor",), output=factor.terrain, made_by="terrain", settings=description.terrain
        )
        for factor in description.factors
        if factor.terrain
    }


def stack_of(project: Project, recipe: Recipe, factors: Sequence[Factor], folder: Path) -> FactorStack:
    """The model's `factors`, for the map that this recipe makes in this folder."""
    (model,) = recipe.inputs["model"].found
    if project[model].recipe:
        return FactorStack.of(project, [project[factor.name] for factor in factors])
    paths, recodings = [], []
    for factor in factors:
        link = recipe.inputs.get(f"factor {factor.name}")
        item = project[next(iter(link.found))] if link else None
        paths.append(project.path(item) if item else folder / terrain_file(str(factor.terrain)))
        recodings.append(recoding_between(factor_of(item), factor) if item else None)
    return FactorStack(project.path(project["dem"]), tuple(paths), tuple(recodings))


def inventory_of(project: Project, model: Item) -> Item | None:
    """The landslides that a model learned from, unless it came from elsewhere."""
    return project.get(model.recipe.settings["inventory"]) if model.recipe else None


def _namesake(project: Project, factor: Factor) -> str | None:
    alike = [item for item in project.of_kind(*FACTOR_KINDS) if factor_of(item).kind == factor.kind]
    names = [item.name for item in alike if item.name.casefold() == factor.name.casefold()]
    return factor.name if factor.name in names else next(iter(names), None)
