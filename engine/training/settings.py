"""What can be chosen for a model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from engine.modelling.options import LEARNERS, SAMPLINGS, LearnerName, Sampling
from engine.text import msg
from engine.workflow.kinds.models import Part
from engine.workflow.settings import Settings, setting

if TYPE_CHECKING:
    from engine.modelling.validation import Plan

FactorSet = Literal["context", "study"]
FEWEST_STABLE_POINTS = 5000
ONLY_FORESTS = msg("It applies only to forests and the blend.")


class GroundSettings(Settings):
    """What every step that learns from mapped landslides asks."""

    inventory: str | None = setting(
        None,
        msg("Inventory"),
        msg("The landslides to learn from. Landslides of other inventories never count as stable ground."),
        kinds=("inventory",),
        unset=msg("all, except those for testing"),
    )
    also: tuple[str, ...] = setting(
        (),
        msg("Also learn from"),
        msg("More inventories to learn from, such as one that was used for a test."),
        kinds=("inventory",),
        unset=msg("no others"),
        expert=True,
    )
    train_on: Part | None = setting(
        None,
        msg("Learn from"),
        msg(
            "Sources show where slopes fail. Whole outlines also include the runout. Automatic uses "
            "sources, except when the published study is repeated."
        ),
        labels={"source": msg("Sources only"), "whole": msg("Whole landslides")},
    )
    factors: tuple[str, ...] = setting(
        (),
        msg("Factors"),
        msg("Use exactly these factors. Automatic uses the terrain factors and every factor that you added."),
        kinds=("factor", "category"),
        expert=True,
    )
    folds: int = setting(
        10,
        msg("Regions"),
        msg(
            "The area is divided into this many regions. Each is scored by a model trained on the others. "
            "Fewer regions are used if the landslides are few or close together."
        ),
        low=2,
        high=20,
        expert=True,
    )
    survey: Literal["inferred", "whole-dem"] = setting(
        "inferred",
        msg("Surveyed area"),
        msg(
            "Used only if the project has no surveyed area. Places that nobody searched must not count as "
            "stable. So by default, only the area or corridor around the landslides counts as surveyed."
        ),
        labels={"inferred": msg("Estimate from the landslides"), "whole-dem": msg("The whole DEM")},
        expert=True,
    )

    @property
    def follows_the_study(self) -> bool:
        """Whether what is left automatic is done as by Samodra et al. (2022)."""
        return False

    @property
    def is_steady(self) -> bool:
        """Whether regions and points are the same under every seed."""
        return False

    @property
    def needs_score(self) -> bool:
        """Otherwise a model is made from too few landslides for a score, or from none."""
        return True

    @property
    def models_apart(self) -> bool:
        """Whether kinds of movement get models of their own, where there are enough of each."""
        return False

    @property
    def part(self) -> Part:
        return self.train_on or ("whole" if self.follows_the_study else "source")


class TrainSettings(GroundSettings):
    learner: LearnerName | None = setting(
        None,
        msg("Model"),
        msg(
            "Automatic is the blend, which starts from a ready-made terrain model and works with any number of "
            "landslides, or none. Under the published protocol it is the classic forest."
        ),
        labels={name: learner.label for name, learner in LEARNERS.items()},
    )
    sampling: Sampling = setting(
        "random-3",
        msg("Points in each landslide"),
        msg("Where the factors are read in each landslide. Stable points are chosen outside all landslides."),
        labels=SAMPLINGS,
    )
    compare_learners: bool = setting(
        False,
        msg("Score the other models too"),
        msg("Scores every kind of model on the same folds, and compares them in a table."),
    )
    protocol: Literal["spatial", "published"] = setting(
        "spatial",
        msg("Validation"),
        msg(
            "The published protocol splits the data by point, which gives too high a score. Its score is "
            "shown beside the spatial score, and never replaces it."
        ),
        labels={"spatial": msg("Spatial folds"), "published": msg("Also as published")},
        expert=True,
    )
    factor_set: FactorSet | None = setting(
        None,
        msg("Terrain factors"),
        msg(
            "Context adds each cell's position on its hillside. Automatic includes it, except under the "
            "published protocol."
        ),
        labels={"context": msg("With terrain context"), "study": msg("Those of the published study")},
        applies=lambda chosen: not chosen.factors,
        when=msg("It applies only where no factors are named."),
        expert=True,
    )
    by_movement: bool = setting(
        True,
        msg("One model per kind"),
        msg(
            "If two or more kinds of movement have 50 landslides each, each kind gets its own model. The "
            "map shows the highest value."
        ),
        applies=lambda chosen: chosen.learner_name != "classic-forest",
        when=msg("It does not apply to the classic forest."),
        expert=True,
    )
    tune: bool = setting(
        False,
        msg("Tune"),
        msg("Tries many combinations of the model's options, separately in every fold. Slower."),
        expert=True,
    )
    select: bool = setting(
        False,
        msg("Select factors"),
        msg("Keeps only the factors that help, by forward selection inside every fold. Much slower."),
        expert=True,
    )
    trees: int = setting(
        500,
        msg("Trees"),
        msg("The number of trees in a forest."),
        low=10,
        high=5000,
        applies=lambda chosen: chosen.takes("trees") or chosen.compare_learners,
        when=ONLY_FORESTS,
        expert=True,
    )
    mtry: int | None = setting(
        None,
        msg("Factors tried at a split"),
        msg("The number of factors that a tree tries at each split (mtry)."),
        low=1,
        high=1000,
        applies=lambda chosen: chosen.takes("mtry"),
        when=ONLY_FORESTS,
        expert=True,
    )
    min_leaf: int | None = setting(
        None,
        msg("Smallest leaf"),
        msg("Larger leaves make smoother trees."),
        low=1,
        high=100_000,
        unit=msg("points"),
        applies=lambda chosen: chosen.takes("min_leaf"),
        when=msg("It applies only to forests, the blend and boosting."),
        expert=True,
    )

    @property
    def follows_the_study(self) -> bool:
        return self.protocol == "published"

    @property
    def learner_name(self) -> LearnerName:
        return self.learner or ("classic-forest" if self.follows_the_study else "blend")

    @property
    def is_steady(self) -> bool:
        return self.learner_name == "blend"

    @property
    def needs_score(self) -> bool:
        compares = self.tune or self.select or self.compare_learners or self.follows_the_study
        return self.learner_name != "blend" or compares

    @property
    def models_apart(self) -> bool:
        return self.by_movement and self.learner_name != "classic-forest"

    def takes(self, option: str) -> bool:
        return option in LEARNERS[self.learner_name].options

    @property
    def plan(self) -> Plan:
        from engine.modelling.learners import Method  # these load NumPy
        from engine.modelling.validation import Plan

        return Plan(
            Method(self.learner_name, None, self.trees, self.mtry, self.min_leaf), self.tune, self.select
        )

    @property
    def terrain_set(self) -> FactorSet:
        return self.factor_set or ("study" if self.follows_the_study else "context")

    @property
    def stable_points(self) -> int | None:
        """A small inventory gains from a fuller picture of stable ground. The classic forest keeps to custom."""
        return None if self.follows_the_study or self.learner == "classic-forest" else FEWEST_STABLE_POINTS
