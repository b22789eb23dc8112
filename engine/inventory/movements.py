"""The usual kinds of movement, and the words that plainly name one. It loads no library."""

import re
from typing import Literal

from engine.inventory.months import folded
from engine.text import msg

Movement = Literal["slide", "flow", "fall"]
MOVEMENTS: tuple[Movement, ...] = "slide", "flow", "fall"
NO_KIND = ""
"""In arrays, for a landslide of another or an unknown kind."""
LABELS = {
    "slide": msg("Slides"),
    "flow": msg("Flows"),
    "fall": msg("Falls"),
    NO_KIND: msg("Other or unknown"),
}

# Words for any landslide, such as glissement de terrain, deslizamiento, longsor and frana, name no kind.
_WORDS: dict[Movement, str] = {
    "slide": r"(?<!land)(?<!land )slide|slump|rota[tcsz]|tra[n]?sla[tcsz]|planar|scivolament|scorriment|kayma"
    r"|gelincir|滑动",
    "flow": r"flow|torrent|lahar|flujo|fluxo|colad|colat|coulee|corrida|\bmur(e|gang)|hangmure|aliran|akma"
    r"|\bсель|泥石流",
    "fall": r"(?<!rain)(?<!rain )fall|toppl|caida|desprendimiento|queda|chute|croll|ribaltament|sturz|steinschlag"
    r"|jatuhan|dusme|обвал|崩塌",
}


def obvious_kind(value: str) -> Movement | None:
    """None too where the words name two kinds, as in 'slide earth-flow'."""
    named = [kind for kind, words in _WORDS.items() if re.search(words, folded(value))]
    return named[0] if len(named) == 1 else None


def value_key(value: str) -> str:
    """Spellings that differ only in case or spaces are one value."""
    return " ".join(value.split()).casefold()
