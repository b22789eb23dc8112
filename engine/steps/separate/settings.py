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
        msg("Moves every automatic cut: below 0 up the slope, for smaller sources, and above 0 down it."),
        low=-100,
        high=100,
    )
    learn: bool = setting(
        True,
        msg("Learn from examples"),
        msg(
            "Let mapped and corrected sources teach the other splits, if that beats the default. "
            "They keep their own outlines either way."
        ),
        expert=True,
    )
