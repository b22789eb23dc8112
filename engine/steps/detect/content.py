"""The tables and plots of a detection."""

from functools import partial

import pandas as pd

from engine.detection.masks import Mask
from engine.figures import detection as figures
from engine.figures.content import Plot, Table
from engine.project import Item, Project
from engine.steps.detect.record import DetectionRecord
from engine.text import msg, sentences, tr, trn

MASKS = {
    Mask.CLOUD: msg("Cloud"),
    Mask.WATER: msg("Water and shadow"),
    Mask.SIZE: msg("Size"),
    Mask.SLOPE: msg("Slope"),
}


def present(project: Project, item: Item) -> list[Table | Plot]:
    record = item.read(DetectionRecord)
    content: list[Table | Plot] = []
    if record.by_landslide:
        scores = [
            (label, *(round(value, 3) for value in (score.precision, score.recall, score.f1)))
            for label, score in ((tr("By area"), record.by_area), (tr("By landslide"), record.by_landslide))
            if score
        ]
        content.append(
            Table(
                "agreement",
                tr("Agreement with the reference"),
                pd.DataFrame(scores, columns=[tr("Counted"), tr("Precision"), tr("Recall"), "F1"]),
                sentences(
                    trn(
                        "Against the {count:,} reference landslide within the images.",
                        "Against the {count:,} reference landslides within the images.",
                        record.reference_count,
                    ),
                    tr(
                        "Precision is the share of what was detected that is in the reference; recall is the share of "
                        "the reference that was detected. A landslide counts when the other inventory covers a "
                        "quarter of it."
                    ),
                ),
            )
        )
    if record.masked:
        rows = [
            (str(MASKS[key]), one.count, round(100 * one.area_km2, 1)) for key, one in record.masked.items()
        ]
        content.append(
            Table(
                "masks",
                tr("Removed by the masks"),
                pd.DataFrame(rows, columns=[tr("Mask"), tr("Outlines"), tr("Area (ha)")]),
                tr("Thick cloud, open water and specks are never outlined, and are not counted here."),
            )
        )
    if not record.clues:
        content.append(
            Plot(
                "vegetation-loss",
                tr("Loss of vegetation"),
                partial(figures.draw_losses, record.loss_counts, record.threshold, record.cell),
                tr(
                    "Unchanged ground gathers around 0. The threshold should lie past that peak and before the scars."
                ),
            )
        )
    if record.found_by_size:
        content.append(
            Plot(
                "found-by-size",
                tr("Reference landslides found, by size"),
                partial(figures.draw_found_by_size, record.found_by_size),
                tr("Landslides only a few cells wide are the first to be missed."),
            )
        )
    return content
