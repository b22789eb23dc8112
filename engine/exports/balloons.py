"""What Google Earth shows when a shape is clicked: Scarpline's own values in the reader's language."""

import re
from collections.abc import Callable

from engine.project import Item, Layer
from engine.text import ENGLISH, Stored, Words, speaking
from engine.workflow.kinds import EXPOSURE, ZONING
from engine.zoning.reasons import REASON_WORDS


def balloon_words(item: Item, layer: Layer) -> dict[str, Callable[[str], str]]:
    """For each field that holds such values, what to show in place of one."""
    if ZONING.holds(item):
        labels = [one.label for one in ZONING.read(item).classes]
        return {"label": _shown(_by_english(labels)), "reason": _shown(dict(REASON_WORDS))}
    if not EXPOSURE.holds(item):
        return {}
    zones = _shown(_by_english([one.zone for by in EXPOSURE.read(item).maps.values() for one in by.zones]))
    levels = _shown({str(one.value): one.label for one in layer.style.classes})
    return {"exposure": levels} | dict.fromkeys(
        ("landslide_zone", "susceptibility_zone", "reach_zone"), zones
    )


def _by_english(labels: list[Stored]) -> dict[str, Words]:
    with speaking(ENGLISH):
        return {str(label): label for label in labels}


def _shown(words: dict[str, Words]) -> Callable[[str], str]:
    """A value may list several, or be as in 'override 2: open cracks'."""
    return lambda value: "".join(str(words.get(part, part)) for part in re.split(r"(; | \d+: .*)", value))
