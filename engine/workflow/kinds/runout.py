"""Where debris may go, and what stands in its way."""

from engine.project import Facts
from engine.text import msg
from engine.workflow.kinds.kind import Group, Kind, Section

REACH = Kind(
    "reach",
    msg("Runout reach"),
    Facts,
    ("reach.tif", "zones.tif"),
    Group.MAPS,
    Section.MAPS,
    subject=msg("Where landslides may start, and where their debris may go"),
    caution=msg("Other slopes can fail too, and the map does not replace a site investigation."),
    for_the_field=True,
)
EXPOSURE = Kind(
    "exposure",
    msg("What is at risk"),
    Facts,
    (),
    Group.AT_RISK,
    Section.EXPOSURE,
    subject=msg("What is at risk"),
    caution=msg("These are places to inspect first, not a forecast of losses."),
    for_the_field=True,
    for_any_gis=True,
    numbers_first=True,
)
