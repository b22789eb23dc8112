"""Slope units: the hillsides between ridges and streams."""

from engine.project import Facts
from engine.text import msg
from engine.workflow.kinds.kind import DrawnAs, Group, Kind

UNITS_FILE = "units.gpkg"
UNIT_FIELD = "unit"
"""Numbers the units from 1."""
UNIT_NUMBERS_FILE = "units.tif"
"""The same numbers on the project's grid, as int32, with nodata where there is no unit."""


class UnitsRecord(Facts):
    count: int
    median_ha: float
    circular_variance: float
    """Of aspect, from 0 where a unit faces one way to 1; the mean of the units, weighted by area."""


UNITS = Kind(
    "units",
    msg("Slope units"),
    UnitsRecord,
    (UNITS_FILE,),
    Group.TERRAIN,
    subject=msg("Slope units"),
    drawn_as=DrawnAs.REGIONS,
)
