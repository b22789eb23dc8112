"""The rule that debris follows: one for all landslides, or one for each kind of movement."""

from typing import NamedTuple

import geopandas as gpd
import numpy as np
import pandas as pd

from engine.inventory import ID
from engine.inventory.movements import MOVEMENTS, Movement
from engine.progress import Progress
from engine.reach.calibration import FEWEST_FLOWS, calibrate, fit_of, mapped_flows
from engine.reach.rule import DEFAULT_RULE, LOW, Rule
from engine.reach.spreading import Hillsides
from engine.steps.reach.settings import ReachSettings
from engine.workflow.kinds.runout import HalfFit, KindReach, ReachFit
from engine.workflow.step import Run


class RuleGroup(NamedTuple):
    """Landslides that share a rule."""

    movement: Movement | None
    members: np.ndarray
    """Marks them among all the landslides."""
    rule: Rule
    flows: int
    halves: tuple[Rule, ...] = ()
    tests: pd.DataFrame | None = None
    """Their rows of `ReachCalibration.held_out`."""

    def half_fits(self) -> list[HalfFit]:
        if self.tests is None:
            return []
        low = self.tests[self.tests["grade"] == LOW]
        return [
            HalfFit(**rule._asdict(), half=half, movement=self.movement, flows=len(rows), **fit_of(rows))
            for half, rule in enumerate(self.halves, 1)
            if len(rows := low[low["half"] == half])
        ]

    def record(self) -> KindReach:
        low = None if self.tests is None else self.tests[self.tests["grade"] == LOW]
        fit = None if low is None else ReachFit(**fit_of(low))
        return KindReach(movement=self.movement, **self.rule._asdict(), flows=self.flows, held_out=fit)


def find_rules(
    run: Run[ReachSettings],
    parts: gpd.GeoDataFrame | None,
    ids: np.ndarray,
    kinds: np.ndarray,
    hillsides: Hillsides,
    progress: Progress,
) -> list[RuleGroup]:
    """A kind with runouts enough has its own rule. The rest take the one that all landslides together give."""
    stated = run.settings.model_dump(include=set(Rule._fields), exclude_none=True)
    rest = np.ones(len(ids), bool)
    if parts is None:
        return [RuleGroup(None, rest, DEFAULT_RULE._replace(**stated), 0)]

    def fitted(
        kind: Movement | None, teachers: np.ndarray, members: np.ndarray, share: Progress
    ) -> RuleGroup:
        flows = mapped_flows(parts[parts[ID].isin(ids[teachers])], run.grid, hillsides, share.part(0, 0.1))
        if len(flows) < FEWEST_FLOWS:
            return RuleGroup(kind, members, DEFAULT_RULE._replace(**stated), len(flows))
        found = calibrate(
            flows, hillsides, run.settings.coverage / 100, **stated, progress=share.part(0.1, 1)
        )
        tests = found.held_out[found.held_out[ID].isin(ids[members])]
        return RuleGroup(
            kind, members, found.rule, tests[ID].nunique(), found.halves, tests if len(tests) else None
        )

    groups = []
    present = [kind for kind in MOVEMENTS if 0 < np.count_nonzero(kinds == kind) < len(ids)]
    steps = len(present) + 1
    for number, kind in enumerate(present):
        group = fitted(
            kind, kinds == kind, kinds == kind, progress.part(number / steps, (number + 1) / steps)
        )
        if group.halves:
            groups.append(group)
            rest = rest & ~group.members
    if rest.any() or not groups:
        groups.append(fitted(None, np.ones(len(ids), bool), rest, progress.part(1 - 1 / steps, 1)))
    return groups
