"""A detector: a weight for each feature. Their sum at a cell is the log odds of a landslide."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import ConfigDict, Field, model_validator

from engine.detection.clues import Clue
from engine.detection.features import TileFeatures, feature_names
from engine.detection.filters import enlarged, smoothed_within_edges
from engine.detection.network import CHANNELS, STRIDES
from engine.frozen_model import FrozenModel

ODDS_PER_SCORE = 10
"""Scores are on the scale of the loss of vegetation: this much log odds is one step from lush to bare."""
_FINE = 4
"""Metres. On coarser cells, smoothing would wear small scars away."""
Weight = Annotated[float, Field(ge=-1e6, le=1e6)]


class Detector(FrozenModel):
    """Its JSON is the file that users save."""

    model_config = ConfigDict(allow_inf_nan=False)

    scarpline_detector: Literal[1] = 1
    cell: float | None = Field(default=None, gt=0)
    """Metres, of the image that it was taught on."""
    bias: Weight
    weights: dict[str, Weight]
    network: tuple[Weight, ...] = ()

    @model_validator(mode="after")
    def _has_known_features(self) -> Self:
        if len(self.network) not in (0, sum(CHANNELS)) or not self.weights.keys() <= {
            *feature_names(set(Clue))
        }:
            raise ValueError("unknown features")
        return self

    @classmethod
    def of(cls, names: list[str], vector: np.ndarray, cell: float | None = None) -> "Detector":
        """The reverse of `vector`."""
        bias, *weights = (float(f"{weight:.6g}") for weight in vector)
        named = {name: weight for name, weight in zip(names, weights, strict=False) if weight}
        return cls(cell=cell, bias=bias, weights=named, network=tuple(weights[len(names) :]))

    @property
    def clues(self) -> set[Clue]:
        named = {Clue(name.split(".")[0]) for name in self.weights}
        return named | {Clue.NETWORK} if self.network else named

    def vector(self, clues: set[Clue]) -> np.ndarray:
        """The bias, and then a weight for each column of `TileFeatures.at`."""
        network = self.network or [0] * sum(CHANNELS) * (Clue.NETWORK in clues)
        named = [self.weights.get(name, 0) for name in feature_names(clues)]
        return np.array([self.bias, *named, *network], "float32")

    def plus(self, name: str, weight: float, bias: float) -> "Detector":
        return self.model_copy(update={"weights": self.weights | {name: weight}, "bias": self.bias + bias})

    def odds(self, tile: TileFeatures, shape: tuple[int, int], cell: float) -> np.ndarray:
        """For each cell of a tile, with single trees and boulders evened out."""
        total = np.full(shape, self.bias, "float32")
        for name, plane in tile.each(self.clues):
            if name in self.weights:
                total += self.weights[name] * plane
        if self.network:
            parts = np.split(np.array(self.network, "float32"), np.cumsum(CHANNELS)[:-1])
            for stage, weights, stride in zip(tile.stages, parts, STRIDES, strict=True):
                total += enlarged(stage @ weights, stride, shape)
        return smoothed_within_edges(total, 2 * min(int(22 / cell), 10) + 1, 2) if cell < _FINE else total
