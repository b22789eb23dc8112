"""What a model's map records besides what every map does."""

from engine.project import Facts
from engine.workflow.kinds.maps import MapRecord


class SearchSquare(Facts):
    """Where more landslides would help most."""

    x: float
    y: float
    side_m: float


class ModelMapRecord(MapRecord):
    spread_median: float | None
    """None for a model without folds."""
    spread_cell: float
    """The metres between the places at which the spread was measured."""
    search_squares: tuple[SearchSquare, ...] = ()
    unseen_classes: dict[str, tuple[str, ...]]
    gap_shares: dict[str, float]
