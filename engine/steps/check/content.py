"""The table of a check."""

import pandas as pd

from engine.figures.content import Plot, Table
from engine.inventory import ID
from engine.io.vector import read_fields
from engine.project import Item, Project
from engine.steps.check.wording import DOUBT_WORDS, finding_text
from engine.text import tr


def present(project: Project, item: Item) -> list[Table | Plot]:
    doubts = read_fields(project.path(item))
    frame = pd.DataFrame(
        {
            tr("Doubt"): doubt_labels(doubts),
            tr("Landslide"): doubts[ID],
            tr("Finding"): list(map(finding_text, doubts.itertuples())),
        }
    )
    return [
        Table("doubts", tr("Doubts"), frame, tr("Within each kind, the worst come first."), in_report=False)
    ]


def doubt_labels(doubts: pd.DataFrame) -> pd.Series:
    return doubts["doubt"].map({kind.value: str(words.label) for kind, words in DOUBT_WORDS.items()})
