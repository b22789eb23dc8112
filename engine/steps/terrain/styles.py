"""The colours of each terrain factor."""

from engine.figures.palette import BLUE
from engine.project import Category, Style
from engine.terrain.catalogue import FACTORS, SCALES
from engine.text.phrases.terrain import STREAM

FIXED_RANGES = {"aspect": (0.0, 360.0), "northness": (-1.0, 1.0), "eastness": (-1.0, 1.0)}
SIGNED = ("plan_curvature", "profile_curvature", "curvature", *(f"position_{scale}" for scale in SCALES))
LOGARITHMIC = ("catchment_area", "spi")
RAMPS = {
    **dict.fromkeys((*SIGNED, "northness", "eastness"), "RdBu_r"),
    **dict.fromkeys(("slope", *(f"mean_slope_{scale}" for scale in SCALES)), "YlOrBr"),
    **dict.fromkeys((*LOGARITHMIC, "twi"), "YlGnBu"),
    "elevation": "gist_earth",
    "aspect": "twilight",
}
STREAMS_STYLE = Style(kind="classes", classes=(Category(value=1, label=STREAM, colour=BLUE),))


def factor_style(name: str, low: float, high: float) -> Style:
    if name in SIGNED:
        low, high = -max(-low, high), max(-low, high)
    low, high = FIXED_RANGES.get(name, (low, high))
    if name in LOGARITHMIC:
        low = max(low, high / 1e4)
    ramp, unit = RAMPS.get(name, "viridis"), FACTORS[name].unit
    return Style(kind="ramp", ramp=ramp, low=low, high=high, unit=unit, logarithmic=name in LOGARITHMIC)
