"""The one map that an office signs, the parcels that it may be drawn on, and the geologist's overrides."""

from typing import Literal

from engine.project import Facts, Item, Project
from engine.text import Stored, msg, trn
from engine.workflow.description import Description
from engine.workflow.kinds.kind import DrawnAs, Group, Kind, Section
from engine.workflow.kinds.shapes import CleaningRecord
from engine.zoning.rules import NOT_ASSESSED

ZONING_FILE = "zoning.gpkg"
"""Polygons that tile the area, with `zone`, `label`, `reason` and `stability`."""
ZONING_CELLS_FILE, REASONS_FILE, STABILITY_FILE = "zones.tif", "reasons.tif", "stability.tif"
"""Each cell's zone, its `Reason`, and the percentage of resampled models that give it that zone."""
OVERRIDES_FILE, PARCELS_FILE = "overrides.gpkg", "parcels.gpkg"

Unit = Literal["cells", "slope-units", "parcels"]
Basis = Literal["held-out", "elsewhere", "mapped", "map-zones"]
"""Where the breaks come from: landslides kept aside from the model, those of other regions, the mapped landslides
(for a map that was not fitted to them), or for lack of any, the map's own zones."""


class ZoneClass(Facts):
    zone: int
    label: Stored
    colour: str
    advice: Stored
    area_km2: float
    area_share: float
    promised_share: float | None = None
    """Of new landslides, what the susceptibility alone should put in it. Debris only ever raises ground."""
    stability: float | None = None


class Override(Facts):
    number: int
    zone: int
    reason: str
    author: str
    date: str
    area_km2: float


class ZoningRecord(Facts):
    map: str
    reach: str
    classes: tuple[ZoneClass, ...]
    """By their zones: not assessed, the office's classes from the lowest up, and mapped landslides."""
    basis: Basis
    unit: Unit
    scale: int
    smallest_patch_m2: float
    polygons: int
    """Mapped landslides aside."""
    level_km2: float
    """Level ground and water in the lowest class."""
    resamples: int
    stability: float | None
    """How often ground that the model ranks keeps its zone across the resampled models."""
    overrides: tuple[Override, ...]

    @property
    def ranked(self) -> tuple[ZoneClass, ...]:
        return self.classes[NOT_ASSESSED + 1 : -1]

    @property
    def landslide(self) -> ZoneClass:
        return self.classes[-1]


class OverridesRecord(Facts):
    count: int


class ParcelsRecord(CleaningRecord):
    count: int


def _describe_overrides(project: Project, item: Item) -> Description:
    return Description(
        trn(
            "You have set the zone by hand in {count:,} place. Every zoning includes this override.",
            "You have set the zone by hand in {count:,} places. Every zoning includes these overrides.",
            OVERRIDES.read(item).count,
        )
    )


def _describe_parcels(project: Project, item: Item) -> Description:
    return Description(trn("{count:,} parcel.", "{count:,} parcels.", PARCELS.read(item).count))


ZONING = Kind(
    "zoning",
    msg("Zoning"),
    ZoningRecord,
    (ZONING_FILE, ZONING_CELLS_FILE),
    Group.MAPS,
    Section.MAPS,
    subject=msg("Landslide zoning"),
    caution=msg(
        "The zones say where landslides and their debris are likely, not when. Low does not mean safe, and "
        "the map does not replace a site investigation."
    ),
    question=msg("Where to take care"),
    for_the_field=True,
    for_any_gis=True,
    drawn_as=DrawnAs.REGIONS,
)
OVERRIDES = Kind(
    "overrides",
    msg("Zones set by the geologist"),
    OverridesRecord,
    (OVERRIDES_FILE,),
    Group.MAPS,
    describe=_describe_overrides,
    drawn_as=DrawnAs.MARKS,
)
PARCELS = Kind(
    "parcels",
    msg("Parcels"),
    ParcelsRecord,
    (PARCELS_FILE,),
    Group.AT_RISK,
    describe=_describe_parcels,
    how_to_get=msg("Add the parcels as polygons."),
)
