"""The files of the study: its tables, and its maps of right and wrong cells."""

from engine.figures.palette import RUNOUT, SOURCE, YELLOW
from engine.project import Category, Layer, Style
from engine.text.phrases import separation as phrases

TABLE_FILES = ("tests.csv", "scores.csv", "signatures.csv")
OUTCOME_STYLE = Style(
    kind="shapes",
    field="outcome",
    fill=0.8,
    classes=(
        Category(value="right source", label=phrases.RIGHT_SOURCE, colour=SOURCE),
        Category(value="right runout", label=phrases.RIGHT_RUNOUT, colour=RUNOUT),
        Category(value="missed source", label=phrases.MISSED_SOURCE, colour=YELLOW),
        Category(value="false source", label=phrases.FALSE_SOURCE, colour="#332288"),
    ),
)
LAYERS = {
    "published": Layer(file="published.gpkg", title=phrases.PUBLISHED_MODEL, style=OUTCOME_STYLE),
    "default": Layer(file="default.gpkg", title=phrases.DEFAULT_MODEL, style=OUTCOME_STYLE),
}
