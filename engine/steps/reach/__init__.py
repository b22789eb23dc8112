"""The reach step: where debris may go, from susceptible ground or from mapped sources."""

from engine.figures.content import Plot, Table
from engine.project import Item, Project
from engine.steps.reach import wording
from engine.steps.reach.settings import ReachSettings, inputs
from engine.text import msg
from engine.workflow.step import Run, Step


def _run(run: Run[ReachSettings]) -> None:
    from engine.steps.reach.run import map_reach  # loads numba and geopandas

    map_reach(run)


def _present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.steps.reach.content import content  # loads matplotlib

    return content(project, item)


STEP = Step(
    "reach",
    msg("Runout reach"),
    msg(
        "Debris can reach people far below the slope that fails. This step follows debris downhill, as far "
        "and as wide as the mapped landslides travelled."
    ),
    "reach",
    ReachSettings,
    inputs,
    _run,
    _present,
    wording.method,
    ("Heim, A. (1932). Bergsturz und Menschenleben. Fretz und Wasmuth, Zürich.",),
    wording.describe,
)
