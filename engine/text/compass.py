"""Bearings in words."""

from engine.text.messages import msg

DIRECTIONS = (
    msg("north"), msg("north-east"), msg("east"), msg("south-east"), msg("south"), msg("south-west"), msg("west"),
    msg("north-west"),
)  # fmt: skip


def direction(bearing: float) -> str:
    return str(DIRECTIONS[round(bearing / 45) % len(DIRECTIONS)])
