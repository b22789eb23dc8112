"""What can be chosen for a count of exposure."""

from typing import Literal

from engine.project import Need, Project
from engine.text import msg
from engine.workflow.settings import Settings, setting


class ExposureSettings(Settings):
    against: Literal["zoning", "both", "susceptibility", "reach"] | None = setting(
        None,
        msg("Use the zones of"),
        msg(
            "The maps that give the zones. Automatic is the zoning, unless you choose a susceptibility map "
            "or a reach."
        ),
        labels={
            "zoning": msg("Zoning"),
            "both": msg("Susceptibility and reach"),
            "susceptibility": msg("Susceptibility only"),
            "reach": msg("Reach only"),
        },
        expert=True,
    )
    add_up: str | None = setting(
        None,
        msg("Also add up the field"),
        msg(
            "A field of the buildings to add up, such as their residents or value. Places are then ranked "
            "by this sum."
        ),
        unset=msg("none"),
    )
    zoning: str | None = setting(
        None,
        msg("Zoning"),
        msg("The zoning to use."),
        kinds=("zoning",),
        applies=lambda chosen: chosen.subject == "zoning",
        when=msg("It applies only when the zones come from the zoning."),
        expert=True,
    )
    susceptibility: str | None = setting(
        None,
        msg("Susceptibility map"),
        msg("The susceptibility map to use."),
        kinds=("map",),
        applies=lambda chosen: chosen.against in (None, "both", "susceptibility"),
        when=msg("It applies only when the zones come from susceptibility."),
        expert=True,
    )
    reach: str | None = setting(
        None,
        msg("Reach"),
        msg("The reach to use."),
        kinds=("reach",),
        applies=lambda chosen: chosen.against in (None, "both", "reach"),
        when=msg("It applies only when the zones come from the reach."),
        expert=True,
    )
    districts: str | None = setting(
        None,
        msg("Districts"),
        msg("The villages or districts that get their own totals."),
        kinds=("districts",),
        expert=True,
    )

    @property
    def subject(self) -> str:
        return self.against or ("both" if self.susceptibility or self.reach else "zoning")


def inputs(project: Project, settings: ExposureSettings) -> dict[str, Need]:
    needs = {
        "first_assets": Need(kinds=("assets",)),
        "assets": Need(kinds=("assets",), count="every"),
        "districts": Need(kinds=("districts",), count="optional", name=settings.districts),
    }
    if settings.subject == "zoning":
        needs["zoning"] = Need(kinds=("zoning",), name=settings.zoning, made_by="zoning")
    if settings.subject in ("both", "susceptibility"):
        needs["susceptibility"] = Need(kinds=("map",), name=settings.susceptibility, made_by="map")
    if settings.subject in ("both", "reach"):
        needs["reach"] = Need(kinds=("reach",), name=settings.reach, made_by="reach")
    return needs
