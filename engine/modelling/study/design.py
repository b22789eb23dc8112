"""The 24 workflows, and how thoroughly each preset searches."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self, get_args

from engine.modelling.options import Sampling
from engine.text import msg

PresetName = Literal["quick", "published"]

Validation = Literal["random-tuning", "spatial-tuning", "spatial-selection"]
RANDOM_TUNING: Validation = "random-tuning"
SPATIAL_TUNING: Validation = "spatial-tuning"
SELECTION: Validation = "spatial-selection"
VALIDATIONS = {
    RANDOM_TUNING: msg("Random folds, tuning"),
    SPATIAL_TUNING: msg("Spatial folds, tuning"),
    SELECTION: msg("Spatial folds, selection"),
}

FOLDS = 10
SELECTION_MTRY = 2
GROUPS = 4
"""For the spatial score, the choice is made again without each of this many groups of regions."""
RANDOM_FOLDS_WITHIN = 2
"""Random folds for such a repeated choice. Its spatial folds are the other groups."""
MOST_POINTS = 100_000


class Workflow(NamedTuple):
    sampling: Sampling
    validation: Validation

    @property
    def key(self) -> str:
        return f"{self.sampling}_{self.validation}"


WORKFLOWS = tuple(
    Workflow(sampling, validation) for sampling in get_args(Sampling) for validation in VALIDATIONS
)


@dataclass(frozen=True)
class Preset:
    mtry: tuple[int, ...]
    trees: tuple[int, ...]
    """The grid that tuning searches."""
    selection_trees: int = 500
    search_folds: int = FOLDS
    search_points: int | None = None
    """The most points that a search learns from."""
    trial_trees: int | None = None
    """The most trees in a forest that only ranks candidates."""
    fold_trees: int | None = None
    """The most trees in a forest that only scores a fold."""
    pairs_among: int | None = None

    def with_at_most(self, trees: int | None) -> Self:
        return replace(
            self,
            trees=tuple(sorted({at_most(count, trees) for count in self.trees})),
            selection_trees=at_most(self.selection_trees, trees),
        )

    def mtry_for(self, factors: int) -> list[int]:
        return sorted({min(mtry, factors) for mtry in self.mtry})


PRESETS: dict[str, Preset] = {
    "published": Preset(tuple(range(2, 11)), (*range(250, 601, 50), 800, 1000, 2000)),
    "quick": Preset(
        (2, 4, 7, 10),
        (500,),
        search_folds=4,
        search_points=6000,
        trial_trees=75,
        fold_trees=250,
        pairs_among=6,
    ),
}


def at_most(count: int, limit: int | None) -> int:
    return min(count, limit or count)
