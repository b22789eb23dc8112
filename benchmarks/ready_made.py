"""Fit the ready-made terrain model, and score the default on regions that had no part in it.

`python -m benchmarks.ready_made` prints the scores; with `write`, it also replaces resources/models/terrain.json.
"""

import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from benchmarks.measure import print_table
from benchmarks.real_sets import CREDITS, SETS, real_project, region_of, training_data
from engine.forest import Bins
from engine.modelling.learners import blend
from engine.modelling.learners.additive import likeliest_weights, rank_shapes
from engine.modelling.metrics import auroc, paired_noise
from engine.modelling.ready_made import FILE, ReadyMade, TerrainCurves, TrialElsewhere
from engine.modelling.samples import Samples
from engine.modelling.validation import cross_validate
from engine.modelling.zones import expected_shares
from engine.progress import SILENT
from engine.training.inputs import TERRAIN_FACTORS
from engine.training.settings import TrainSettings

DEFAULT, FOREST = TrainSettings(), TrainSettings(learner="forest")
NOT_CARRIED = ("elevation", "aspect", "northness", "eastness")
"""Their meaning changes from one region to the next."""
RANKED = tuple(name for name in TERRAIN_FACTORS["context"] if name not in (*NOT_CARRIED, "slope"))
DEGREES = np.array([0, 5, 10, 15, 20, 25, 30, 35, 40, 50.0])
RANK_PRIOR, SLOPE_STIFFNESS, REGION_WEIGHT, HALF_WEIGHT_AT = 0.25, 20, 100, 30
MOST_POINTS = 12_000
COUNTS, DRAWS = (0, 3, 10, 30), 12
HIGH_SHARE = expected_shares(5)[2]

Scored = tuple[Samples, np.ndarray]


def set_weights(sets: Mapping[str, Samples]) -> list[float]:
    """Each region weighs the same, unless it has very few landslides."""
    regions = list(map(region_of, sets))
    return [
        samples.landslides / (samples.landslides + HALF_WEIGHT_AT) / regions.count(region)
        for region, samples in zip(regions, sets.values(), strict=True)
    ]


def terms_of(samples: Samples) -> np.ndarray:
    values = np.stack([samples.terrain(name) for name in RANKED])
    ranks = [rank_shapes(row[~samples.label])[row, :2] for row in Bins.learn(values).apply(values)]
    rises = ((samples.terrain("slope")[:, None] - DEGREES[:-1]) / np.diff(DEGREES)).clip(0, 1)
    return np.hstack([rises, *ranks])


def fit_curves(sets: Mapping[str, Samples]) -> TerrainCurves:
    """Each set has a level of its own, so that only contrasts within a region count. Their mean is kept."""
    sets = {name: samples.take(samples.thinned(MOST_POINTS)) for name, samples in sets.items()}
    every, shares, rises = list(sets.values()), set_weights(sets), len(DEGREES) - 1
    own_level = np.repeat(np.eye(len(every)), list(map(len, every)), axis=0)
    terms = np.hstack([np.vstack(list(map(terms_of, every))), own_level], dtype=np.float32)
    precision = np.diag([1.0] * rises + [RANK_PRIOR**-2] * 2 * len(RANKED) + [0.01] * len(every))
    bends = np.diff(np.eye(rises), axis=0)
    precision[:rises, :rises] += SLOPE_STIFFNESS * bends.T @ bends
    weights = [
        REGION_WEIGHT * share * s.weights / s.landslides for share, s in zip(shares, every, strict=True)
    ]
    labels = np.concatenate([samples.label for samples in every])
    found = likeliest_weights(terms, labels, np.concatenate(weights), np.zeros(len(labels)), precision)
    slope, ranks, levels = np.split(found, [rises, -len(every)])
    odds = np.average(levels, weights=shares) + np.append(0, np.cumsum(slope))
    return TerrainCurves(
        degrees=DEGREES.tolist(),
        slope_odds=odds.round(4).tolist(),
        ranks=dict(zip(RANKED, ranks.round(4).reshape(-1, 2).tolist(), strict=True)),
    )


def predicted(known: Samples, unseen: Samples, curves: TerrainCurves) -> np.ndarray:
    return blend.fit(known, DEFAULT.plan.method, 0, SILENT, curves).predict(unseen.values, progress=SILENT)


def from_few(samples: Samples, count: int, curves: TerrainCurves) -> Iterator[Scored]:
    """Up to `count` landslides come from half of the regions, and the other half is scored."""
    if not count:
        yield samples, predicted(samples.take(~samples.label), samples, curves)
        return
    folds, owner = np.unique(samples.fold), samples.points.landslide
    for random in np.random.default_rng(count).spawn(DRAWS):
        half = np.isin(samples.fold, random.permutation(folds)[: len(folds) // 2])
        given = random.permutation(np.unique(owner[half & samples.label]))[:count]
        unseen = samples.take(~half)
        yield unseen, predicted(samples.take(half & (~samples.label | np.isin(owner, given))), unseen, curves)


def from_all(samples: Samples, curves: TerrainCurves) -> np.ndarray:
    scores = np.empty(len(samples))
    for fold in np.unique(samples.fold):
        own = samples.fold == fold
        scores[own] = predicted(samples.take(~own), samples.take(own), curves)
    return scores


def score(samples: Samples, values: np.ndarray) -> float:
    return auroc(samples.label, values, samples.weights)


def trial(count: int, sets: Mapping[str, Samples], without: Mapping[str, TerrainCurves]) -> TrialElsewhere:
    found = [list(from_few(samples, count, without[name])) for name, samples in sets.items()]
    values, weights = [], []
    for share, draws in zip(set_weights(sets), found, strict=True):
        values += [scores[unseen.label] for unseen, scores in draws]
        weights += [share * unseen.weights[unseen.label] / unseen.landslides for unseen, _ in draws]
    levels = np.quantile(
        np.concatenate(values), np.linspace(1, 0, 101), weights=np.concatenate(weights), method="inverted_cdf"
    )
    return TrialElsewhere(
        landslides=count,
        aurocs=[round(np.mean([score(*draw) for draw in draws]), 3) for draws in found],
        slope_aurocs=[round(np.mean([score(s, s.terrain("slope")) for s, _ in draws]), 3) for draws in found],
        levels=levels.astype(float).round(3).tolist(),
    )


def real_samples() -> dict[str, Samples]:
    found = {}
    with tempfile.TemporaryDirectory() as scratch:
        for index, name in enumerate(SETS):
            with real_project(name, Path(scratch) / str(index)) as project:
                data = training_data(project, DEFAULT, 0)
                (found[name],) = data.tables([data.draw(DEFAULT.sampling, stable=DEFAULT.stable_points)])
    return found


def main(write: bool = False) -> None:
    sets = real_samples()
    without = {
        name: fit_curves({n: samples for n, samples in sets.items() if region_of(n) != region_of(name)})
        for name in sets
    }
    trials, rows = [trial(count, sets, without) for count in COUNTS], {}
    for found in trials:
        rows[f"{found.landslides} landslides"] = found.aurocs
        rows[f"{found.landslides}: slope alone"] = found.slope_aurocs
    held_out = [(samples, from_all(samples, without[name])) for name, samples in sets.items()]
    rows["All"] = [score(*pair) for pair in held_out]
    rows["All: the forest"] = [score(s, cross_validate(FOREST.plan, s)) for s in sets.values()]
    rows["All: noise against slope"] = [
        paired_noise(s.label, values, s.terrain("slope"), s.fold, s.weights) for s, values in held_out
    ]
    high = np.interp(HIGH_SHARE, np.linspace(0, 1, 101), trials[0].levels)
    bare = [next(from_few(samples, 0, without[name])) for name, samples in sets.items()]
    rows["0: stable ground in the high zones"] = [np.mean(values[~s.label] >= high) for s, values in bare]
    rows["0: landslides in the high zones"] = [
        np.average(v >= high, weights=s.weights * s.label) for s, v in bare
    ]
    table = [[name, *(f"{value:.3f}" for value in (*row, np.mean(row)))] for name, row in rows.items()]
    print_table(["AUROC", *sets, "Mean"], table)
    if write:
        model = ReadyMade(curves=fit_curves(sets), trials=trials, credits=CREDITS)
        FILE.write_text(model.model_dump_json(indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main("write" in sys.argv[1:])
