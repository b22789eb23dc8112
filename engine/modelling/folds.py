"""Folds of points that were drawn already: coarser regions for tuning, and the published protocol's random splits."""

import numpy as np

from engine.modelling.samples import Samples

TEST_SHARE = 0.25


def inner_folds(samples: Samples, count: int = 3) -> np.ndarray:
    """The samples' own regions, joined with their neighbours into at most `count` folds for tuning."""
    _, region, sizes = np.unique(samples.fold, return_inverse=True, return_counts=True)
    middles = np.column_stack([np.bincount(region, a) / sizes for a in (samples.points.x, samples.points.y)])
    middles -= middles.mean(axis=0)
    along = middles @ np.linalg.svd(middles, full_matrices=False)[2][0]
    return (np.argsort(np.argsort(along)) * min(count, len(sizes)) // len(sizes))[region]


def random_folds(labels: np.ndarray, count: int, seed: int = 0) -> np.ndarray:
    """Folds that ignore place and landslide, each with its share of both classes."""
    random, folds = np.random.default_rng([seed, 2]), np.empty(len(labels), np.int64)
    classes = np.flatnonzero(labels), np.flatnonzero(~labels)
    for rows in classes:
        folds[random.permutation(rows)] = np.arange(len(rows)) % min(count, *map(len, classes))
    return folds


def point_split(labels: np.ndarray, seed: int = 0) -> np.ndarray:
    """The quarter of the points that the published protocol tests on."""
    return random_folds(labels, round(1 / TEST_SHARE), seed + 1) == 0
