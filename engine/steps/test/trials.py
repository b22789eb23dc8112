"""What a test scores, and on which landslides: a map on another inventory, or a model of the earlier on the later."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from engine.inventory import ID
from engine.io.vector import read_fields
from engine.maps.ground import read_landslides, values_at, without_repeats
from engine.modelling.study_area import ID_BLOCK, Shapes
from engine.modelling.validation import EVERYTHING, fit_without
from engine.progress import Progress
from engine.project import Project
from engine.steps.test.dating import Split, split_by_date, years_of
from engine.steps.test.settings import TestSettings, model_behind, training_settings
from engine.text import tr
from engine.training.cutting import cut_of_model, targets_of
from engine.training.data import gather
from engine.training.disguise import without_disguises
from engine.training.inputs import Inputs
from engine.training.scoring_ground import seen_by
from engine.training.stack import FactorStack
from engine.workflow.field_roles import field_roles
from engine.workflow.kinds import INVENTORY, MAP, MODEL
from engine.workflow.kinds.models import Cut
from engine.workflow.kinds.scores import Disguises
from engine.workflow.step import Run


@dataclass(frozen=True, eq=False)
class Trial:
    inventories: tuple[str, ...]
    shapes: Shapes
    """The landslides to test on, before those that the model saw are taken out."""
    cut: Cut | None
    seen: np.ndarray
    least_slope: int
    values_at: Callable[[np.ndarray, np.ndarray, Progress], np.ndarray]
    doubts: Disguises
    years: pd.Series
    """By id, as far as they are known."""
    split: Split | None = None
    trained_on: int | None = None
    earlier: np.ndarray = field(default_factory=lambda: np.empty(0, object))
    """The outlines that are dated before the split."""


def by_inventory(run: Run[TestSettings], progress: Progress) -> Trial:
    project, inventory, record = run.project, run.item("inventory"), MAP.read(run.item("map"))
    model, path = project[record.model] if record.model else None, run.path("map")
    ids, outlines, _ = read_landslides(project, [inventory], None, progress)
    cut = cut_of_model(model) if INVENTORY.read(inventory).polygons else None
    targets = targets_of(project, outlines, cut, progress.part(0, 1, tr("Finding the sources")))
    fields = read_fields(project.path(inventory))
    return Trial(
        (inventory.name,),
        (ids, outlines, targets),
        cut,
        seen_by(project, model, progress),
        record.least_slope,
        lambda *at: values_at(path, *at),
        Disguises(suspect_factors=MODEL.read(model).suspect_factors if model else ()),
        years_of(fields, field_roles(project, [inventory], fields)),
    )


def by_date(run: Run[TestSettings], progress: Progress) -> Trial:
    """Nothing of the later landslides reaches the model: not its samples, its stable ground or its tuning."""
    project, model = run.project, run.optional("model")
    settings = training_settings(model_behind(project, run.settings), run.settings.inventory)
    inputs = Inputs.of(project, run.recipe.inputs, settings, settings.terrain_set)
    fields = _fields(project, inputs)
    split = split_by_date(fields, field_roles(project, inputs.inventories, fields), run.settings, progress)
    ids, outlines, targets = read_landslides(project, inputs.inventories, inputs.parts, progress)
    earlier, later = (
        (ids[own], outlines[own], targets[own])
        for own in (np.isin(ids, split.earlier), np.isin(ids, split.later))
    )
    data = gather(project, inputs, settings, run.seed, progress.part(0, 0.2, tr("Sampling points")), earlier)
    points = data.draw(settings.sampling, stable=settings.stable_points, progress=progress.quiet())
    reading = progress.part(0.2, 0.6, tr("Reading the factors"))
    # The earlier landslides may be too few to show up a disguise that all of them did.
    known = MODEL.read(model).disguised_factors if model else ()
    (samples,), doubts = without_disguises(data, data.tables([points], reading), settings, reading, known)
    training = progress.part(0.6, 1, tr("Training on the earlier landslides"))
    _, fitted = fit_without(EVERYTHING, settings.plan, samples, run.seed, training)
    return Trial(
        data.inventories,
        without_repeats(later, progress),
        data.cut,
        outlines[~np.isin(ids, split.later)],
        data.surveyed.least_slope,
        lambda x, y, share: fitted.predict(
            FactorStack.named(project, samples.factors).at(x, y, share), share
        ),
        doubts,
        split.years,
        split,
        samples.landslides,
        without_repeats(earlier, progress)[1],
    )


def _fields(project: Project, inputs: Inputs) -> pd.DataFrame:
    """Of all the inventories, under the ids that `read_landslides` gives."""
    spellings: dict[str, str] = {}
    tables = []
    for number, item in enumerate(inputs.inventories):
        table = read_fields(project.path(item)).rename(
            columns=lambda name: spellings.setdefault(name.casefold(), name)
        )
        tables.append(table.assign(**{ID: table[ID].astype(np.int64) + number * ID_BLOCK}))
    return pd.concat(tables, ignore_index=True)
