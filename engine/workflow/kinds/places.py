"""The surveyed area, what is at risk, and the districts that it is summed by."""

from engine.project import Item, Project
from engine.text import msg, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds.kind import Group, Kind
from engine.workflow.kinds.shapes import CleaningRecord


class AreaRecord(CleaningRecord):
    area_km2: float
    last_id: int = 0
    """The highest number that editing has given to a shape."""


class AssetsRecord(CleaningRecord):
    count: int
    lines: int | None = None
    """How many are lines. Releases up to 1.1.0 did not count them."""


class DistrictsRecord(CleaningRecord):
    count: int
    field: str
    """The field that holds their names."""


def _describe_area(project: Project, item: Item) -> Description:
    return Description(
        tr(
            "{area:,.1f} km² were surveyed. Models learn from this area only. Maps cover the whole DEM.",
            area=AREA.read(item).area_km2,
        )
    )


def _describe_assets(project: Project, item: Item) -> Description:
    record = ASSETS.read(item)
    if record.lines == record.count:
        return Description(
            trn("{count:,} line, such as a road.", "{count:,} lines, such as roads.", record.count)
        )
    if record.lines == 0:
        return Description(
            trn("{count:,} building or other site.", "{count:,} buildings or other sites.", record.count)
        )
    return Description(
        trn(
            "{count:,} building, road or other asset.",
            "{count:,} buildings, roads or other assets.",
            record.count,
        )
    )


def _describe_districts(project: Project, item: Item) -> Description:
    districts = DISTRICTS.read(item)
    return Description(
        trn(
            "{count:,} village or district, named by the field '{field}'.",
            "{count:,} villages or districts, named by the field '{field}'.",
            districts.count,
            field=districts.field,
        )
    )


AREA = Kind("area", msg("Surveyed area"), AreaRecord, ("area.gpkg",), Group.TERRAIN, describe=_describe_area)
ASSETS = Kind(
    "assets",
    msg("Assets at risk"),
    AssetsRecord,
    ("assets.gpkg",),
    Group.AT_RISK,
    describe=_describe_assets,
    how_to_get=msg("Add buildings, roads or other assets."),
)
DISTRICTS = Kind(
    "districts",
    msg("Villages or districts"),
    DistrictsRecord,
    ("districts.gpkg",),
    Group.AT_RISK,
    describe=_describe_districts,
)
