"""The zoning step: the one map, of few classes, that an office signs."""

from engine.figures.content import Plot, Table
from engine.project import Item, Project
from engine.steps.zoning import wording
from engine.steps.zoning.settings import ZoningSettings, inputs
from engine.text import msg
from engine.workflow.step import Run, Step


def _run(run: Run[ZoningSettings]) -> None:
    from engine.steps.zoning.run import make_zoning  # loads numba and geopandas

    make_zoning(run)


def _present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.steps.zoning.content import content  # loads pandas

    return content(item)


STEP = Step(
    "zoning",
    msg("Zoning"),
    msg(
        "Makes one map for planners, with a few classes. It combines the mapped landslides, the slopes that "
        "may fail and the places that debris may reach."
    ),
    "zoning",
    ZoningSettings,
    inputs,
    _run,
    _present,
    wording.method,
    (
        "Fell, R., Corominas, J., Bonnard, C., Cascini, L., Leroi, E. and Savage, W. Z. (2008). Guidelines for "
        "landslide susceptibility, hazard and risk zoning for land use planning. Engineering Geology 102, 85–98.",
    ),
    wording.describe,
)
