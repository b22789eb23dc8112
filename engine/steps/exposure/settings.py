from typing import Literal

from engine.project import Need, Project
from engine.workflow.settings import Settings, setting


class ExposureSettings(Settings):
    against: Literal["both", "susceptibility", "reach"] = setting(
        "both",
        "Count against",
        "The maps whose zones the assets are counted in.",
        labels={
            "both": "Susceptibility and reach",
            "susceptibility": "Susceptibility only",
            "reach": "Reach only",
        },
    )
    add_up: str | None = setting(
        None,
        "Also add up the field",
        "A field of the buildings to sum as well, such as their residents or value. It then decides the order.",
        unset="none",
    )
    susceptibility: str | None = setting(
        None, "Susceptibility map", "The map whose zones count.", kinds=("map",), expert=True
    )
    reach: str | None = setting(None, "Reach", "The reach whose zones count.", kinds=("reach",), expert=True)
    districts: str | None = setting(
        None, "Districts", "The villages or districts to sum by.", kinds=("districts",), expert=True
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
