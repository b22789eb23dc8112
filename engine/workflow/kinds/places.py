"""The surveyed area, what is at risk, and the districts that it is summed by."""

from engine.project import Facts
from engine.text import msg
from engine.workflow.kinds.kind import Group, Kind

AREA = Kind("area", msg("Surveyed area"), Facts, ("area.gpkg",), Group.TERRAIN)
ASSETS = Kind(
    "assets",
    msg("Things at risk"),
    Facts,
    ("assets.gpkg",),
    Group.AT_RISK,
    how_to_get=msg("Add buildings, roads or other assets."),
)
DISTRICTS = Kind("districts", msg("Villages or districts"), Facts, ("districts.gpkg",), Group.AT_RISK)
