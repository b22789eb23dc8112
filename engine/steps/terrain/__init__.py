"""The terrain step: every factor that the DEM gives, each as an item of its own."""

from engine.project import Need
from engine.steps.terrain.wording import describe, method
from engine.text import msg
from engine.training.terrain_settings import TerrainSettings
from engine.workflow.kinds.terrain import DEM
from engine.workflow.step import Run, Step


def _run(run: Run[TerrainSettings]) -> None:
    from engine.steps.terrain.run import measure_terrain  # loads numba and rasterio

    measure_terrain(run)


STEP = Step(
    "terrain",
    msg("Terrain factors"),
    msg(
        "Derives slope, aspect, curvature, wetness, streams and each cell's position in the landscape from "
        "the DEM. These are the ground conditions that a model learns from."
    ),
    "terrain",
    TerrainSettings,
    lambda project, settings: {"dem": Need(kinds=(DEM.name,))},
    _run,
    method=method,
    describe=describe,
    references=(
        "Freeman, T. G. (1991). Calculating catchment area with divergent flow based on a regular grid. "
        "Computers & Geosciences 17, 413–422.",
        "Riley, S. J., DeGloria, S. D. and Elliot, R. (1999). A terrain ruggedness index that quantifies "
        "topographic heterogeneity. Intermountain Journal of Sciences 5, 23–27.",
        "Zevenbergen, L. W. and Thorne, C. R. (1987). Quantitative analysis of land surface topography. "
        "Earth Surface Processes and Landforms 12, 47–56.",
    ),
)
