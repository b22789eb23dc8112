"""A project's factors, read together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.grid import Block
from engine.io.raster import Raster, read_raster, sample_raster
from engine.modelling.samples import Factor
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.project import Item, Project
from engine.terrain.catalogue import FACTORS

ROWS_AT_ONCE = 2048


def factor_of(item: Item) -> Factor:
    if item.kind == "category":
        classes = tuple((int(code), label) for code, label in item.summary["classes"].items())
        return Factor(item.name, item.name, kind="classes", classes=classes)
    unit = item.layers[0].style.unit
    if item.recipe and item.recipe.step == "terrain":
        return Factor(
            item.name,
            str(FACTORS[item.output or item.name].label),
            unit,
            "direction" if item.output == "aspect" else "measure",
            item.output,
        )
    return Factor(item.name, item.name, unit)


@dataclass(frozen=True)
class FactorStack:
    dem: Path
    paths: tuple[Path, ...]
    recodings: tuple[dict[int, int] | None, ...]
    """For classes that another project numbered differently: the model's code for each of this one's."""

    @classmethod
    def of(cls, project: Project, items: Sequence[Item]) -> FactorStack:
        return cls(project.path(project["dem"]), tuple(map(project.path, items)), (None,) * len(items))

    def only(self, rows: Sequence[int]) -> FactorStack:
        return FactorStack(
            self.dem, tuple(self.paths[r] for r in rows), tuple(self.recodings[r] for r in rows)
        )

    def on_dem(self, block: Block) -> np.ndarray:
        return ~np.isnan(read_raster(self.dem, block))

    def read(self, block: Block) -> np.ndarray:
        """As (factors, rows, columns)."""
        rows, columns = block
        values = np.empty((len(self.paths), rows.stop - rows.start, columns.stop - columns.start), np.float32)
        for path, recoding, layer in zip(self.paths, self.recodings, values, strict=True):
            with Raster(path) as raster:
                _recode(raster.read(block, out=layer), recoding)
        return values

    def at(self, x: np.ndarray, y: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
        """As (factors, points)."""

        def sample(row: int) -> np.ndarray:
            return _recode(values_at(self.paths[row], x, y, progress), self.recodings[row])

        return np.stack(list(in_threads(sample, range(len(self.paths)), progress)))


def values_at(path: Path, x: np.ndarray, y: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
    """Strip by strip, since GDAL keeps what it has read until the file is closed."""
    with Raster(path) as raster:
        strips = raster.grid.cells(x, y)[0].clip(0, raster.grid.height) // ROWS_AT_ONCE
    values = np.empty(len(x), np.float32)
    for strip in progress.quiet().each(range(strips.max(initial=0) + 1)):
        if (own := strips == strip).any():
            values[own] = sample_raster(path, x[own], y[own])
    return values


def recoding_between(own: Factor, wanted: Factor) -> dict[int, int] | None:
    """Classes take the codes that `wanted` gives to the same labels."""
    if own.classes == wanted.classes:
        return None
    codes = {label: code for code, label in wanted.classes}
    unknown = max(codes.values()) + 1
    return {code: codes.get(label, unknown + number) for number, (code, label) in enumerate(own.classes)}


def _recode(values: np.ndarray, recoding: dict[int, int] | None) -> np.ndarray:
    if recoding:
        old, new = np.array(sorted(recoding.items()), np.float32).T
        known = ~np.isnan(values)
        values[known] = new.take(np.searchsorted(old, values[known]), mode="clip")
    return values
