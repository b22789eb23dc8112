"""What a model's map adds to the tables of every map."""

import pandas as pd

from engine.figures.content import Table
from engine.project import Item
from engine.steps.map.record import ModelMapRecord
from engine.text import quantity, tr


def search_tables(item: Item) -> list[Table]:
    if not (squares := item.read(ModelMapRecord).search_squares):
        return []
    rows = [(order, f"{square.x:.0f}", f"{square.y:.0f}") for order, square in enumerate(squares, 1)]
    caption = tr(
        "The centres of squares {side} wide, the most useful first. They probably contain landslides, and "
        "are far from the known ones. Map every landslide in them, also on gentle slopes. Then train again.",
        side=quantity(squares[0].side_m, "m"),
    )
    frame = pd.DataFrame(rows, columns=[tr("Square"), tr("Easting"), tr("Northing")])
    return [Table("search", tr("Where to look for landslides next"), frame, caption, in_report=False)]
