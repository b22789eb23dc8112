"""Factors that are the inventory in disguise. A model that used one would map only what has already failed."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from engine.modelling import checks
from engine.modelling.samples import Samples
from engine.modelling.study_area import places_beside
from engine.progress import Progress
from engine.training.data import Data
from engine.training.settings import GroundSettings


def without_disguises(
    data: Data,
    tables: list[Samples],
    settings: GroundSettings,
    progress: Progress,
    known: Collection[str] = (),
) -> tuple[Data, list[Samples]]:
    """Judged on the first of the `tables`, unless `known`. Factors that were named stay, and earn a warning."""
    found = [] if settings.factors else _disguises(data, tables[0], progress)
    names = tuple(factor.name for factor in data.factors if factor.name in (*found, *known))
    if not names:
        return data, tables
    for name in names:
        progress.notice(
            f"The factor '{name}' is the inventory in disguise, and was left out: it marks the mapped landslides "
            "and stops at their edges, as a layer made after the event does. Use one from before the event or, "
            "to use this one anyway, name it among the factors."
        )
    kept = [column for column, factor in enumerate(data.factors) if factor.name not in names]
    tables = [table.only(kept) for table in tables]
    return replace(data, factors=tables[0].factors, stack=data.stack.only(kept), disguises=names), tables


def findings(data: Data, samples: Samples, progress: Progress) -> dict[str, Any]:
    """For a summary: the factors that were left out, and those in use that are in doubt."""
    suspects = [
        {"factor": samples.factors[s.column].name, **asdict(s)} for s in checks.suspects(samples, progress)
    ]
    return {"disguised_factors": list(data.disguises), "suspect_factors": suspects}


def _disguises(data: Data, samples: Samples, progress: Progress) -> list[str]:
    ground, columns = data.ground, [suspect.column for suspect in checks.suspects(samples, progress)]
    if not columns:
        return []
    x, y = places_beside(data.landslides, ground, np.random.default_rng([data.seed, 7]))
    slid_share = 1 - np.count_nonzero(ground.stable) / np.count_nonzero(ground.usable)
    return [
        data.factors[column].name
        for column, beside in zip(columns, data.stack.only(columns).at(x, y, progress.quiet()), strict=True)
        if checks.traces_outlines(samples, column, beside, slid_share)
    ]
