"""Mapped landslides and their mapped sources."""

from engine.project import Facts
from engine.text import msg
from engine.workflow.kinds.kind import Group, Kind, Section

INVENTORY = Kind(
    "inventory",
    msg("Mapped landslides"),
    Facts,
    ("landslides.gpkg",),
    Group.INVENTORIES,
    Section.INVENTORY,
    how_to_get=msg("Add an inventory of mapped landslides, draw one, or detect one from images."),
    subject=msg("Landslide inventory"),
    for_the_field=True,
    for_any_gis=True,
)
SOURCES = Kind(
    "sources",
    msg("Mapped source areas"),
    Facts,
    ("sources.gpkg",),
    Group.INVENTORIES,
    how_to_get=msg("Add mapped source areas."),
)
