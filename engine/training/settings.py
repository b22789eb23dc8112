"""What can be chosen for a model."""

from typing import Literal

from engine.modelling.learners import LEARNERS, LearnerName, Method
from engine.modelling.sampling import SAMPLINGS, Sampling
from engine.modelling.validation import Plan
from engine.workflow.settings import Settings, setting

FactorSet = Literal["context", "study"]
FEWEST_STABLE_POINTS = 5000


class GroundSettings(Settings):
    """What every step that learns from an inventory asks."""

    inventory: str | None = setting(None, "Inventory", "The landslides to learn from.", kinds=("inventory",))
    train_on: Literal["source", "whole"] = setting(
        "source",
        "Learn from",
        "Sources show where slopes fail. Whole outlines also hold ground that was only run over.",
        labels={"source": "Sources only", "whole": "Whole landslides"},
    )
    factors: tuple[str, ...] = setting(
        (),
        "Factors",
        "Use exactly these. Automatic takes the terrain factors and every factor that you added.",
        kinds=("factor", "category"),
        expert=True,
    )
    folds: int = setting(
        10,
        "Regions",
        "The area is cut into this many folds, and each is scored by a model that never saw it. "
        "Few or clustered landslides get fewer.",
        low=2,
        high=20,
        expert=True,
    )
    survey: Literal["inferred", "whole-dem"] = setting(
        "inferred",
        "Surveyed ground",
        "Matters only without a surveyed area. Ground that nobody searched would pass for stable, so an "
        "inventory that covers only part of the DEM is taken to speak for that part.",
        labels={"inferred": "Judge from the landslides", "whole-dem": "The whole DEM"},
        expert=True,
    )


class TrainSettings(GroundSettings):
    learner: LearnerName | None = setting(
        None,
        "Model",
        "Automatic is the smooth forest, which did best on real inventories; under the published protocol "
        "it is the classic forest.",
        labels={name: learner.label for name, learner in LEARNERS.items()},
    )
    sampling: Sampling = setting(
        "random-3",
        "Points in each landslide",
        "Where the factors are read in each landslide. Stable points are drawn outside all of them.",
        labels=SAMPLINGS,
    )
    compare_learners: bool = setting(
        False, "Score the other models too", "Puts every kind of model through the same folds, for a table."
    )
    protocol: Literal["spatial", "published"] = setting(
        "spatial",
        "Validation",
        "The published protocol splits by point, which flatters. Its score is shown beside the spatial one, "
        "never in its place.",
        labels={"spatial": "Spatial folds", "published": "Also as published"},
        expert=True,
    )
    factor_set: FactorSet | None = setting(
        None,
        "Terrain factors",
        "Context adds each cell's place on its hillside. Automatic includes it, except under the published "
        "protocol.",
        labels={"context": "With terrain context", "study": "Those of the published study"},
        expert=True,
    )
    tune: bool = setting(
        False, "Tune", "Tries a grid of the model's options, anew inside every fold. Slower.", expert=True
    )
    select: bool = setting(
        False,
        "Select factors",
        "Keeps only the factors that help, by forward selection inside every fold. Much slower.",
        expert=True,
    )
    trees: int = setting(500, "Trees", "The size of a forest.", low=10, high=5000, expert=True)
    mtry: int | None = setting(
        None, "Factors tried at a split", "A forest's mtry.", low=1, high=1000, expert=True
    )
    min_leaf: int | None = setting(
        None,
        "Smallest leaf",
        "Larger leaves make smoother trees.",
        low=1,
        high=100_000,
        unit="points",
        expert=True,
    )

    @property
    def plan(self) -> Plan:
        learner = self.learner or ("classic-forest" if self.protocol == "published" else "forest")
        return Plan(Method(learner, None, self.trees, self.mtry, self.min_leaf), self.tune, self.select)

    @property
    def terrain_set(self) -> FactorSet:
        return self.factor_set or ("study" if self.protocol == "published" else "context")

    @property
    def stable_points(self) -> int | None:
        """A small inventory gains from a fuller picture of stable ground. The classic forest keeps to custom."""
        custom = self.protocol == "published" or self.learner == "classic-forest"
        return None if custom else FEWEST_STABLE_POINTS
