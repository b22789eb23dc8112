"""Start an empty layer for scarps and cracks, or for what is traced from a map."""

import geopandas as gpd
import pandas as pd

from engine.figures.palette import BLUE, CANDIDATE_COLOUR, GREEN
from engine.io.vector import write_vectors
from engine.project import Category, Item, Layer, Project, Style
from engine.text.phrases.inventory import CRACK, DRAWN, SCARP
from engine.workflow.kinds.drawings import (
    DRAWING_FILE,
    LINE_TYPE,
    LINES,
    TRACING,
    UNIT_NAME,
    DrawingRecord,
    Theme,
)

LINE_CLASSES = (
    Category(value="scarp", label=SCARP, colour="#c4001a"),
    Category(value="crack", label=CRACK, colour=BLUE),
)
STYLES: dict[Theme, Style] = {
    "lines": Style(kind="shapes", field=LINE_TYPE, classes=LINE_CLASSES, fill=0),
    "units": Style(kind="shapes", colour=CANDIDATE_COLOUR, fill=0.1),
    "faults": Style(kind="shapes", colour=GREEN, fill=0),
    "houses": Style(kind="shapes", colour="#332288", fill=0.6),
}
FIELDS = {"lines": [LINE_TYPE], "units": [UNIT_NAME]}


def start_drawing(project: Project, theme: Theme) -> Item:
    kind, wanted = (LINES, "scarps and cracks") if theme == "lines" else (TRACING, f"traced {theme}")
    name, fields = (
        project.free_name(wanted),
        {field: pd.Series(dtype="str") for field in FIELDS.get(theme, ())},
    )
    with project.change() as change:
        draft = change.draft(name, kind.name, origin=DRAWN, record=DrawingRecord(theme=theme))
        write_vectors(draft.path(DRAWING_FILE), gpd.GeoDataFrame(fields, geometry=[], crs=project.grid.crs))
        draft.layers = [Layer(file=DRAWING_FILE, style=STYLES[theme])]
    return project[name]
