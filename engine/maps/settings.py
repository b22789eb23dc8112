"""Settings that the steps which make a map share."""

from typing import Any

from engine.text import msg
from engine.workflow.settings import setting


def zone_count_setting() -> Any:
    return setting(
        5,
        msg("Number of zones"),
        msg("Shares of the landslides always give five zones."),
        low=2,
        high=10,
        applies=lambda chosen: chosen.zoning != "landslide-share",
        when=msg("It does not apply to zones by shares of the landslides."),
        expert=True,
    )
