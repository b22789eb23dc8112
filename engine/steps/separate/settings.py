"""The settings of the split."""

from engine.text import msg
from engine.workflow.kinds import INVENTORY
from engine.workflow.settings import Settings, setting


class SeparateSettings(Settings):
    inventory: str | None = setting(
        None, msg("Inventory"), msg("The landslides to split."), kinds=(INVENTORY.name,)
    )
    source_size: int = setting(
        0,
        msg("Source size"),
        msg(
            "Moves every automatic split line. Below 0 it moves up the slope, for smaller sources. Above 0 "
            "it moves down the slope."
        ),
        low=-100,
        high=100,
    )
    learn: bool = setting(
        True,
        msg("Learn from examples"),
        msg(
            "Use mapped and corrected sources to improve the other splits, if the result is better than the "
            "default. These sources always keep their own outlines."
        ),
        expert=True,
    )
