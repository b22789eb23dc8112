"""Factors that are the inventory in disguise. A model that used one would map only what has already failed."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from engine.modelling import checks
from engine.modelling.samples import Samples
from engine.modelling.study_area import places_beside
from engine.progress import Progress
from engine.text.phrases.training import DISGUISE
from engine.training.data import TrainingData
from engine.training.settings import GroundSettings
from engine.training.stack import FactorStack
from engine.workflow.kinds.scores import Disguises, Suspect


def without_disguises(
    data: TrainingData,
    tables: list[Samples],
    settings: GroundSettings,
    progress: Progress,
    known: Collection[str] = (),
) -> tuple[list[Samples], Disguises]:
    """Judged on the first of the `tables`, unless `known`. Factors that were named stay, and earn a warning."""
    factors, has_folds = tables[0].factors, len(np.unique(data.regions.of_landslide)) > 1
    suspects = checks.suspects(tables[0], progress) if has_folds else []
    found = [] if settings.factors else _disguises(data, tables[0], [s.column for s in suspects], progress)
    names = tuple(factor.name for factor in factors if factor.name in (*found, *known))
    in_use = [_suspect(tables[0], s) for s in suspects if factors[s.column].name not in names]
    findings = Disguises(suspect_factors=tuple(in_use), disguised_factors=names)
    if not names:
        return tables, findings
    for name in names:
        progress.notice(DISGUISE(name=name))
    kept = [column for column, factor in enumerate(factors) if factor.name not in names]
    return [table.only(kept) for table in tables], findings


def _suspect(samples: Samples, found: checks.Telltale) -> Suspect:
    factor = samples.factors[found.column]
    return Suspect(
        factor=factor.name,
        alone=found.alone,
        landslide_share=found.landslide_share,
        stable_share=found.stable_share,
        where="" if found.code is None else factor.text(found.code),
        over=found.span[0],
        up_to=found.span[1],
    )


def _disguises(data: TrainingData, samples: Samples, columns: list[int], progress: Progress) -> list[str]:
    if not columns:
        return []
    x, y = places_beside(data.landslides, data.ground, np.random.default_rng([data.seed, 7]))
    stack = FactorStack.named(data.project, [samples.factors[column] for column in columns])
    return [
        samples.factors[column].name
        for column, beside in zip(columns, stack.at(x, y, progress.quiet()), strict=True)
        if checks.traces_outlines(samples, column, beside, data.slid_share)
    ]
