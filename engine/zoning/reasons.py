"""Why a polygon of the zoning has its class."""

from engine.text import msg
from engine.zoning.rules import Reason

REASON_VALUES = {
    Reason.SUSCEPTIBILITY: "susceptibility of the slope",
    Reason.LEVEL: "level ground",
    Reason.DEBRIS: "reach of debris",
    Reason.LANDSLIDE: "mapped landslide",
    Reason.OVERRIDE: "override",
    Reason.UNFAMILIAR: "too little is known",
    Reason.SURROUNDINGS: "surrounding ground",
}
"""The values of the field `reason`. Programs read them, so they are the same in every language."""

REASON_WORDS = {
    "susceptibility of the slope": msg("susceptibility of the slope"),
    "level ground": msg("level ground"),
    "reach of debris": msg("reach of debris"),
    "mapped landslide": msg("mapped landslide"),
    "override": msg("override"),
    "too little is known": msg("too little is known"),
    "surrounding ground": msg("surrounding ground"),
}
"""Each value for a reader."""
