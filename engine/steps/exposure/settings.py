"""What can be chosen for a count of exposure."""

from typing import Literal

from engine.project import Need, Project
from engine.text import msg
from engine.workflow.settings import Settings, setting


class ExposureSettings(Settings):
    against: Literal["both", "susceptibility", "reach"] = setting(
        "both",
        msg("Count against"),
        msg("The maps whose zones the assets are counted in."),
        labels={
            "both": msg("Susceptibility and reach"),
            "susceptibility": msg("Susceptibility only"),
            "reach": msg("Reach only"),
        },
    )
    add_up: str | None = setting(
        None,
        msg("Also add up the field"),
        msg(
            "A field of the buildings to sum as well, such as their residents or value. It then decides the order."
        ),
        unset=msg("none"),
    )
    susceptibility: str | None = setting(
        None,
        msg("Susceptibility map"),
        msg("The map whose zones count."),
        kinds=("map",),
        applies=lambda chosen: chosen.against != "reach",
        when=msg("It applies only where susceptibility is counted against."),
        expert=True,
    )
    reach: str | None = setting(
        None,
        msg("Reach"),
        msg("The reach whose zones count."),
        kinds=("reach",),
        applies=lambda chosen: chosen.against != "susceptibility",
        when=msg("It applies only where the reach is counted against."),
        expert=True,
    )
    districts: str | None = setting(
        None, msg("Districts"), msg("The villages or districts to sum by."), kinds=("districts",), expert=True
    )


def inputs(project: Project, settings: ExposureSettings) -> dict[str, Need]:
    needs = {
        "first_assets": Need(kinds=("assets",)),
        "assets": Need(kinds=("assets",), count="every"),
        "districts": Need(kinds=("districts",), count="optional", name=settings.districts),
    }
    if settings.against != "reach":
        needs["susceptibility"] = Need(kinds=("map",), name=settings.susceptibility, made_by="map")
    if settings.against != "susceptibility":
        needs["reach"] = Need(kinds=("reach",), name=settings.reach, made_by="reach")
    return needs
