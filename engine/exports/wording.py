"""Words that the map sheet and the report share."""

import re
from collections.abc import Mapping
from typing import Any

from engine.workflow.kinds.scores import Score

SUBJECTS = {
    "dem": "Elevation",
    "inventory": "Landslide inventory",
    "parts": "Sources and runouts of the mapped landslides",
    "map": "Landslide susceptibility",
    "reach": "Where landslides may start, and where their debris may go",
    "exposure": "What is at risk",
}
CAUTIONS = {
    "map": "The zones rank the ground; they do not say when a slope will fail. Low is not the same as safe, and "
    "the map does not replace a site investigation.",
    "reach": "Other slopes can fail too, and the map does not replace a site investigation.",
    "exposure": "These are places to inspect first, not a forecast of losses.",
}


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+(?=[A-Z0-9'])", text.strip())


def first_sentences(text: str, length: int) -> str:
    """As many whole sentences as fit, and at least one. A warning at the start is followed by what it is about."""
    kept, *others = sentences(text)
    for sentence in others:
        if len(kept) + len(sentence) >= length and not sentences(kept)[-1].startswith("Do not"):
            break
        kept += f" {sentence}"
    return kept


def score_in_words(summary: Mapping[str, Any]) -> str:
    """Nothing where there is no score, or where the verdict warns against believing it."""
    if "auroc" not in summary or not Score(**summary).can_stand_alone:
        return ""
    return (
        "Tested on parts of the area that it had not learned from, the model ranked a landslide above a stable place "
        f"{summary['auroc'] * 100:.0f} times in 100, where guessing gives 50 (AUROC {summary['auroc']:.2f})."
    )
