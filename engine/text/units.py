"""The units of height that have no symbol in a sentence or a list of choices."""

from engine.text.messages import Words, msg

UNIT_WORDS: dict[str, Words] = {
    "metres": msg("metres"),
    "feet": msg("feet"),
    "decimetres": msg("decimetres"),
    "centimetres": msg("centimetres"),
}
