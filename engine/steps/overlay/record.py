"""What an overlay adds to the facts of every map."""

from engine.project import Facts
from engine.workflow.kinds.maps import MapRecord


class RatedClass(Facts):
    label: str
    rating: float
    share: float
    """Of the slopes."""


class OverlayFactor(Facts):
    name: str
    unit: str
    weight: float
    """All add up to 1."""
    classes: tuple[RatedClass, ...]
    gap_share: float
    mean: float
    """What it adds to the value of an average slope."""


class OverlayRecord(MapRecord):
    scheme: str | None
    factors: tuple[OverlayFactor, ...]
