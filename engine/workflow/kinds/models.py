"""Susceptibility models, and tests on other landslides."""

from engine.project import Facts
from engine.text import msg
from engine.workflow.kinds.kind import Group, Kind, Section

MODEL = Kind(
    "model", msg("Susceptibility model"), Facts, (), Group.MODELS, Section.VALIDATION, numbers_first=True
)
TEST = Kind(
    "test", msg("Test on other landslides"), Facts, (), Group.MODELS, Section.VALIDATION, numbers_first=True
)
