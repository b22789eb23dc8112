"""The overlay step: a map from a person's own ratings and weights. It needs no landslides."""

from engine.figures.content import Plot, Table
from engine.progress import Progress
from engine.project import Item, Project
from engine.steps.overlay import wording
from engine.steps.overlay.scheme import inputs
from engine.steps.overlay.scheme_file import SCHEME_FILE
from engine.steps.overlay.settings import OverlaySettings
from engine.text import msg
from engine.workflow.step import Drivers, Run, Step


def _run(run: Run[OverlaySettings]) -> None:
    from engine.steps.overlay.run import make_overlay  # loads numba and geopandas

    make_overlay(run)


def _present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.steps.overlay.content import content  # loads matplotlib

    return content(project, item)


def _explain(project: Project, item: Item, progress: Progress) -> Drivers:
    from engine.steps.overlay.run import overlay_drivers

    return overlay_drivers(project, item)


STEP = Step(
    "overlay",
    msg("Weighted overlay"),
    msg("Makes a map from your own ratings and weights, with no model. It needs no landslides."),
    "overlay",
    OverlaySettings,
    inputs,
    _run,
    _present,
    wording.method,
    (
        "Saaty, T. L. (1977). A scaling method for priorities in hierarchical structures. Journal of Mathematical "
        "Psychology 15, 234–281.",
    ),
    wording.describe,
    _explain,
    settings_file=SCHEME_FILE,
)
