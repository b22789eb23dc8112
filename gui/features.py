"""The packages that plug into a workspace. Each has a function `install(ws)`."""

from importlib import import_module
from types import ModuleType

FEATURES = ("detection", "inventory", "separation", "modelling", "study", "reach", "exports")


def feature_modules() -> list[ModuleType]:
    return [import_module(f"gui.{name}") for name in FEATURES]
