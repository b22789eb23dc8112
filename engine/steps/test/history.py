"""What dates add to a test: its score in each year, and how often the earlier landslides moved again."""

from __future__ import annotations

import numpy as np
import pandas as pd
import shapely

from engine.grid import Grid
from engine.modelling.recurrence import recurrence, share_interval
from engine.modelling.testing import Outcome, Probes
from engine.progress import Progress
from engine.rasterise import covered, marked
from engine.steps.test.settings import FEWEST_IN_A_YEAR
from engine.steps.test.trials import Trial
from engine.training.surveyed import SurveyedSlopes
from engine.workflow.kinds.models import Reactivation, YearScore


def by_year(
    years: pd.Series,
    probes: Probes,
    values: np.ndarray,
    slopes: np.ndarray,
    outcome: Outcome,
    progress: Progress,
) -> tuple[YearScore, ...]:
    """Each year's landslides against the same stable ground. `years` has an entry, or NaN, for each landslide."""
    found = []
    for year in progress.each(sorted(years.dropna().unique())):
        own = (years == year).to_numpy()
        row = YearScore(
            year=int(year), landslides=int(own.sum()), in_top_fifth=int(outcome.in_top[own].sum())
        )
        if row.landslides >= FEWEST_IN_A_YEAR:
            kept, part = probes.of_landslides(own)
            judged = part.judge(values[kept])
            row = row.model_copy(
                update={
                    "auroc": judged.auroc,
                    "auroc_low": judged.interval[0],
                    "auroc_high": judged.interval[1],
                    "auroc_slope": part.judge(slopes[kept]).auroc,
                }
            )
        found.append(row)
    return tuple(found)


def reactivation(
    trial: Trial, surveyed: SurveyedSlopes, grid: Grid, progress: Progress
) -> Reactivation | None:
    """Only dates tell a second movement from a second mapping, and only where the later survey looked."""
    if not trial.split:
        return None
    shapely.prepare(surveyed.outline)
    old, later = trial.earlier[shapely.intersects(surveyed.outline, trial.earlier)], surveyed.landslides
    if not len(old):
        return None
    found = recurrence(old, later.outlines, grid.cell, progress)
    low, high = share_interval(found.moved, len(old))
    on_old = covered(old, grid, all_touched=True, progress=progress) & surveyed.cells
    return Reactivation(
        earlier=len(old),
        moved_again=found.moved,
        same_outline=found.same_outline,
        share_low=low,
        share_high=high,
        years=trial.split.years_after,
        later_share=float(marked(on_old, grid, later.x, later.y).mean()),
        ground_share=np.count_nonzero(on_old) / np.count_nonzero(surveyed.cells),
    )
