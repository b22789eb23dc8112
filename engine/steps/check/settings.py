"""The settings and inputs of the step `check`."""

from engine.project import Need, Project
from engine.text import msg
from engine.workflow.kinds import DEM, INVENTORY
from engine.workflow.kinds.reviews import dismissals_of
from engine.workflow.likeness import LikenessSettings
from engine.workflow.settings import setting


class CheckSettings(LikenessSettings):
    inventory: str | None = setting(
        None, msg("Inventory"), msg("The landslides to check."), kinds=(INVENTORY.name,)
    )
    overlap_share: int = setting(
        10,
        msg("Overlaps from"),
        msg("Two outlines overlap when they share at least this part of the smaller one."),
        low=0,
        high=100,
        unit="%",
        expert=True,
    )
    sliver_width: float = setting(
        1.0,
        msg("Slivers below"),
        msg("An outline that is narrower than this is a sliver."),
        low=0,
        high=100,
        unit="m",
        expert=True,
    )
    flat_slope: float = setting(
        5.0,
        msg("Flat below"),
        msg("A landslide that is nowhere steeper than this lies on flat ground."),
        low=0,
        high=45,
        unit="°",
        expert=True,
    )


def inputs(project: Project, settings: CheckSettings) -> dict[str, Need]:
    landslides = Need(kinds=(INVENTORY.name,), name=settings.inventory)
    about = next((item.name for item in landslides.find(project.items)), settings.inventory)
    return {"dem": Need(kinds=(DEM.name,)), "inventory": landslides, "dismissed": dismissals_of(about)}
