"""What can be chosen for slope units."""

from engine.project import Need, Project
from engine.text import msg
from engine.workflow.kinds import DEM
from engine.workflow.settings import Settings, setting


class UnitsSettings(Settings):
    smallest: float | None = setting(
        None,
        msg("Smallest unit"),
        msg("A larger value makes all units larger. The default is 2 ha, and the minimum is 20 cells."),
        low=0.01,
        high=10_000,
        unit="ha",
        unset=msg("automatic"),
        expert=True,
    )


def inputs(project: Project, settings: UnitsSettings) -> dict[str, Need]:
    return {"dem": Need(kinds=(DEM.name,))}
