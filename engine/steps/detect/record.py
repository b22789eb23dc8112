"""What is recorded about a detection."""

from enum import StrEnum

from engine.detection.clues import Clue
from engine.detection.masks import Mask
from engine.project import Facts
from engine.workflow.kinds.reviews import CandidatesRecord


class DetectionBasis(StrEnum):
    """What a detection starts from, before any teaching."""

    VEGETATION = "vegetation"
    READY_MADE = "ready-made"
    SAVED = "saved"


class MaskedOutlines(Facts):
    count: int
    area_km2: float


class MatchRecord(Facts):
    precision: float
    recall: float
    f1: float


class LeftOutRecord(Facts):
    landslides: int
    recall: float
    surveyed: MatchRecord | None


class TeachingRecord(Facts):
    """The marks that were learned from."""

    examples: int
    decisions: int
    strokes: int
    surveyed: bool
    left_out: LeftOutRecord | None


class DetectionRecord(CandidatesRecord):
    threshold: float
    automatic_threshold: float
    infrared: bool
    cell: float
    loss_counts: tuple[int, ...]
    masked: dict[Mask, MaskedOutlines]
    basis: DetectionBasis = DetectionBasis.VEGETATION
    clues: tuple[Clue, ...] = ()
    """The evidence of its detector. Without one, the loss of vegetation was the score."""
    teaching: TeachingRecord | None = None
    reference_count: int = 0
    """The reference landslides within the images. Without any, there are no scores."""
    by_landslide: MatchRecord | None = None
    by_area: MatchRecord | None = None
    """None too where the reference has only points."""
    found_by_size: tuple[tuple[int, int, int], ...] = ()

    @property
    def is_mostly_gentle(self) -> bool:
        """Whether the slope mask removed more than it left."""
        return Mask.SLOPE in self.masked and self.masked[Mask.SLOPE].area_km2 > self.area_km2
