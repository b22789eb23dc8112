"""What models, their maps and tests all record about a score."""

from engine.modelling.credibility import Skill
from engine.project import Facts


class Suspect(Facts):
    """A factor that may be the inventory in disguise."""

    factor: str
    alone: float
    landslide_share: float
    stable_share: float
    where: str = ""
    """The class that gives it away; for a measure, the values `over` and `up_to` do."""
    over: float | None = None
    up_to: float | None = None


class Disguises(Facts):
    suspect_factors: tuple[Suspect, ...] = ()
    disguised_factors: tuple[str, ...] = ()
    """Those that surely are, and were left out."""
    auroc_without_suspects: float | None = None


class Basis(Facts):
    """Of a model that leans on the ready-made one: its own landslides, and what such models scored elsewhere."""

    landslides: int
    tried_with: int
    """The landslides that those models had."""
    sets: int
    mean_auroc: float
    lowest_auroc: float
    highest_auroc: float
    mean_auroc_slope: float


class Score(Disguises):
    auroc: float
    auroc_low: float
    auroc_high: float
    auroc_slope: float
    slope_noise: float = 0.0
    auroc_chance: float = 0.5
    auroc_mean_of_folds: float | None = None
    top_fifth_share: float

    @property
    def skill(self) -> Skill:
        return Skill(
            self.auroc,
            self.auroc_low,
            self.auroc_high,
            self.auroc_chance,
            self.auroc_slope,
            self.slope_noise,
            self.auroc_mean_of_folds,
        )

    @property
    def can_stand_alone(self) -> bool:
        """Otherwise the bare number would mislead."""
        return not (self.skill.is_guesswork or self.skill.is_only_regional or self.suspect_factors)
