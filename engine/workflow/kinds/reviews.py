"""What was found about an inventory, and what a person decided."""

from engine.inventory.doubt_types import Doubt
from engine.project import Facts, Item, Need, Project
from engine.text import msg, tr
from engine.workflow.description import Description
from engine.workflow.kinds.kind import DrawnAs, Kind, Section
from engine.workflow.kinds.landslides import InventoryRecord

MEASURES_FILE, DENSITY_FILE = "measures.gpkg", "density.tif"
DETECTOR_FILE = "detector.json"


class DoubtsRecord(Facts):
    inventory: str
    checked: int | None = None
    """The landslides of the inventory. Releases up to 1.1 did not record it."""
    doubts: int
    landslides: int
    """Those with a doubt."""
    kinds: dict[Doubt, int]
    dismissed: int = 0


class Medians(Facts):
    """None where no landslide has the measure: points have no sizes."""

    area_m2: float | None = None
    length_m: float | None = None
    width_m: float | None = None
    relief_m: float | None = None
    slope_deg: float | None = None
    volume_m3: float | None = None


class LandslideGroup(Facts):
    label: str | None
    """A type or a year; None for the landslides without one."""
    count: int
    area_km2: float


class SizeFit(Facts):
    shape: float
    scale: float
    location: float
    exponent: float
    rollover_m2: float
    misfit: float


class StatisticsRecord(Facts):
    inventory: str
    count: int
    polygons: int
    area_km2: float
    volume_m3: float
    medians: Medians
    by_type: tuple[LandslideGroup, ...]
    by_year: tuple[LandslideGroup, ...]
    fit: SizeFit | None
    peak_per_km2: float


class DismissalsRecord(Facts):
    """The doubts that a user found groundless. The item is `about` their inventory."""

    marks: tuple[str, ...]


class CandidatesRecord(InventoryRecord):
    """Of an inventory whose landslides a person accepts or rejects."""

    accepted: int
    rejected: int
    set_aside: int
    """Candidates that passed the masks, and that the review keeps out of the inventory."""
    taught: bool = False
    """Whether it learned from a person's marks. It then holds `DETECTOR_FILE`."""


class DecisionsRecord(Facts):
    """A review of candidates. The item is `about` the image that was reviewed."""

    accepted: int
    rejected: int


class StrokesRecord(Facts):
    """Brush strokes that teach detection. The item is `about` the image that they were painted on."""

    landslide: int
    other: int


class DetectorRecord(Facts):
    cell: float | None


def strokes_on(image: str | None) -> Need:
    return Need(kinds=(STROKES.name,), count="optional", about=image)


def dismissals_of(inventory: str | None) -> Need:
    return Need(kinds=(DISMISSED.name,), count="optional", about=inventory)


def decisions_on(image: str | None) -> Need:
    return Need(kinds=(DECISIONS.name,), count="optional", about=image)


def _describe_dismissals(project: Project, item: Item) -> Description:
    return Description(
        tr(
            "Doubts about '{inventory}' that you checked and dismissed: {count:,}.",
            inventory=item.about,
            count=len(DISMISSED.read(item).marks),
        )
    )


def _describe_decisions(project: Project, item: Item) -> Description:
    record = DECISIONS.read(item)
    return Description(
        tr(
            "Of the candidates in '{image}', you accepted {accepted:,} and rejected {rejected:,}.",
            image=item.about,
            accepted=record.accepted,
            rejected=record.rejected,
        )
    )


def _describe_strokes(project: Project, item: Item) -> Description:
    record = STROKES.read(item)
    return Description(
        tr(
            "Brush strokes on '{image}': {landslide:,} on landslides, {other:,} on other ground.",
            image=item.about,
            landslide=record.landslide,
            other=record.other,
        )
    )


def _describe_detector(project: Project, item: Item) -> Description:
    if cell := DETECTOR.read(item).cell:
        return Description(
            tr("A detector that was taught on an image with cells of {cell:.3g} m.", cell=cell)
        )
    return Description(tr("A saved detector."))


STROKES: Kind[StrokesRecord] = Kind(
    "strokes", msg("Brush strokes"), StrokesRecord, describe=_describe_strokes
)
DETECTOR: Kind[DetectorRecord] = Kind(
    "detector", msg("Saved detector"), DetectorRecord, describe=_describe_detector
)
DOUBTS = Kind("doubts", msg("Doubtful landslides"), DoubtsRecord, drawn_as=DrawnAs.MARKS)
DISMISSED: Kind[DismissalsRecord] = Kind(
    "dismissed", msg("Doubts that were dismissed"), DismissalsRecord, describe=_describe_dismissals
)
DECISIONS: Kind[DecisionsRecord] = Kind(
    "decisions", msg("Review of detected landslides"), DecisionsRecord, describe=_describe_decisions
)
STATISTICS = Kind(
    "description",
    msg("Statistics of an inventory"),
    StatisticsRecord,
    (MEASURES_FILE, DENSITY_FILE),
    section=Section.INVENTORY,
)
