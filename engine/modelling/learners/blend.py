"""The default: the ready-made terrain model, corrected by as much as the local landslides bear out.

Smooth curves start from the ready-made ones, under a prior that few landslides hardly move and many overrule.
A smooth forest adds what depends on several factors at once. All is added in log-odds.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from engine.forest import Bins, Forest
from engine.forest.layout import CODES
from engine.modelling.credibility import local_weight
from engine.modelling.learners import Method, forests
from engine.modelling.learners.additive import likeliest_weights, rank_shapes, summed
from engine.modelling.learners.encoding import MOST_CLASSES, logistic, sine_and_cosine
from engine.modelling.ready_made import TerrainCurves, ready_made
from engine.modelling.samples import Factor, Samples
from engine.progress import Progress

CURVE_PRIOR, DIRECTION_PRIOR, CLASS_PRIOR = (0.2, 0.1, 0.05), 0.1, 0.5
"""Standard deviations, in log-odds, of what a region adds to the ready-made model."""
SCALE_PRIOR, LEVEL_PRIOR = 0.3, 10.0
MOST_EVIDENCE = 1000
"""Neighbouring landslides repeat each other, so that no inventory counts for more than so many."""
MOST_ADDED_EVIDENCE = 100
"""The same for added factors: a district has thousands of hillsides, but few rock units or faults."""
MOST_POINTS, LEVEL_POINTS = 16_000, 1000
FOREST_SHARE, HALF_SHARE_AT = 0.35, 5
"""Of the log-odds; and the landslides at which the forest has half of that."""
VOTE_MARGIN = 0.03
"""Keeps the log-odds of a unanimous forest finite."""
GENTLE, DEGREES_AN_ODD = 12.0, 4.0
"""Ranks alone lift no ground under this slope above 0.5, and the limit falls by one in log-odds every so often."""


@dataclass(frozen=True, eq=False)
class Blend:
    bins: Bins
    tables: np.ndarray
    """What each code of each factor adds to the log-odds."""
    slope_row: int
    """Negative where slope is not among the factors."""
    slope_curve: np.ndarray
    """Degrees, and what they add. Bins would lose a lone cliff among gentle hills."""
    forest: Forest | None = None
    forest_share: float = 0.0
    level: float = 0.0
    gentle: float = GENTLE
    caution: float = 1.0
    """How far the limit on gentle ground holds."""

    def predict(self, values: np.ndarray, /, *, progress: Progress) -> np.ndarray:
        odds = self.odds(values, progress)
        if self.caution and self.slope_row >= 0:
            limit = (values[self.slope_row] - np.float32(self.gentle)) / np.float32(DEGREES_AN_ODD)
            odds -= np.float32(self.caution) * np.maximum(odds - limit, 0)
        return logistic(odds)

    def odds(self, values: np.ndarray, progress: Progress) -> np.ndarray:
        codes = self.bins.apply(values, 1, progress.quiet())
        odds = self.curves(values, codes)
        if self.forest is not None:
            votes = self.forest.votes(codes, 1, progress.quiet())
            odds += self.forest_share * (np.log((votes + VOTE_MARGIN) / (1 + VOTE_MARGIN - votes)) - odds)
        return odds + np.float32(self.level)

    def curves(self, values: np.ndarray, codes: np.ndarray) -> np.ndarray:
        odds = summed(self.tables, codes)
        if self.slope_row >= 0:
            odds += np.interp(values[self.slope_row], *self.slope_curve)
        return odds

    def to_arrays(self) -> dict[str, np.ndarray]:
        """All but the forest."""
        numbers = self.slope_row, self.forest_share, self.level, self.gentle, self.caution
        return {
            "edges": self.bins.edges,
            "categorical": self.bins.categorical,
            "tables": self.tables,
            "slope_curve": self.slope_curve,
            "numbers": np.array(numbers, float),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], forest: Forest | None) -> Blend:
        """Raises `KeyError`, `TypeError` or `ValueError` unless the arrays make a sound model."""
        bins = Bins(arrays["edges"].astype(np.float32), arrays["categorical"].astype(bool))
        tables, curve, numbers = arrays["tables"].astype(np.float32), arrays["slope_curve"], arrays["numbers"]
        row, share, level, gentle, caution = map(float, numbers)
        if not (
            bins.edges.shape == tables.shape == (bins.categorical.size, CODES)
            and bins.categorical.ndim == 1
            and np.isposinf(bins.edges[:, -1]).all()
            and (forest is None or forest.bins.same_as(bins))
            and (forest is not None) == bool(share)
            and curve.ndim == len(curve) == 2
            and all(array.size and np.isfinite(array).all() for array in (tables, curve, numbers))
            and row < len(bins)
        ):
            raise ValueError("These arrays are not those of a blend.")
        return cls(bins, tables, int(row), curve, forest, share, level, gentle, caution)


def fit(
    samples: Samples, method: Method, seed: int, progress: Progress, curves: TerrainCurves | None = None
) -> Blend:
    """Other `curves` than the shipped ones serve to score a region that had no part in them."""
    count, curves = samples.landslides, curves or ready_made().curves
    forest = forests.fit(samples, method, seed, progress).forest if count else None
    bins = forest.bins if forest is not None else Bins.learn(samples.values, samples.categorical)
    used = samples.take(samples.thinned(MOST_POINTS))
    codes = bins.apply(used.values, 1)
    ground = codes[:, ~used.label]
    terrain = [factor.terrain for factor in used.factors]
    tables = [
        rank_shapes(row)[:, :2] @ curves.ranks[name] if name in curves.ranks else np.zeros(CODES)
        for name, row in zip(terrain, ground, strict=True)
    ]
    start = Blend(
        bins,
        np.array(tables, np.float32),
        terrain.index("slope") if "slope" in terrain else -1,
        np.array([curves.degrees, curves.slope_odds]),
    )
    if not count:
        return start
    share, caution = FOREST_SHARE * count / (count + HALF_SHARE_AT), 1 - local_weight(count)
    blend = replace(_corrected(start, used, codes), forest=forest, forest_share=share, caution=caution)
    if not caution:
        return blend
    # A few landslides tell which slopes fail, but not that this country is as prone as any other.
    stable = used.values[:, ~used.label][:, :: 1 + ground.shape[1] // LEVEL_POINTS]
    lift = float(np.mean(start.odds(stable, progress) - blend.odds(stable, progress)))
    slope = used.terrain("slope")
    gentle = GENTLE if slope is None else min(GENTLE, float(np.median(slope[used.label])))
    return replace(blend, level=caution * lift, gentle=gentle)


def _corrected(start: Blend, samples: Samples, codes: np.ndarray) -> Blend:
    stable, ready = ~samples.label, start.curves(samples.values, codes)
    usual = ready[stable].mean()
    worth, added = (1 / (1 + samples.landslides / most) for most in (MOST_EVIDENCE, MOST_ADDED_EVIDENCE))
    shapes = [
        _shapes(factor, edges, row[stable]) * (1 if factor.terrain else (added / worth) ** 0.5)
        for factor, edges, row in zip(samples.factors, start.bins.edges, codes, strict=True)
    ]
    terms = np.column_stack(
        [
            np.full(len(samples), LEVEL_PRIOR, np.float32),
            np.float32(SCALE_PRIOR) * (ready - usual),
            *(shape.take(row, axis=0) for shape, row in zip(shapes, codes, strict=True)),
        ]
    )
    weights = worth * samples.weights
    found = likeliest_weights(terms, samples.label, weights, ready - usual, np.eye(terms.shape[1]))
    scale = 1 + SCALE_PRIOR * found[1]
    own = np.split(found[2:], np.cumsum([shape.shape[1] for shape in shapes])[:-1])
    tables = scale * start.tables + [shape @ part for shape, part in zip(shapes, own, strict=True)]
    tables += (LEVEL_PRIOR * found[0] - scale * usual) / len(tables)
    return replace(start, tables=tables.astype(np.float32), slope_curve=start.slope_curve * [[1], [scale]])


def _shapes(factor: Factor, edges: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """A column for each way in which the factor's curve may depart, as far as the prior expects it to."""
    if factor.kind == "measure":
        return rank_shapes(ground) * np.array(CURVE_PRIOR, np.float32)
    counts = np.bincount(ground, minlength=CODES)
    if factor.kind == "direction":
        shapes = DIRECTION_PRIOR * sine_and_cosine(np.append(np.nan, np.minimum(edges[:-1], 360))).T
    else:
        classes = np.argsort(-counts[1 : 1 + np.isfinite(edges).sum()], kind="stable")[:MOST_CLASSES]
        shapes = CLASS_PRIOR * np.eye(CODES)[:, 1 + classes]
    return (shapes - counts @ shapes / len(ground)).astype(np.float32)
