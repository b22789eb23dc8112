"""The tables and plots of a split inventory."""

import pandas as pd

from engine.figures.content import Plot, Table
from engine.figures.separation import MEASURES, measures_table, shares_plot
from engine.io.vector import read_fields
from engine.project import Item, Project
from engine.text import sentences, tr, trn
from engine.workflow.kinds.separation import PARTS, PartsRecord


def present(project: Project, item: Item) -> list[Table | Plot]:
    record = PARTS.read(item)
    parts = read_fields(project.path(item), ["part", "split_by", *MEASURES])
    landslides = parts[parts["part"] == "source"]
    scores = [_accuracy_table(record)] if record.default_accuracy else []
    return [*scores, measures_table(landslides), shares_plot(landslides)]


def _accuracy_table(record: PartsRecord) -> Table:
    rows = [
        (name, scores.overall, scores.median_overlap, scores.mean_overlap, tr("yes") if used else "")
        for name, scores, used in (
            (tr("Default"), record.default_accuracy, not record.uses_learned),
            (tr("Learned"), record.learned_accuracy, record.uses_learned),
        )
        if scores
    ]
    headings = [tr("Method"), tr("Overall accuracy"), tr("Median overlap"), tr("Mean overlap"), tr("Used")]
    caption = sentences(
        trn(
            "The {count:,} example was not used to learn its own split.",
            "None of the {count:,} examples was used to learn its own split.",
            record.examples,
        ),
        tr(
            "Overall accuracy is the share of the area classed correctly. Overlap is the area that is in "
            "both the found and the true source, divided by the area that is in either."
        ),
    )
    return Table(
        "accuracy",
        tr("Accuracy on examples kept aside"),
        pd.DataFrame(rows, columns=headings).round(2),
        caption,
    )
