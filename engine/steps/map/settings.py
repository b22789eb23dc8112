"""What can be chosen for a map."""

from engine.maps.settings import zone_count_setting
from engine.maps.wording import ZONINGS
from engine.modelling.zone_rules import Zoning
from engine.text import msg
from engine.workflow.settings import Settings, setting


class MapSettings(Settings):
    model: str | None = setting(
        None, msg("Model"), msg("The model to apply to every cell."), kinds=("model",)
    )
    zoning: Zoning | None = setting(
        None,
        msg("Zones by"),
        msg(
            "How the values are divided into zones. Automatic uses natural breaks. With few landslides or "
            "none, it uses the values that landslides had in other regions. By shares, the zones contain "
            "50, 30, 15, 4 and 1% of the landslide area."
        ),
        labels=ZONINGS,
    )
    zones: int = zone_count_setting()
