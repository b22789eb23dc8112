from engine.maps.step import map_step
from engine.project import Need
from engine.text import msg
from engine.workflow.settings import Settings, setting


class SteepSettings(Settings):
    worst: float = setting(45.0, msg("Worst slope"), msg("Steeper ground ranks no higher."), low=5, unit="°")


def inputs(project, settings):
    return {"slope": Need(kinds=("factor",), output="slope", made_by="terrain")}


def values(run, block):
    from engine.io.raster import read_raster  # loads GDAL

    return (read_raster(run.path("slope"), block) / run.settings.worst).clip(0, 1)


STEP = map_step(
    "steep", msg("Steepness"), msg("Ranks the ground by its slope."), SteepSettings, inputs, values
)
