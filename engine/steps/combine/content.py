"""The table of duplicates."""

import pandas as pd

from engine.figures.content import Plot, Table
from engine.project import Item, Project
from engine.steps.combine.record import DUPLICATES_COLUMNS, DUPLICATES_FILE, CombinationRecord
from engine.text import tr


def present(project: Project, item: Item) -> list[Table | Plot]:
    if not item.read(CombinationRecord).duplicates:
        return []
    # By position, since releases up to 1.1 headed the columns in English.
    frame = pd.read_csv(
        project.path(item, DUPLICATES_FILE),
        header=0,
        names=DUPLICATES_COLUMNS,
        dtype={"inventory": str, "kept_inventory": str},
        keep_default_na=False,
    )
    for column in ("inventory", "kept_inventory"):
        frame[column] = frame[column].replace(item.renamed)
    frame.columns = [tr("Inventory"), tr("Landslide"), tr("Also in"), tr("As landslide")]
    caption = tr("Each row is one landslide, with its number in two of the inventories.")
    return [Table("duplicates", tr("Duplicates"), frame, caption, in_report=False)]
