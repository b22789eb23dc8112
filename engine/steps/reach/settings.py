from typing import Literal

from engine.project import Need, Project
from engine.workflow.settings import Settings, setting


class ReachSettings(Settings):
    from_: Literal["susceptibility", "parts"] = setting(
        "susceptibility",
        "Debris starts from",
        "Where slopes may fail next, or the sources of the landslides that are already mapped.",
        labels={"susceptibility": "The most susceptible ground", "parts": "The mapped sources"},
    )
    source_share: float = setting(
        10.0,
        "Most susceptible ground",
        "The share of the area, from the top of the susceptibility map, that is taken to fail.",
        low=0.1,
        high=100,
        unit="%",
    )
    coverage: float = setting(
        88.0,
        "Runout to cover",
        "Calibration finds the smallest reach that covers this share of the mapped runouts.",
        low=50,
        high=99,
        unit="%",
        expert=True,
    )
    angle: float | None = setting(
        None,
        "Reach angle",
        "Debris stops where the line back to its start is gentler than this: smaller angles reach further.",
        low=1,
        high=60,
        unit="°",
        unset="calibrated",
        expert=True,
    )
    spread: float | None = setting(
        None,
        "Spread",
        "How far the edge of a flow may open out from the steepest way down.",
        low=0,
        high=45,
        unit="°",
        unset="calibrated",
        expert=True,
    )
    length: float | None = setting(
        None,
        "Longest run",
        "Debris stops after this distance, however steep the ground. Calibration sets one only where the "
        "mapped landslides stop well short of any reach angle.",
        low=1,
        high=100_000,
        unit="m",
        unset="calibrated",
        expert=True,
    )
    susceptibility: str | None = setting(
        None, "Susceptibility map", "The map to start from.", kinds=("map",), expert=True
    )
    inventory: str | None = setting(
        None,
        "Inventory",
        "The landslides to calibrate on, or to start from.",
        kinds=("inventory",),
        expert=True,
    )


def inputs(project: Project, settings: ReachSettings) -> dict[str, Need]:
    needs = {"dem": Need(kinds=("dem",)), "inventory": Need(kinds=("inventory",), name=settings.inventory)}
    for inventory in needs["inventory"].find(project.items):
        if inventory.summary["polygons"]:
            needs["parts"] = Need(
                kinds=("parts",), made_by="separate", settings={"inventory": inventory.name}
            )
    if settings.from_ == "susceptibility":
        needs["susceptibility"] = Need(kinds=("map",), name=settings.susceptibility, made_by="map")
    return needs
