"""What a model's map records besides what every map does."""

from engine.workflow.kinds.maps import MapRecord


class ModelMapRecord(MapRecord):
    spread_median: float
    spread_cell: float
    """The metres between the places at which the spread was measured."""
    unseen_classes: dict[str, tuple[str, ...]]
    gap_shares: dict[str, float]
