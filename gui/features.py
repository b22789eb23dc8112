"""The modules and packages that plug into a workspace. Each has a function `install(ws)`."""

from collections.abc import Callable

from gui import (
    detection,
    exports,
    inputs,
    inventory,
    judgement,
    modelling,
    reach,
    separation,
    site,
    study,
    zoning,
)
from gui.workspace import Workspace

FEATURES: tuple[Callable[[Workspace], None], ...] = (
    inputs.install,
    detection.install,
    inventory.install,
    separation.install,
    judgement.install,
    site.install,
    modelling.install,
    study.install,
    zoning.install,
    reach.install,
    exports.install,
)
