"""What was found about an inventory, and what a person decided."""

from engine.project import Facts
from engine.text import msg
from engine.workflow.kinds.kind import Kind, Section

DOUBTS = Kind("doubts", msg("Doubtful landslides"), Facts, ())
DISMISSED = Kind("dismissed", msg("Doubts that were dismissed"), Facts, ())
DECISIONS = Kind("decisions", msg("Review of detected landslides"), Facts, ())
STATISTICS = Kind(
    "description",
    msg("Statistics of an inventory"),
    Facts,
    ("measures.gpkg", "density.tif"),
    section=Section.INVENTORY,
)
