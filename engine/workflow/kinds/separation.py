"""Landslides cut into source and runout."""

from collections.abc import Iterable

from engine.inventory.movements import Movement
from engine.project import Facts, Item, Project
from engine.text import msg, sentences, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds.kind import DrawnAs, Group, Kind, Section


class SplitAccuracy(Facts):
    """Overall accuracy by area, and the overlap (intersection over union) of found and true sources."""

    overall: float
    median_overlap: float
    mean_overlap: float


class KindSplit(Facts):
    movement: Movement | None
    count: int
    source_share: float


class PartsRecord(Facts):
    count: int
    split: int
    """Landslides that have a runout."""
    several_heads: int
    doubtful: int
    unknown: int
    mapped: int
    corrected: int
    source_km2: float
    runout_km2: float
    source_share: float
    examples: int
    uses_learned: bool
    share_weights: tuple[float, ...] = ()
    """Of the `ShareModel` that made the cuts. Release 1.0.0 kept none."""
    default_accuracy: SplitAccuracy | None
    """None without examples."""
    learned_accuracy: SplitAccuracy | None
    """None where the examples were too few to learn from."""
    to_check: tuple[int, ...]
    """Ids of the landslides to look at next, the most useful first."""
    in_channel: int | None = None
    """Landslides whose runout follows a channel. Releases up to 1.1.0 kept no count."""
    by_movement: tuple[KindSplit, ...] = ()
    """Of the outlines, the commonest kind first. Empty where none has a kind."""


class CorrectionsRecord(Facts):
    count: int


class MeanScores(Facts):
    """Overall, user's and producer's accuracy. None where a class was never present or never predicted."""

    oa: float | None
    auc: float | None
    ua_source: float | None
    pa_source: float | None
    ua_runout: float | None
    pa_runout: float | None


class SignaturesRecord(Facts):
    methods: dict[str, MeanScores]
    mapped_method: str
    mapped_trained_on: int
    landslides: int | None = None
    """Those with a known source. Releases up to 1.1.0 kept no count."""
    uses_corrections: bool | None = None
    """Releases up to 1.1.0 did not say."""
    mtry: int = 2
    """Features that the forest tried at each split: 2 in releases up to 1.1.0."""


def parts_explained(splits: Iterable[Item]) -> str:
    """What source and runout are, for the kinds of movement in these splits."""
    kinds = {kind.movement for item in splits for kind in PARTS.read(item).by_movement}
    meanings = {
        "slide": tr(
            "In a slide the whole mass moves. The source is the upper part, which sank or was left bare. "
            "The runout is where the mass stopped."
        ),
        "flow": tr(
            "In a flow a small source fails. Its debris runs over the ground below, and often collects more "
            "material."
        ),
        "fall": tr(
            "In a fall the source is the rock face where the blocks broke off. The runout is the area where "
            "they bounced and rolled."
        ),
    }
    return sentences(
        tr(
            "The source of a landslide is where its material came from. The runout is where the material went."
        ),
        *(meaning for kind, meaning in meanings.items() if kind in kinds),
        tr("Sources show what kind of ground fails, and runouts show how far debris travels."),
    )


def _describe_corrections(project: Project, item: Item) -> Description:
    counted = trn(
        "You have corrected or confirmed the source of {count:,} landslide.",
        "You have corrected or confirmed the source of {count:,} landslides.",
        CORRECTIONS.read(item).count,
    )
    return Description(sentences(counted, tr("They do not change when the landslides are split again.")))


PARTS = Kind(
    "parts",
    msg("Sources and runouts"),
    PartsRecord,
    ("parts.gpkg",),
    Group.INVENTORIES,
    Section.PARTS,
    subject=msg("Sources and runouts of the mapped landslides"),
    for_any_gis=True,
    drawn_as=DrawnAs.LANDSLIDES,
    count=lambda record: record.count,
)
CORRECTIONS: Kind[CorrectionsRecord] = Kind(
    "corrections", msg("Corrected sources"), CorrectionsRecord, describe=_describe_corrections
)
SIGNATURES = Kind(
    "signatures",
    msg("Study of source and runout"),
    SignaturesRecord,
    numbers_first=True,
    drawn_as=DrawnAs.LANDSLIDES,
)
