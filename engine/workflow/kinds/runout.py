"""Where debris may go, and what stands in its way."""

from typing import Literal

from pydantic import Field

from engine.inventory.movements import Movement
from engine.project import Facts
from engine.text import Stored, msg
from engine.workflow.kinds.kind import Group, Kind, Section

REACH_FILE, REACH_ZONES_FILE = "reach.tif", "zones.tif"
RuleNumber = Literal["angle", "spread", "length"]


class ReachFit(Facts):
    """The share of the mapped runout that is covered, the area against the landslides', and median errors in length."""

    coverage: float
    area_ratio: float
    length_error_m: float
    length_error: float
    length_bias: float = 0.0
    too_short: float


class HalfFit(ReachFit):
    angle: float
    spread: float
    length: float | None = None
    flows: int
    half: int | None = None
    """1 or 2. Releases up to 1.1.0 told by the order."""
    movement: Movement | None = None


class KindReach(Facts):
    movement: Movement | None
    """None for all that have no rule of their own."""
    angle: float
    spread: float
    length: float | None
    flows: int
    held_out: ReachFit | None


class ReachRecord(Facts):
    from_: Literal["susceptibility", "parts"] = Field(validation_alias="from", serialization_alias="from")
    angle: float
    spread: float
    length: float | None = None
    calibrated: tuple[RuleNumber, ...]
    defaults: tuple[RuleNumber, ...]
    flows: int
    held_out: ReachFit | None = None
    grades: tuple[ReachFit, ...] = ()
    halves: tuple[HalfFit, ...] = ()
    zone_km2: tuple[float, ...]
    """Out of reach, each grade of runout, and the sources."""
    source_share: float
    runout_share: float
    from_high_zones: bool = False
    """Otherwise, from a map, it starts from a share of the slopes that the user chose."""
    least_susceptibility: float | None = None
    mapped_sources_held: float | None = None
    """The share of the mapped sources whose values alone would have made them sources."""
    map_was_fitted: bool = True
    by_movement: tuple[KindReach, ...] = ()
    """Where there are several rules. `angle`, `spread` and `length` are then those of the one with the least angle."""
    without_own_rule: tuple[Movement, ...] = ()
    """Kinds that had too few mapped runouts for one."""


class Exposed(Facts):
    highly_exposed: float
    exposed: float
    total: float


class Measure(Exposed):
    measure: str
    """A key: the assets' name, followed for lines by ' (km)', and for a sum by ': ' and the field."""
    unit: Literal["count", "km", "sum"]
    unmapped: float = 0.0

    @property
    def subject(self) -> str:
        """The name of the assets, or of the field that is added up."""
        return (
            self.measure.rpartition(": ")[2]
            if self.unit == "sum"
            else self.measure.removesuffix(" (km)" * (self.unit == "km"))
        )


class DistrictExposure(Exposed):
    name: str


class ZoneAmounts(Facts):
    zone: Stored
    amounts: tuple[float, ...]


MapKey = Literal["zoning", "susceptibility", "reach"]


class ExposureByZone(Facts):
    zones: tuple[ZoneAmounts, ...]
    exposed: tuple[Stored, ...]
    highly_exposed: tuple[Stored, ...]


class ExposureRecord(Facts):
    measures: tuple[Measure, ...]
    maps: dict[MapKey, ExposureByZone]
    """Where there is a zoning, it alone decides what is exposed."""
    districts: tuple[DistrictExposure, ...]
    """The worst, by the first measure. Those that hold other districts are left out."""
    counts_landslides: bool = False
    """Whatever lies on a mapped landslide is highly exposed. It was not before release 1.2."""


REACH = Kind(
    "reach",
    msg("Runout reach"),
    ReachRecord,
    (REACH_FILE, REACH_ZONES_FILE),
    Group.MAPS,
    Section.MAPS,
    subject=msg("Where landslides may start, and where their debris may go"),
    caution=msg("Other slopes can fail too, and the map does not replace a site investigation."),
    question=msg("Where debris may go"),
    limit=msg(
        "The reach is a first estimate. It gives no depth or speed. It does not include debris that blocks "
        "a river or continues as a flood."
    ),
    for_the_field=True,
)
EXPOSURE = Kind(
    "exposure",
    msg("What is at risk"),
    ExposureRecord,
    (),
    Group.AT_RISK,
    Section.EXPOSURE,
    subject=msg("What is at risk"),
    caution=msg("These are the places to inspect first. This is not a forecast of losses."),
    question=msg("What is at risk"),
    limit=msg(
        "Only the buildings, roads and other assets in the data were counted. Their vulnerability was not "
        "assessed."
    ),
    for_the_field=True,
    for_any_gis=True,
    numbers_first=True,
)
