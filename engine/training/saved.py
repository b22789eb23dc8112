"""A model on disk: plain arrays and JSON, checked on loading.

A forest is stored tree by tree, and a blend with its curves too. The other learners, and models of several kinds of
movement, are refitted from the stored samples and seed.
"""

from __future__ import annotations

import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import Field, field_validator

from engine.errors import InputError
from engine.frozen_model import FrozenModel
from engine.modelling.assessment import Assessment
from engine.modelling.credibility import local_weight
from engine.modelling.explanation import Response
from engine.modelling.learners import Method, Model, fit
from engine.modelling.options import LEARNERS
from engine.modelling.rates import Curve, rate_curve
from engine.modelling.samples import STABLE, Factor, Points, Samples
from engine.modelling.validation import EVERYTHING
from engine.progress import SILENT, Progress
from engine.project import Item, Project
from engine.text import tr

if TYPE_CHECKING:  # They load numba, which a model's tables and plots do without.
    from engine.forest import Bins
    from engine.modelling.learners.blend import Blend
    from engine.modelling.learners.forests import Votes

ARRAYS_FILE, DESCRIPTION_FILE = "model.npz", "model.json"
FOREST, BLEND = "forest_", "blend_"
MOST_TREES = 5000
MOST_KEPT_NODES = 4_000_000

_latest_folds: dict[str, dict[int, Model]] = {}
"""The folds' models of the latest training, by its item's id. A map usually follows, and need not fit them again."""


class ModelSpec(FrozenModel):
    factors: tuple[Factor, ...]
    methods: dict[int, Method]
    seed: Annotated[int, Field(ge=0)]
    cell: float
    crs: str | None
    terrain: dict[str, Any]
    """The settings that its terrain factors were made with."""
    responses: tuple[Response, ...]
    levels_elsewhere: tuple[Annotated[float, Field(ge=0, le=1)], ...] = ()
    """Of a blend: `Trial.levels` of the ready-made model that it started from."""

    @field_validator("factors", mode="before")
    @classmethod
    def _without_labels(cls, factors: Any) -> Any:
        """Up to 1.1.0, each factor was saved with its English label."""
        return [
            {key: value for key, value in one.items() if key != "label"} if isinstance(one, dict) else one
            for one in factors
        ]


@dataclass(frozen=True, eq=False)
class SavedModel:
    description: ModelSpec
    samples: Samples
    ground: np.ndarray
    """The factors at an even sample of the surveyed ground."""
    held_out: np.ndarray
    fitted: np.ndarray
    ground_held_out: np.ndarray
    ground_fitted: np.ndarray
    importance: np.ndarray
    arrays: Path

    @property
    def method(self) -> Method:
        return self.description.methods[EVERYTHING]

    @property
    def columns(self) -> tuple[int, ...]:
        return self.method.columns or tuple(range(len(self.samples.factors)))

    @property
    def is_validated(self) -> bool:
        """Otherwise there are no folds' models, and all that is held out is NaN."""
        return len(self.description.methods) > 1

    @property
    def local_weight(self) -> float:
        """How far its own held-out landslides, and not those of other regions, say which values are high."""
        if not self.description.levels_elsewhere:
            return 1.0
        return local_weight(self.samples.landslides) if self.is_validated else 0.0

    @property
    def prediction_rate(self) -> Curve:
        return self._rate(self.held_out, self.ground_held_out)

    @property
    def success_rate(self) -> Curve:
        return self._rate(self.fitted, self.ground_fitted)

    def values_holding(self, shares: Sequence[float]) -> np.ndarray:
        """For each share, the map value above which that share of new landslides is expected to lie.

        The folds' models have scales of their own, so they are matched to the map by area and not by value.
        """
        values, levels = np.zeros(len(shares)), self.description.levels_elsewhere
        if weight := self.local_weight:
            ground, slid = self.prediction_rate
            values += weight * np.quantile(self.ground_fitted, 1 - np.interp(shares, slid, ground).clip(0, 1))
        if levels:
            values += (1 - weight) * np.interp(shares, np.linspace(0, 1, len(levels)), levels)
        return values

    def _rate(self, scores: np.ndarray, ground: np.ndarray) -> Curve:
        slid = self.samples.label
        return rate_curve(scores[slid], self.samples.points.landslide[slid], ground)

    def model(self, progress: Progress = SILENT) -> Model:
        return fit(self.method, self.samples, self.description.seed, progress, self._stored())

    def fold_model(self, fold: int, progress: Progress = SILENT) -> Model:
        """The model that lacked this fold."""
        if kept := _latest_folds.get(self.arrays.parent.name, {}).pop(fold, None):
            return kept
        rest = self.samples.take(self.samples.fold != fold)
        return fit(self.description.methods[fold], rest, self.description.seed, progress)

    def _stored(self) -> Votes | Blend | None:
        from engine.forest import Forest
        from engine.modelling.learners.blend import Blend
        from engine.modelling.learners.forests import Votes

        if self.samples.kinds is not None:
            return None
        module = LEARNERS[self.method.learner].module
        if module == "forests":
            forest = Forest.from_arrays(_read(self.arrays, FOREST))
            return self._checked(Votes(forest), forest.bins)
        if module != "blend":
            return None
        trees = _read(self.arrays, FOREST)
        try:
            blend = Blend.from_arrays(_read(self.arrays, BLEND), Forest.from_arrays(trees) if trees else None)
        except (KeyError, TypeError, ValueError) as error:
            raise _damaged(self.arrays) from error
        return self._checked(blend, blend.bins)

    def _checked(self, stored: Votes | Blend, bins: Bins) -> Votes | Blend:
        if len(bins) != len(self.columns):
            raise _damaged(self.arrays)
        return stored


_SCORES = ("held_out", "fitted", "ground_held_out", "ground_fitted", "importance")
_POINTS = tuple(field.name for field in fields(Points))


def save(
    folder: Path, description: ModelSpec, samples: Samples, ground: Samples, assessment: Assessment
) -> None:
    from engine.modelling.learners.blend import Blend
    from engine.modelling.learners.forests import Votes

    arrays: dict[str, Any] = {"values": samples.values, "ground": ground.values}
    arrays |= {name: getattr(samples.points, name) for name in _POINTS}
    arrays |= {name: getattr(assessment, name) for name in _SCORES}
    if samples.kinds is not None:
        arrays["kinds"] = samples.kinds
    arrays = {f"data_{name}": array for name, array in arrays.items()}
    if isinstance(predictor := assessment.model.predictor, Blend):
        arrays |= {BLEND + name: array for name, array in predictor.to_arrays().items()}
    if isinstance(predictor, Votes | Blend) and predictor.forest is not None:
        arrays |= {FOREST + name: array for name, array in predictor.forest.to_arrays().items()}
        _latest_folds.clear()
        if len(predictor.forest.nodes) * len(assessment.fold_models) <= MOST_KEPT_NODES:
            _latest_folds[folder.name] = dict(assessment.fold_models)
    np.savez(folder / ARRAYS_FILE, **arrays)
    (folder / DESCRIPTION_FILE).write_text(description.model_dump_json(indent=1), "utf-8")


def read_description(project: Project, item: Item) -> ModelSpec:
    path = project.path(item, DESCRIPTION_FILE)
    try:
        saved = ModelSpec.model_validate_json(path.read_bytes())
    except ValueError as error:
        raise _damaged(path) from error
    factors = tuple(replace(one, name=item.renamed.get(one.name, one.name)) for one in saved.factors)
    return saved.model_copy(update={"factors": factors})


def load_model(project: Project, item: Item) -> SavedModel:
    description, path = read_description(project, item), project.path(item, ARRAYS_FILE)
    arrays = _read(path, "data_")
    kinds = arrays.pop("kinds", None)
    if not (_is_sound(description, arrays) and (kinds is None or _are_kinds(kinds, arrays["landslide"]))):
        raise _damaged(path)
    samples = Samples(
        Points(*(arrays[name] for name in _POINTS)), arrays["values"], description.factors, kinds
    )
    held_out, fitted, ground_held_out, ground_fitted, importance = (arrays[name] for name in _SCORES)
    return SavedModel(
        description,
        samples,
        arrays["ground"],
        held_out,
        fitted,
        ground_held_out,
        ground_fitted,
        importance,
        path,
    )


def _read(path: Path, prefix: str) -> dict[str, np.ndarray]:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            return {
                name.removeprefix(prefix): stored[name] for name in stored.files if name.startswith(prefix)
            }
    except (OSError, ValueError, EOFError, TypeError, zipfile.BadZipFile) as error:
        raise _damaged(path) from error


def _is_sound(description: ModelSpec, arrays: Mapping[str, np.ndarray]) -> bool:
    if set(arrays) != {"values", "ground", *_POINTS, *_SCORES}:
        return False
    factors, points, cells = len(description.factors), arrays["x"].size, arrays["ground_fitted"].size
    shapes = dict.fromkeys((*_POINTS, "held_out", "fitted"), (points,)) | {
        "values": (factors, points),
        "ground": (factors, cells),
        "ground_held_out": (cells,),
        "importance": (factors,),
    }
    return (
        all(arrays[name].shape == shape and arrays[name].dtype.kind in "if" for name, shape in shapes.items())
        and arrays["values"].dtype == arrays["ground"].dtype == np.float32
        and set(description.methods)
        in ({EVERYTHING, *np.unique(arrays["fold"]).tolist()}, description.levels_elsewhere and {EVERYTHING})
        and all(
            0 < method.trees <= MOST_TREES and all(0 <= column < factors for column in method.columns or ())
            for method in description.methods.values()
        )
    )


def _are_kinds(kinds: np.ndarray, landslide: np.ndarray) -> bool:
    is_text = kinds.ndim == 1 and kinds.dtype.kind == "U" and landslide.dtype.kind == "i"
    return is_text and landslide.min(initial=0) >= STABLE and 0 <= landslide.max(initial=-1) < len(kinds)


def _damaged(path: Path) -> InputError:
    return InputError(tr("{path} is damaged, or has no model.", path=path), tr("Train the model again."))
