"""What features build their sections of the wizard and their tabs of results from."""

from gui.panels.base import Panel, latest_result
from gui.panels.imports import ImportPanel
from gui.panels.step import StepPanel

__all__ = ["ImportPanel", "Panel", "StepPanel", "latest_result"]
