"""Landslides cut into source and runout."""

from engine.project import Facts
from engine.text import msg
from engine.workflow.kinds.kind import Group, Kind, Section

PARTS = Kind(
    "parts",
    msg("Sources and runouts"),
    Facts,
    ("parts.gpkg",),
    Group.INVENTORIES,
    Section.PARTS,
    subject=msg("Sources and runouts of the mapped landslides"),
    for_any_gis=True,
)
CORRECTIONS = Kind("corrections", msg("Corrected sources"), Facts, ())
SIGNATURES = Kind("signatures", msg("Study of source and runout"), Facts, numbers_first=True)
