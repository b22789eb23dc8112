"""The exposure step: buildings, roads and other assets by zone and by district."""

from engine.steps.exposure.results import method, present
from engine.steps.exposure.settings import ExposureSettings, inputs
from engine.workflow.step import Run, Step


def _run(run: Run[ExposureSettings]) -> None:
    from engine.steps.exposure.run import count_exposure  # loads geopandas

    count_exposure(run)


STEP = Step(
    "exposure",
    "What is at risk",
    "Counts the buildings, roads and other assets in each zone, and lists the villages or districts with the "
    "worst first.",
    "exposure",
    ExposureSettings,
    inputs,
    _run,
    present,
    method,
)
