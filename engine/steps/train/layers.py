"""A model's layers: its regions with their scores, and its points."""

from itertools import cycle

import geopandas as gpd
import numpy as np

from engine.figures.palette import BLUE, CLASS_COLOURS, VERMILION
from engine.io.vector import write_vectors
from engine.modelling.assessment import Assessment
from engine.modelling.samples import Samples
from engine.progress import Progress
from engine.project import Category, Draft, Layer, Style
from engine.steps.train.record import FoldScore
from engine.text.phrases import maps as words
from engine.training.data import TrainingData
from engine.workflow.kinds.models import FOLDS_FILE, POINTS_FILE

MOST_POINTS_SHOWN = 50_000


def write_layers(
    result: Draft,
    folds: tuple[FoldScore, ...],
    data: TrainingData,
    samples: Samples,
    assessment: Assessment,
    progress: Progress,
) -> None:
    crs = data.ground.grid.crs
    outlines = data.regions.outlines(data.surveyed.outline) if folds else [data.surveyed.outline]
    regions = gpd.GeoDataFrame(list(map(dict, folds)) or {"fold": [1]}, geometry=outlines, crs=crs)
    write_vectors(result.path(FOLDS_FILE), regions)
    shown = samples.thinned(MOST_POINTS_SHOWN)
    points = samples.points.take(shown)
    columns = {"class": np.where(points.label, "landslide", "stable")}
    if folds:
        columns |= {"fold": points.fold + 1, "held_out": assessment.held_out[shown]}
    places = gpd.points_from_xy(points.x, points.y)
    write_vectors(result.path(POINTS_FILE), gpd.GeoDataFrame(columns, geometry=places, crs=crs), progress)
    by_fold = tuple(
        Category(
            value=row.fold,
            label=words.REGION(number=row.fold, auroc=row.auroc),
            colour=colour,
        )
        for row, colour in zip(folds, cycle(CLASS_COLOURS))
    ) or (Category(value=1, label=words.COMPARED_GROUND, colour=BLUE),)
    by_class = (
        Category(value="landslide", label=words.LANDSLIDE_POINT, colour=VERMILION),
        Category(value="stable", label=words.STABLE_POINT, colour=BLUE),
    )
    result.layers = [
        Layer(
            file=FOLDS_FILE,
            style=Style(kind="shapes", field="fold", classes=by_fold, fill=0.35 if folds else 0.1),
        ),
        Layer(
            file=POINTS_FILE,
            title=words.SAMPLE_POINTS,
            style=Style(kind="shapes", field="class", classes=by_class),
        ),
    ]
