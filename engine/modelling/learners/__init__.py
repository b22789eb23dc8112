"""The kinds of model. Each is a module whose `fit(samples, method, seed, progress)` returns a `Predictor`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from importlib import import_module
from typing import Protocol

import numpy as np

from engine.modelling.apart import samples_by_kind, trust
from engine.modelling.options import LEARNERS, LearnerName
from engine.modelling.samples import Samples
from engine.progress import SILENT, Progress

CERTAIN = 1e-4
"""Keeps log-odds finite."""


@dataclass(frozen=True)
class Method:
    """All that is chosen before a fit. Each learner reads the options that concern it."""

    learner: LearnerName = "forest"
    columns: tuple[int, ...] | None = None
    """The factors to use; None for all."""
    trees: int = 500
    mtry: int | None = None
    min_leaf: int | None = None
    flexibility: float = 1.0
    classes: int = 8


class Predictor(Protocol):
    def predict(self, values: np.ndarray, /, *, progress: Progress) -> np.ndarray:
        """From 0 to 1, for a table without gaps."""


@dataclass(frozen=True, eq=False)
class Worst:
    """The highest of the models of the kinds of movement.

    Each weighs its landslides as much as the stable ground, so its odds say how much more often its kind starts on such
    ground than on the usual slope. That is their common scale.
    """

    together: Predictor
    kinds: tuple[tuple[Predictor, float], ...]
    """Each kind's own model, and its share of the log-odds. The model of all landslides `together` has the rest."""
    has_others: bool
    """Some landslides are of none of these kinds, and the model of all speaks for them."""

    def predict(self, values: np.ndarray, /, *, progress: Progress) -> np.ndarray:
        def odds(predictor: Predictor) -> np.ndarray:
            found = predictor.predict(values, progress=progress).clip(CERTAIN, 1 - CERTAIN)
            return np.log(found / (1 - found))

        together = odds(self.together)
        each = [together + share * (odds(own) - together) for own, share in self.kinds]
        return 1 / (1 + np.exp(-np.max([*each, together] if self.has_others else each, axis=0)))


@dataclass(frozen=True, eq=False)
class Model:
    predictor: Predictor
    columns: tuple[int, ...]
    typical: np.ndarray
    """What stands in for a gap in each factor that is used; NaN for a direction."""

    def predict(self, values: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
        """Susceptibility from 0 to 1. `values` holds every factor of the samples, used or not."""
        used = values if self.columns == tuple(range(len(values))) else values[list(self.columns)]
        if not used.shape[1]:
            return np.empty(0, np.float32)
        return self.predictor.predict(_filled(used, self.typical), progress=progress).astype(np.float32)


def fit(
    method: Method,
    samples: Samples,
    seed: int = 0,
    progress: Progress = SILENT,
    saved: Predictor | None = None,
) -> Model:
    """Fit on one thread, with both classes weighing the same. A `saved` predictor spares the fit."""
    columns = method.columns or tuple(range(len(samples.factors)))
    used = samples.only(columns)
    typical = np.array([_typical(row, f.kind) for row, f in zip(used.values, used.factors, strict=True)])
    if saved is None:
        module = import_module(f"{__name__}.{LEARNERS[method.learner].module}")
        filled = replace(used, values=_filled(used.values, typical))
        if samples.kinds is None:
            saved = module.fit(filled, method, seed, progress)
        else:
            tables = samples_by_kind(filled)
            together, *own = (
                module.fit(table, method, seed, progress.quiet())
                for table in progress.each([filled, *tables])
            )
            counts = [table.landslides for table in tables]
            saved = Worst(
                together, tuple(zip(own, map(trust, counts), strict=True)), sum(counts) < filled.landslides
            )
    return Model(saved, columns, typical)


def _typical(values: np.ndarray, kind: str) -> float:
    known = values[:: 1 + len(values) // 5000]
    known = known[~np.isnan(known)]
    if kind == "direction":
        return np.nan
    if not len(known):
        return 0.0
    if kind == "measure":
        return float(np.median(known))
    classes, counts = np.unique(known, return_counts=True)
    return float(classes[counts.argmax()])


def _filled(values: np.ndarray, typical: np.ndarray) -> np.ndarray:
    with_gaps = np.flatnonzero(np.isnan(values.min(axis=1)) & ~np.isnan(typical))
    filled = values.copy() if len(with_gaps) else values
    for row in with_gaps:
        filled[row, np.isnan(filled[row])] = typical[row]
    return filled
