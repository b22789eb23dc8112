"""An overlay's tables and plots."""

import pandas as pd

from engine.figures.content import Plot, Table
from engine.maps.step import present_map
from engine.project import Item, Project
from engine.steps.overlay.record import OverlayRecord
from engine.steps.overlay.wording import heading_of
from engine.text import tr


def content(project: Project, item: Item) -> list[Table | Plot]:
    rows = [
        (heading_of(project, factor), round(factor.weight, 3), c.label, c.rating, round(100 * c.share, 1))
        for factor in item.read(OverlayRecord).factors
        for c in factor.classes
    ]
    columns = [tr("Factor"), tr("Weight"), tr("Class"), tr("Rating"), tr("Slopes (%)")]
    ratings = Table("ratings", tr("Ratings and weights"), pd.DataFrame(rows, columns=columns))
    return [*present_map(project, item), ratings]
