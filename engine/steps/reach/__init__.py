"""The reach step: where debris may go, from susceptible ground or from mapped sources."""

from engine.steps.reach.results import method, present
from engine.steps.reach.settings import ReachSettings, inputs
from engine.workflow.step import Run, Step


def _run(run: Run[ReachSettings]) -> None:
    from engine.steps.reach.run import map_reach  # loads numba and geopandas

    map_reach(run)


STEP = Step(
    "reach",
    "Runout reach",
    "People live where debris goes, not only where slopes fail. This follows it downhill, as far and as wide "
    "as the mapped landslides ran.",
    "reach",
    ReachSettings,
    inputs,
    _run,
    present,
    method,
    references=("Heim, A. (1932). Bergsturz und Menschenleben. Fretz und Wasmuth, Zürich.",),
)
