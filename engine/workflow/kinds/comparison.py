"""Two maps set against each other."""

from typing import Literal

from engine.project import Facts
from engine.text import Stored, msg
from engine.workflow.kinds.kind import Group, Kind
from engine.workflow.kinds.models import Part

DIFFERENCE_FILE, HIGH_FILE = "difference.tif", "high.tif"
ScoredBy = Literal["map", "folds", "seen"]
"""The map's values at new landslides; those of its model refitted without each region; its values at its own."""


class Side(Facts):
    map: str
    zones: tuple[Stored, ...]
    """Their labels, from level ground up."""
    guessed_share: float


class SideScore(Facts):
    scored_by: ScoredBy
    auroc: float
    auroc_low: float
    auroc_high: float
    top_fifth_share: float


class Contest(Facts):
    """Both maps, scored at the same points."""

    inventories: tuple[str, ...]
    landslides: int
    left_out: int
    scored_on: Part
    first: SideScore
    second: SideScore
    auroc_slope: float
    auroc_chance: float
    difference: float
    """The second's AUROC less the first's."""
    noise: float
    """Half of its 95% interval."""
    better: Literal["first", "second"] | None
    """Never a map that was scored on its own landslides."""


class ComparisonRecord(Facts):
    first: Side
    second: Side
    cross_table_km2: tuple[tuple[float, ...], ...]
    """A row for each zone of the first. Mapped landslides are left out, since every map puts them in its highest."""
    high_in_both: float
    high_in_first_only: float
    high_in_second_only: float
    mean_rank_change: float
    """In percentage points, whether up or down."""
    shared_part: float
    """Of the ground that either map covers."""
    scores: Contest | None


COMPARISON = Kind(
    "comparison", msg("Comparison of two maps"), ComparisonRecord, (HIGH_FILE, DIFFERENCE_FILE), Group.MAPS
)
