"""Exposure's files, and how they look. The values of their field `exposure` are keys, the same in every language."""

from engine.figures.palette import EXPOSURE_COLOURS, GREY, YELLOW
from engine.project import Category, Style
from engine.text import Phrase
from engine.text.phrases import maps as words

DISTRICTS_FILE = "districts.json"
SUMS = {"highly_exposed": "highly exposed", "exposed": "exposed", "total": "in all"}
"""Each sum, and how the names of its fields end."""
LEVELS = {2: "Highly exposed", 1: "Exposed", 0: "Less exposed", -1: "Not mapped"}
REPORTED_DISTRICTS = 15


def _shapes(fill: float, *classes: tuple[str, Phrase, str]) -> Style:
    categories = (Category(value=value, label=label, colour=colour) for value, label, colour in classes)
    return Style(kind="shapes", field="exposure", fill=fill, classes=tuple(categories))


ASSET_STYLE = _shapes(
    0.9,
    *zip(
        LEVELS.values(),
        (words.HIGHLY_EXPOSED, words.EXPOSED, words.LESS_EXPOSED, words.NOT_MAPPED),
        (*EXPOSURE_COLOURS, YELLOW),
        strict=True,
    ),
)
DISTRICT_STYLE = _shapes(
    0.3,
    ("Over 50%", words.OVER_HALF, "#662506"),
    ("20 to 50%", words.FIFTH_TO_HALF, "#cc4c02"),
    ("Up to 20%", words.UP_TO_FIFTH, "#fec44f"),
    ("None", words.NONE_EXPOSED, "#a6d4f0"),
    ("Not mapped", words.NOT_MAPPED, "#332288"),
    ("Nothing to count", words.NOTHING_TO_COUNT, GREY),
)
