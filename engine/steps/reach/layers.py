"""A reach's files, and how they look."""

from engine.figures.palette import SOURCE
from engine.project import Category, Layer, Style
from engine.reach.rule import HIGH, LOW, MODERATE, SOURCE_ZONE
from engine.text.phrases import maps as words
from engine.workflow.kinds.runout import REACH_FILE, REACH_ZONES_FILE

HELD_OUT_FILE = "held-out.csv"
_GRADES = (
    (HIGH, words.HIGH, words.RUNOUT_HIGH, "#0b4f94"),
    (MODERATE, words.MODERATE, words.RUNOUT_MODERATE, "#4f9bd4"),
    (LOW, words.LOW, words.RUNOUT_LOW, "#a6d4f0"),
)
GRADE_CLASSES = tuple(
    Category(value=grade, label=label, colour=colour) for grade, label, _, colour in _GRADES
)
ZONES = (
    Category(value=SOURCE_ZONE, label=words.SOURCE, colour=SOURCE),
    *(Category(value=grade, label=label, colour=colour) for grade, _, label, colour in _GRADES),
)
LAYERS = (
    Layer(file=REACH_FILE, style=Style(kind="classes", classes=GRADE_CLASSES), opacity=0.7),
    Layer(
        file=REACH_ZONES_FILE,
        title=words.REACH_ZONES,
        style=Style(kind="classes", classes=ZONES),
        opacity=0.7,
    ),
)
