"""A model's factors, in this project."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from engine.errors import InputError
from engine.modelling.samples import Factor
from engine.project import Need, Project, Recipe
from engine.steps.map.terrain import needs_own_terrain, terrain_file
from engine.text import abridged, tr
from engine.training.edited import FACTOR_KINDS
from engine.training.saved import ModelSpec
from engine.training.stack import FactorStack, factor_of, recoding_between

OWN_TERRAIN = "own terrain"
"""The need of a map that derives its terrain factors itself."""


def factor_needs(project: Project, description: ModelSpec) -> dict[str, Need]:
    """For a model from elsewhere: terrain made in the same way, and added factors of the same names."""
    if lacking := [f for f in description.factors if not f.terrain and not _namesake(project, f)]:
        names = [
            tr("'{name}' (classes)", name=f.name)
            if f.kind == "classes"
            else tr("'{name}' (measured)", name=f.name)
            for f in lacking
        ]
        raise InputError(
            tr(
                "The model needs factors that {project} lacks: {names}.",
                project=project.folder.name,
                names=abridged(names, 20),
            ),
            tr("Add them under the same names and in the same units."),
            field="model",
        )
    wanted = {
        f"factor {factor.name}": Need(kinds=FACTOR_KINDS, name=_namesake(project, factor))
        for factor in description.factors
        if not factor.terrain
    }
    if needs_own_terrain(project, description):
        return wanted | {OWN_TERRAIN: Need(kinds=("dem",))}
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
        return FactorStack.named(project, factors)
    paths, recodings = [], []
    for factor in factors:
        link = recipe.inputs.get(f"factor {factor.name}")
        item = project[next(iter(link.found))] if link else None
        paths.append(project.path(item) if item else folder / terrain_file(str(factor.terrain)))
        recodings.append(recoding_between(factor_of(item), factor) if item else None)
    return FactorStack(tuple(paths), tuple(recodings))


def _namesake(project: Project, factor: Factor) -> str | None:
    alike = [item for item in project.of_kind(*FACTOR_KINDS) if factor_of(item).kind == factor.kind]
    names = [item.name for item in alike if item.name.casefold() == factor.name.casefold()]
    return factor.name if factor.name in names else next(iter(names), None)
