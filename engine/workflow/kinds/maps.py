"""A map is any ranking of the ground, however it was made."""

from typing import Any, Literal

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from engine.modelling.zone_rules import Zoning, first_high_zone
from engine.project import Facts
from engine.text import Stored, msg
from engine.workflow.kinds.kind import DrawnAs, Group, Kind, Section
from engine.workflow.kinds.scores import Basis, Score

VALUES_FILE, ZONES_FILE = "susceptibility.tif", "zones.tif"
OUTSIDE_FILE, SPREAD_FILE, LANDSLIDES_FILE = "outside.tif", "spread.tif", "landslides.tif"
SURVEYED_FILE, RESAMPLED_FILE = "surveyed.tif", "resampled.npz"
"""The slopes that decide the zones, and the values of the folds' models at one cell in each square."""
SEARCH_FILE = "search.gpkg"
NEARLY_ALL = 0.9


class Zone(Facts):
    """Shares of ground count only ground that can fail. A zone's `landslides` are as its values rank them."""

    zone: int
    label: Stored
    from_: float = Field(validation_alias="from", serialization_alias="from")
    to: float
    area_km2: float | None = None
    area_share: float | None = None
    surveyed_share: float | None = None
    unseen_share: float | None = None
    landslides: int | None = None
    landslide_area_share: float | None = None


class MapRecord(Facts):
    zoning: Zoning | Literal["expected-share"]
    """The last is by the values that should hold shares of new landslides, whatever ground that takes."""
    breaks: tuple[float, ...]
    zones: tuple[Zone, ...]
    histogram: tuple[int, ...]
    least_slope: int = 0
    """In degrees: gentler ground is level, and cannot fail. Before release 1.2, all ground was ranked."""
    level_km2: float = 0.0
    landslides_km2: float = 0.0
    """The cells that mapped landslides touch. They are in the highest zone, whatever their values."""
    surveyed_part: float = 1.0
    """Of the ground that can fail."""
    outside_share: float = 0.0
    """Where the zone is a guess."""
    beyond_corridor: bool = False
    """Only a corridor was surveyed. The ground off it is a guess, and is never in a low zone."""
    guesses_are_gaps: bool = False
    """Its only guesses are where a factor has no value."""
    consistency_ratio: float | None = None
    """Of the pairwise comparisons that gave its weights."""
    model: str | None = None
    inventories: tuple[str, ...] = ()
    """Those that it was fitted to."""
    score: Score | None = None
    """From ground that its model had not seen. Its entries are stored and printed among the map's own."""
    basis: Basis | None = None
    """Where its model was made here, from few landslides or none."""

    @model_validator(mode="before")
    @classmethod
    def _gather_score(cls, entries: Any) -> Any:
        return entries | {"score": entries} if isinstance(entries, dict) and "auroc" in entries else entries

    @model_serializer(mode="wrap")
    def _spread_score(self, serialise: SerializerFunctionWrapHandler) -> dict[str, Any]:
        entries = serialise(self)
        return (entries.pop("score") or {}) | entries

    @property
    def high_zones(self) -> tuple[Zone, ...]:
        return self.zones[first_high_zone(len(self.zones)) - 1 :]

    @property
    def is_partly_surveyed(self) -> bool:
        return self.surveyed_part < NEARLY_ALL


MAP = Kind(
    "map",
    msg("Susceptibility map"),
    MapRecord,
    (VALUES_FILE, ZONES_FILE),
    Group.MAPS,
    Section.MAPS,
    subject=msg("Landslide susceptibility"),
    caution=msg(
        "The zones rank places. They do not say when a slope will fail. Low does not mean safe, and the map "
        "does not replace a site investigation."
    ),
    question=msg("Where slopes may fail"),
    limit=msg(
        "Susceptibility shows where landslides may start. It does not show when, how large or how often. It "
        "is not a map of hazard or of risk, and its values are not probabilities."
    ),
    for_the_field=True,
    drawn_as=DrawnAs.ZONES,
)
