"""What can be chosen for a reach, and the items that follow from the choice."""

from typing import Literal

from engine.project import Need, Project
from engine.text import msg
from engine.training.inputs import every_inventory, parts_needs
from engine.workflow.kinds import INVENTORY, MAP
from engine.workflow.movements import movement_needs
from engine.workflow.settings import Settings, setting

CALIBRATED = msg("calibrated")
ONLY_FROM_A_MAP = msg("It applies only where debris starts from a susceptibility map.")


class ReachSettings(Settings):
    from_: Literal["susceptibility", "parts"] = setting(
        "susceptibility",
        msg("Debris starts from"),
        msg("The slopes that may fail in future, or only the sources of the mapped landslides."),
        labels={"susceptibility": msg("High zones and landslides"), "parts": msg("The mapped sources")},
    )
    source_share: float | None = setting(
        None,
        msg("Most susceptible ground"),
        msg(
            "Debris starts from this share of the slopes, the most susceptible first, instead of from the "
            "high zones."
        ),
        low=0.1,
        high=100,
        unit="%",
        unset=msg("the high zones"),
        applies=lambda chosen: chosen.from_ == "susceptibility",
        when=ONLY_FROM_A_MAP,
        expert=True,
    )
    coverage: float = setting(
        88.0,
        msg("Runout to cover"),
        msg("Calibration finds the smallest reach that covers this share of the mapped runouts."),
        low=50,
        high=99,
        unit="%",
        expert=True,
    )
    angle: float | None = setting(
        None,
        msg("Reach angle"),
        msg(
            "Debris stops where the line back to its start is gentler than this angle. Smaller angles give "
            "a longer reach."
        ),
        low=1,
        high=60,
        unit="°",
        unset=CALIBRATED,
        expert=True,
    )
    spread: float | None = setting(
        None,
        msg("Spread angle"),
        msg("How far a flow may spread sideways from the steepest way down."),
        low=0,
        high=45,
        unit="°",
        unset=CALIBRATED,
        expert=True,
    )
    length: float | None = setting(
        None,
        msg("Longest runout"),
        msg(
            "Debris stops after this distance, even on steep ground. Calibration sets it only where the "
            "mapped landslides stop much earlier than any reach angle predicts."
        ),
        low=1,
        high=100_000,
        unit="m",
        unset=CALIBRATED,
        expert=True,
    )
    susceptibility: str | None = setting(
        None,
        msg("Susceptibility map"),
        msg("The map to start from."),
        kinds=("map",),
        applies=lambda chosen: chosen.from_ == "susceptibility",
        when=ONLY_FROM_A_MAP,
        expert=True,
    )
    inventory: str | None = setting(
        None,
        msg("Inventory"),
        msg("The landslides to calibrate on, or to start from."),
        kinds=("inventory",),
        unset=msg("all"),
        expert=True,
    )


def inputs(project: Project, settings: ReachSettings) -> dict[str, Need]:
    from_map = settings.from_ == "susceptibility"
    needs = {"dem": Need(kinds=("dem",)), "mapped": every_inventory("mapped")}
    chosen = every_inventory("learned" if from_map else "mapped")
    if settings.inventory or not (from_map or INVENTORY.items(project)):
        chosen = Need(kinds=(INVENTORY.name,), name=settings.inventory)
    needs["chosen"] = chosen
    needs |= parts_needs(chosen.find(project.items))
    needs |= movement_needs(project, [item.name for item in chosen.find(project.items)])
    if from_map:
        needs["susceptibility"] = Need(kinds=(MAP.name,), name=settings.susceptibility, made_by="map")
    return needs
