"""Mapped landslides and their mapped sources."""

from pydantic import Field

from engine.project import Facts, Item, Project
from engine.text import msg, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds.kind import DrawnAs, Group, Kind, Section
from engine.workflow.kinds.shapes import CleaningRecord


class InventoryRecord(Facts):
    count: int
    polygons: int
    points: int
    area_km2: float


class OwnInventoryRecord(InventoryRecord, CleaningRecord):
    """Of an inventory that no step made: it was imported, drawn or copied, and can be edited."""

    last_id: int = 0
    """The highest number that editing has given to a landslide. Every edit sets it, so 0 means unedited."""
    row_filter: str | None = None
    """The import's filter, if it left out landslides and not only stable ground."""
    copied_identity: str | None = None
    """The identity of the step's result that this is an editable copy of."""


class Derivation(Facts):
    """What any inventory records of how it was chosen from a file, or from other inventories."""

    row_filter: str | None = None
    inventories: tuple[str, ...] = ()
    filtered_out: int | None = None


class IdOffsets(Facts):
    """Of an inventory that was combined from others, whose corrections it inherits."""

    id_offsets: dict[str, int] = Field(default_factory=dict)
    """What was added to the ids of each inventory. Release 1.0 did not record it."""


class SourcesRecord(CleaningRecord):
    count: int


def id_offsets(inventory: Item) -> dict[str, int]:
    """The inventories that it was copied or combined from, each with what was added to its ids."""
    return inventory.read(IdOffsets).id_offsets or dict.fromkeys(inventory.supersedes, 0)


def inventory_headline(inventory: InventoryRecord) -> str:
    count, area = inventory.count, inventory.area_km2
    if not count:
        return tr("No landslides yet.")
    if not inventory.polygons:
        return trn(
            "{count:,} landslide, mapped as a point.", "{count:,} landslides, mapped as points.", count
        )
    if not inventory.points:
        return trn(
            "{count:,} landslide, covering {area:,.3g} km².",
            "{count:,} landslides, covering {area:,.3g} km².",
            count,
            area=area,
        )
    return trn(
        "{total:,} landslides, of which {count:,} is a point, covering {area:,.3g} km².",
        "{total:,} landslides, of which {count:,} are points, covering {area:,.3g} km².",
        inventory.points,
        total=count,
        area=area,
    )


def _describe_inventory(project: Project, item: Item) -> Description:
    return Description(inventory_headline(INVENTORY.read(item)))


def _describe_sources(project: Project, item: Item) -> Description:
    return Description(
        tr(
            "Mapped source areas: {count:,}. They are matched to their landslides by location.",
            count=SOURCES.read(item).count,
        )
    )


INVENTORY = Kind(
    "inventory",
    msg("Mapped landslides"),
    InventoryRecord,
    ("landslides.gpkg",),
    Group.INVENTORIES,
    Section.INVENTORY,
    describe=_describe_inventory,
    how_to_get=msg("Add an inventory of mapped landslides, draw one, or detect one from images."),
    subject=msg("Landslide inventory"),
    for_the_field=True,
    for_any_gis=True,
    drawn_as=DrawnAs.LANDSLIDES,
    count=lambda record: record.count,
)
SOURCES = Kind(
    "sources",
    msg("Mapped source areas"),
    SourcesRecord,
    ("sources.gpkg",),
    Group.INVENTORIES,
    describe=_describe_sources,
    how_to_get=msg("Add mapped source areas."),
)
