"""Choose the rule that covers the mapped runouts with the least ground, and test it on others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree

from engine.grid import Grid
from engine.progress import SILENT, Progress
from engine.rasterise import burn
from engine.reach.rule import GRADES, OVERSHOOT, WITHIN_RUN, Rule
from engine.reach.spreading import Hillsides

ANGLES = tuple(float(angle) for angle in range(45, 4, -1))
SPREADS = (20.0, 12.0, 8.0, 5.0, 4.0, 3.0, 2.0, 1.5, 1.0, 0.5, 0.0)
FEWEST_FLOWS, MOST_FLOWS = 10, 300
MOST_CELLS = 200_000
MOST_AREA = 10
"""Times the landslides' own area. A wider reach says nothing, so the search stops there."""
LEAST_SAVING = 0.1
"""A longest run that takes less than this share off the reach is not worth a second search."""


@dataclass(frozen=True)
class Flow:
    landslide_id: int
    source: np.ndarray
    runout: np.ndarray
    """Cell numbers, in rising order."""
    weight: float = 1.0
    """The number of landslides of its size that it stands for."""


@dataclass(frozen=True)
class ReachCalibration:
    rule: Rule
    """Fitted to all the flows."""
    halves: tuple[Rule, ...]
    """The rule that each half was tested with, fitted to the other."""
    held_out: pd.DataFrame
    """A row for each flow and grade: its `half`, and the measures of `measure`."""


def mapped_flows(
    parts: pd.DataFrame, grid: Grid, hillsides: Hillsides, progress: Progress = SILENT
) -> list[Flow]:
    """Landslides whose runout holds a cell, from the largest down; of very many, a sample."""
    sources, runouts = (
        parts[parts["part"] == part].set_index("landslide_id").geometry for part in ("source", "runout")
    )
    # Places settle ties, so that the order of the rows does not.
    cells = (runouts.area / grid.cell**2).iloc[
        np.lexsort((*runouts.bounds.to_numpy().T, -runouts.area.to_numpy()))
    ]
    weights = _sample(cells[cells >= 1])

    def cells_of(shape: shapely.Geometry) -> np.ndarray:
        block = grid.block_around(shape.bounds)
        if not grid.part(block).size:
            return np.empty(0, np.int64)
        rows, columns = np.nonzero(burn(np.array([shape]), grid.part(block)))
        return hillsides.number(rows + block[0].start, columns + block[1].start)

    flows = []
    for landslide in progress.each(weights.index):
        middle = grid.cells(*shapely.get_coordinates(sources[landslide].point_on_surface()).T)
        source = np.union1d(cells_of(sources[landslide]), hillsides.number(*middle))
        runout = np.setdiff1d(cells_of(runouts[landslide]), source)
        if len(source) and len(runout):
            flows.append(Flow(int(landslide), source, runout, weights[landslide]))
    return flows


def _sample(cells: pd.Series) -> pd.Series:
    """Weights of all the large runouts, which hold most of the area, and of evenly spaced small ones."""
    step, odds = 1.0, cells / cells
    while odds.sum() > MOST_FLOWS or (odds.sum() > 4 * FEWEST_FLOWS and odds @ cells > MOST_CELLS):
        step *= 1.2
        odds = (cells / step).clip(upper=1)
    return 1 / odds[np.diff(np.floor(odds.cumsum() + 0.5), prepend=0) > 0]


def measure(
    flows: Sequence[Flow], hillsides: Hillsides, rule: Rule, progress: Progress = SILENT
) -> pd.DataFrame:
    """Run each flow alone. Areas are in cells; lengths run straight from the crown to the farthest cell."""
    rows, quiet = [], progress.quiet()
    for flow in flows:
        reached = hillsides.reach(flow.source, rule, quiet)
        covered = (flow.runout.take(np.searchsorted(flow.runout, reached), mode="clip") == reached).sum()
        lengths = hillsides.farthest(flow.source, flow.runout), hillsides.farthest(flow.source, reached)
        rows.append((flow.landslide_id, len(flow.source), len(flow.runout), covered, len(reached), *lengths))
    columns = ["landslide_id", "source", "runout", "covered", "reached", "mapped_m", "reach_m"]
    return pd.DataFrame(rows, columns=columns).assign(weight=[flow.weight for flow in flows])


def fit_of(measures: pd.DataFrame) -> dict[str, float]:
    """The share of runout covered, the reach's area over the landslides', and median errors in length."""
    weight, source, runout, covered, reached, mapped, length = (
        measures[["weight", "source", "runout", "covered", "reached", "mapped_m", "reach_m"]].to_numpy().T
    )
    error = length - mapped

    def median(values: np.ndarray) -> float:
        return float(np.quantile(values, 0.5, weights=weight, method="inverted_cdf"))

    return {
        "coverage": float(weight @ covered / (weight @ runout)),
        "area_ratio": float(weight @ reached / (weight @ (source + runout))),
        "length_error_m": median(np.abs(error)),
        "length_error": median(np.abs(error) / mapped),
        "length_bias": median(error / mapped),
        "too_short": float(np.average(error < -0.1 * mapped, weights=weight)),
    }


def longest_run(flows: Sequence[Flow], hillsides: Hillsides) -> float:
    """The distance from their sources within which nearly all the runouts lie. It counts area, so large ones lead."""
    away = [KDTree(hillsides.places(one.source)).query(hillsides.places(one.runout))[0] for one in flows]
    weights = np.repeat([flow.weight for flow in flows], [len(flow.runout) for flow in flows])
    metres = np.quantile(np.concatenate(away), WITHIN_RUN, weights=weights, method="inverted_cdf")
    # A way from cell to cell is longer than the straight line.
    return float(math.ceil(metres + hillsides.cell))


def calibrate(
    flows: Sequence[Flow],
    hillsides: Hillsides,
    coverage: float,
    angle: float | None = None,
    spread: float | None = None,
    length: float | None = None,
    progress: Progress = SILENT,
) -> ReachCalibration:
    """Fit whichever of the rule's numbers are not given. The flows fall into two halves by turns."""
    angles, spreads = ANGLES if angle is None else (angle,), SPREADS if spread is None else (spread,)

    trials: dict[Rule, pd.DataFrame] = {}

    def tried(rule: Rule) -> pd.DataFrame:
        if rule not in trials:
            progress.update(len(trials) / (len(trials) + 40))
            trials[rule] = measure(flows, hillsides, rule, progress)
        return trials[rule]

    def search(rows: slice, length: float | None) -> tuple[Rule, dict[str, float]]:
        # A narrower spread never covers more, so each goes on from the angle where the last one stopped.
        fits, steepest, least_area = {}, 0, float(MOST_AREA)
        for width in spreads:
            for index in range(steepest, len(angles)):
                rule, steepest = Rule(angles[index], width, length), index
                fit = fits[rule] = fit_of(tried(rule).iloc[rows])
                if fit["coverage"] >= coverage:
                    least_area = min(least_area, fit["area_ratio"])
                if fit["area_ratio"] >= least_area:
                    break
        most = max(fit["coverage"] for fit in fits.values())
        goal = coverage if most >= coverage else 0.95 * most
        good = (pair for pair in fits.items() if pair[1]["coverage"] >= goal)
        return min(good, key=lambda pair: pair[1]["area_ratio"])

    def best(rows: slice) -> Rule:
        rule, fit = search(rows, length)
        if angle is not None or length is not None or fit["length_bias"] <= OVERSHOOT:
            return rule
        run = longest_run(flows[rows], hillsides)
        if (
            fit_of(tried(rule._replace(length=run)).iloc[rows])["area_ratio"]
            > (1 - LEAST_SAVING) * fit["area_ratio"]
        ):
            return rule
        limited, new = search(rows, run)
        is_better = (
            new["coverage"] >= min(coverage, fit["coverage"]) and new["area_ratio"] < fit["area_ratio"]
        )
        return limited if is_better else rule

    rule, halves = best(slice(None)), (best(slice(1, None, 2)), best(slice(0, None, 2)))
    tests = [
        tried(halves[half].at_grade(grade)).iloc[half::2].assign(half=half + 1, grade=grade)
        for grade in GRADES
        for half in (0, 1)
    ]
    return ReachCalibration(rule, halves, pd.concat(tests, ignore_index=True))
