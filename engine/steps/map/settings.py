"""What can be chosen for a map."""

from engine.modelling.zones import ZONINGS, Zoning
from engine.workflow.settings import Settings, setting


class MapSettings(Settings):
    model: str | None = setting(None, "Model", "The model to apply to every cell.", kinds=("model",))
    zoning: Zoning = setting(
        "natural-breaks",
        "Zones by",
        "How the values are cut into zones. By shares, the zones hold 50, 30, 15, 4 and 1% of the landslide area.",
        labels=ZONINGS,
    )
    zones: int = setting(
        5, "Number of zones", "Shares of the landslides always give five.", low=2, high=10, expert=True
    )
