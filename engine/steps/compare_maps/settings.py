"""Which two maps are compared, and on which landslides."""

from engine.errors import InputError
from engine.project import Need, Project
from engine.text import msg, tr
from engine.training.inputs import SLOPE, every_inventory, survey_needs
from engine.workflow.kinds import INVENTORY, MAP
from engine.workflow.settings import Settings, setting

CURVES_FILE = "curves.json"


class CompareMapsSettings(Settings):
    first: str | None = setting(
        None,
        msg("First map"),
        msg("Automatic uses the map that was made before the latest."),
        kinds=(MAP.name,),
    )
    second: str | None = setting(
        None, msg("Second map"), msg("Automatic uses the latest map."), kinds=(MAP.name,)
    )
    inventory: str | None = setting(
        None,
        msg("Score on"),
        msg(
            "Automatic uses the inventories that neither map was trained on. If there are none, it uses all "
            "inventories."
        ),
        kinds=(INVENTORY.name,),
        unset=msg("automatic"),
    )


def inputs(project: Project, settings: CompareMapsSettings) -> dict[str, Need]:
    others = [item.name for item in MAP.items(project) if item.name not in (settings.first, settings.second)]
    second = settings.second or (others.pop() if others else None)
    first = settings.first or (others.pop() if others else None)
    if not (first and second):
        raise InputError(
            tr("A comparison needs two maps, and the project has fewer."),
            tr("Make another: an overlay, or a model's map under a new name."),
        )
    if first == second:
        raise InputError(
            tr("'{name}' is chosen twice.", name=first), tr("Choose two different maps."), field="second"
        )
    wanted = {
        "first": Need(kinds=(MAP.name,), name=first),
        "second": Need(kinds=(MAP.name,), name=second),
        "mapped": Need(kinds=(INVENTORY.name,), name=settings.inventory)
        if settings.inventory
        else every_inventory("mapped"),
    }
    return wanted | ({"slope": SLOPE} | survey_needs(project, "inferred") if INVENTORY.items(project) else {})
