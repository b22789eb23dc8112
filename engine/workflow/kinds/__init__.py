"""Every kind of item, each declared once with its record. Opening a project loads these, so keep them light."""

from typing import Any

from engine.project import Item
from engine.workflow.kinds.comparison import COMPARISON
from engine.workflow.kinds.drawings import LINES, SCAN, TRACING
from engine.workflow.kinds.kind import DrawnAs, Group, Kind, Section
from engine.workflow.kinds.landslides import INVENTORY, SOURCES
from engine.workflow.kinds.maps import MAP
from engine.workflow.kinds.models import MODEL, TEST
from engine.workflow.kinds.movements import STATED_KINDS
from engine.workflow.kinds.places import AREA, ASSETS, DISTRICTS
from engine.workflow.kinds.reviews import DECISIONS, DETECTOR, DISMISSED, DOUBTS, STATISTICS, STROKES
from engine.workflow.kinds.runout import EXPOSURE, REACH
from engine.workflow.kinds.separation import CORRECTIONS, PARTS, SIGNATURES
from engine.workflow.kinds.study import STUDY
from engine.workflow.kinds.terrain import CATEGORY, DEM, FACTOR, IMAGE, STREAMS
from engine.workflow.kinds.units import UNITS
from engine.workflow.kinds.zoning import OVERRIDES, PARCELS, ZONING

_DECLARED: tuple[Kind[Any], ...] = (
    DEM, STREAMS, FACTOR, CATEGORY, IMAGE, AREA, ASSETS, DISTRICTS, INVENTORY, SOURCES, DOUBTS, DISMISSED,
    DECISIONS, STATISTICS, PARTS, CORRECTIONS, SIGNATURES, STUDY, MODEL, TEST, MAP, REACH, UNITS, PARCELS,
    OVERRIDES, ZONING, EXPOSURE, STATED_KINDS,
    COMPARISON, SCAN, LINES, TRACING, STROKES, DETECTOR,
)  # fmt: skip
KINDS = {kind.name: kind for kind in _DECLARED}

__all__ = [
    "AREA",
    "ASSETS",
    "CATEGORY",
    "COMPARISON",
    "CORRECTIONS",
    "DECISIONS",
    "DEM",
    "DETECTOR",
    "DISMISSED",
    "DISTRICTS",
    "DOUBTS",
    "EXPOSURE",
    "FACTOR",
    "IMAGE",
    "INVENTORY",
    "KINDS",
    "LINES",
    "MAP",
    "MODEL",
    "OVERRIDES",
    "PARCELS",
    "PARTS",
    "REACH",
    "SCAN",
    "SIGNATURES",
    "SOURCES",
    "STATED_KINDS",
    "STATISTICS",
    "STREAMS",
    "STROKES",
    "STUDY",
    "TEST",
    "TRACING",
    "UNITS",
    "ZONING",
    "DrawnAs",
    "Group",
    "Kind",
    "Section",
    "kind_of",
]


def kind_of(item: Item) -> Kind[Any]:
    return KINDS[item.kind]
