"""The pages from a DEM to an exported map."""

from gui.wizard.page import MAIN_TAB
from gui.wizard.wizard import Wizard

__all__ = ["MAIN_TAB", "Wizard"]
