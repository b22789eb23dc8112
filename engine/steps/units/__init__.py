"""The units step: the slopes cut into hillsides between ridges and streams."""

from engine.steps.units import wording
from engine.steps.units.settings import UnitsSettings, inputs
from engine.text import msg
from engine.workflow.step import Run, Step


def _run(run: Run[UnitsSettings]) -> None:
    from engine.steps.units.run import cut_units  # loads numba and geopandas

    cut_units(run)


STEP = Step(
    "units",
    msg("Slope units"),
    msg(
        "Divides the slopes into hillsides between ridges and streams. Each hillside faces one direction. "
        "Plains and water are left out."
    ),
    "units",
    UnitsSettings,
    inputs,
    _run,
    method=wording.method,
    references=(
        "Alvioli, M. et al. (2016). Automatic delineation of geomorphological slope units with r.slopeunits v1.0 "
        "and their optimization for landslide susceptibility modeling. Geoscientific Model Development 9, "
        "3975–3991.",
    ),
    describe=wording.describe,
)
