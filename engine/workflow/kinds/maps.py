"""A map is any ranking of the ground, however it was made."""

from engine.project import Facts
from engine.text import msg
from engine.workflow.kinds.kind import DrawnAs, Group, Kind, Section

MAP = Kind(
    "map",
    msg("Susceptibility map"),
    Facts,
    ("susceptibility.tif", "zones.tif"),
    Group.MAPS,
    Section.MAPS,
    subject=msg("Landslide susceptibility"),
    caution=msg(
        "The zones rank the ground; they do not say when a slope will fail. Low is not the same as safe, and "
        "the map does not replace a site investigation."
    ),
    for_the_field=True,
    drawn_as=DrawnAs.ZONES,
)
