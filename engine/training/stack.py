"""A project's factors, read together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter
from pathlib import Path

import numpy as np

from engine.grid import Block
from engine.io.derived import DerivedTerrain
from engine.io.raster import Raster, read_raster
from engine.maps.ground import values_at
from engine.modelling.cells import copy_runs, looked_up, runs_of
from engine.modelling.samples import Factor
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.project import Item, Project
from engine.terrain.catalogue import FACTORS
from engine.training.inputs import terrain_name
from engine.workflow.kinds import CATEGORY

_Group = tuple[DerivedTerrain | Path, list[int], list[str]]
"""A terrain or a stored raster, with its rows and their factors. Those of a terrain share their work."""


def factor_of(item: Item) -> Factor:
    if CATEGORY.holds(item):
        return Factor(item.name, kind="classes", classes=tuple(CATEGORY.read(item).classes.items()))
    terrain = terrain_name(item)
    return Factor(
        item.name, item.layers[0].style.unit, "direction" if terrain == "aspect" else "measure", terrain
    )


@dataclass(frozen=True)
class FactorStack:
    paths: tuple[Path, ...]
    recodings: tuple[dict[int, int] | None, ...]
    """For each factor of classes, the model's code for each of the project's."""

    @classmethod
    def of(cls, project: Project, items: Sequence[Item], factors: Sequence[Factor]) -> FactorStack:
        """The `items`, read as a model's `factors`."""
        recodings = (recoding_between(factor_of(item), f) for item, f in zip(items, factors, strict=True))
        return cls(tuple(map(project.path, items)), tuple(recodings))

    @classmethod
    def named(cls, project: Project, factors: Sequence[Factor]) -> FactorStack:
        """For factors that were read from this project."""
        return cls.of(project, [project[factor.name] for factor in factors], factors)

    @cached_property
    def _groups(self) -> list[_Group]:
        groups: dict[DerivedTerrain | Path, dict[int, str]] = defaultdict(dict)
        for row, path in enumerate(self.paths):
            with Raster(path) as raster:
                derived = raster.derivation
            if derived:
                alike = (
                    other
                    for other in groups
                    if isinstance(other, DerivedTerrain) and other.suits(derived.terrain)
                )
                known = next(alike, derived.terrain)
                groups[known.joined(derived.terrain)] = groups.pop(known, {}) | {row: derived.factor}
            else:
                groups[path][row] = ""
        return [(source, list(rows), list(rows.values())) for source, rows in groups.items()]

    def read(self, block: Block, wanted: np.ndarray) -> np.ndarray:
        """As (factors, cells), for the `wanted` cells of a block, row by row."""
        values, runs = np.empty((len(self.paths), np.count_nonzero(wanted)), np.float32), runs_of(wanted)
        for source, rows, names in self._groups:
            layers = (
                source.tile(names, block)
                if isinstance(source, DerivedTerrain)
                else [read_raster(source, block)] * len(rows)
            )
            for row, layer in zip(rows, layers, strict=True):
                copy_runs(_recode(layer, self.recodings[row]).ravel(), runs, values[row])
        return values

    def at(self, x: np.ndarray, y: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
        """As (factors, points)."""
        values = np.empty((len(self.paths), len(x)), np.float32)
        groups = sorted(self._groups, key=lambda group: len(group[1]))

        def sample(group: _Group) -> None:
            (source, rows, names), share = group, progress if group is groups[-1] else progress.quiet()
            if isinstance(source, DerivedTerrain):
                values[rows] = source.at(names, *source.grid.cells(x, y), share)
                return
            found = values_at(source, x, y, share)
            values[rows] = [_recode(found, self.recodings[row]) for row in rows]

        list(in_threads(sample, groups, progress.quiet()))
        return values


def in_fixed_order(
    factors: Sequence[Factor], values: np.ndarray, deciding: np.ndarray
) -> tuple[tuple[Factor, ...], np.ndarray]:
    """A forest draws factors and classes by their numbers. So their `deciding` values give those, not their names."""

    def keyed(own: Factor, row: np.ndarray, key: np.ndarray) -> tuple[tuple[int, bytes], Factor, np.ndarray]:
        if own.terrain:
            return (list(FACTORS).index(own.terrain), b""), own, row
        factor, labels = own, dict(own.classes)
        if labels:
            met = dict.fromkeys([*key[~np.isnan(key)].astype(int).tolist(), *labels])
            factor = replace(own, classes=tuple((new, labels[old]) for new, old in enumerate(met, 1)))
        recoding = recoding_between(own, factor)
        return (len(FACTORS), _recode(key, recoding).tobytes()), factor, _recode(row, recoding)

    _, ordered, rows = zip(*sorted(map(keyed, factors, values, deciding), key=itemgetter(0)), strict=True)
    return ordered, np.array(rows)


def recoding_between(own: Factor, wanted: Factor) -> dict[int, int] | None:
    """Classes take the codes that `wanted` gives to the same labels."""
    if own.classes == wanted.classes:
        return None
    codes = {label: code for code, label in wanted.classes}
    unknown = max(codes.values()) + 1
    return {code: codes.get(label, unknown + number) for number, (code, label) in enumerate(own.classes)}


def _recode(values: np.ndarray, recoding: dict[int, int] | None) -> np.ndarray:
    if not recoding:
        return values
    old, new = np.array(sorted(recoding.items()), np.float32).T
    return looked_up(values, old, new, np.nan)
