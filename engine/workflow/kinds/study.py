"""The comparison of 24 workflows."""

from engine.project import Facts
from engine.text import msg
from engine.workflow.kinds.kind import DrawnAs, Group, Kind

STUDY = Kind(
    "study", msg("Study of 24 workflows"), Facts, (), Group.MODELS, numbers_first=True, drawn_as=DrawnAs.ZONES
)
