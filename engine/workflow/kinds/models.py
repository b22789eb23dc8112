"""Susceptibility models, and tests on other landslides."""

from engine.project import Facts
from engine.text import msg
from engine.workflow.kinds.kind import DrawnAs, Group, Kind, Section

MODEL = Kind(
    "model",
    msg("Susceptibility model"),
    Facts,
    (),
    Group.MODELS,
    Section.VALIDATION,
    numbers_first=True,
    drawn_as=DrawnAs.REGIONS,
)
TEST = Kind(
    "test",
    msg("Test on other landslides"),
    Facts,
    (),
    Group.MODELS,
    Section.VALIDATION,
    numbers_first=True,
    drawn_as=DrawnAs.SCORED_LANDSLIDES,
)
