"""The layers of a split inventory."""

from engine.figures.palette import BLUE, RUNOUT, SOURCE
from engine.project import Category, Layer, Style
from engine.text.phrases import separation as phrases

PARTS_STYLE = Style(
    kind="shapes",
    field="part",
    fill=0.6,
    classes=(
        Category(value="source", label=phrases.SOURCE, colour=SOURCE),
        Category(value="runout", label=phrases.RUNOUT, colour=RUNOUT),
    ),
)
PARTS_LAYER = Layer(file="parts.gpkg", style=PARTS_STYLE)
CHANNELS_LAYER = Layer(file="channels.gpkg", title=phrases.CHANNELS, style=Style(kind="shapes", colour=BLUE))
