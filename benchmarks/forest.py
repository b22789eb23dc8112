"""The forest beside scikit-learn, oneDAL (scikit-learn-intelex), ranger and randomForest.

    python -m benchmarks.forest [speed] [threads] [scores]

A peer that is not installed is left out. Every program sees the same numbers, classes as their codes.
"""

import importlib
import importlib.util
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from benchmarks.measure import DATA, best_seconds, print_table
from benchmarks.real_sets import real_project
from engine.forest import RandomForest, warm_up
from engine.io.raster import read_raster
from engine.io.vector import read_vectors
from engine.rasterise import burn
from engine.training.inputs import STUDY_FACTORS
from engine.workflow.runner import run_step

TREES, MTRY = 500, 3
PEER_TREES = {1_000: 500, 14_000: 100, 100_000: 20}
"""Peers grow fewer trees on many points, and their times are scaled up."""
PEER_ROWS = 16
"""Peers predict one row of the map in this many."""


@cache
def ground(name: str) -> tuple[np.ndarray, np.ndarray]:
    """A real set's (factors, rows, columns) stack of the study's factors, and its landslide cells."""
    with tempfile.TemporaryDirectory() as scratch, real_project(name, Path(scratch) / "project") as project:
        run_step(project, "terrain")
        factors = project.of_kind("factor", "category")
        items = [item for item in factors if item.output in STUDY_FACTORS or not item.recipe]
        shapes = read_vectors(project.path(project["inventory"])).geometry.to_numpy()
        stack = np.stack([read_raster(project.path(item)) for item in items])
        slid = burn(shapes, project.grid, all_touched=True)
    # Not every peer takes missing values, such as the aspect of a flat.
    return np.nan_to_num(stack, nan=-1), slid


def sample(name: str, points: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Factors, labels and places of random cells: half of them landslides, if there are so many."""
    stack, slid = ground(name)
    random, slides = np.random.default_rng(0), min(points // 2, int(slid.sum()))
    stable = np.flatnonzero(~slid & (stack > -1).any(axis=0))
    cells = np.r_[
        random.permutation(np.flatnonzero(slid))[:slides], random.permutation(stable)[: points - slides]
    ]
    rows, columns = np.unravel_index(cells, slid.shape)
    return np.ascontiguousarray(stack[:, rows, columns].T), slid[rows, columns], np.c_[rows, columns]


def as_table(stack: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(stack.reshape(len(stack), -1).T)


def python_peers() -> Iterator[tuple[str, Any]]:
    for name, package in (("scikit-learn", "sklearn"), ("oneDAL", "sklearnex")):
        if importlib.util.find_spec(package):
            yield name, importlib.import_module(f"{package}.ensemble").RandomForestClassifier


def time_python(
    kind: Any, points: np.ndarray, labels: np.ndarray, cells: np.ndarray, trees: int, threads: int
) -> tuple[float, float]:
    model = kind(n_estimators=trees, max_features=MTRY, n_jobs=threads, random_state=0)
    repeats = 3 if kind is RandomForest else 2
    fit = best_seconds(lambda: model.fit(points, labels), repeats)
    return fit, best_seconds(lambda: model.predict_proba(cells), repeats)


def time_r(points: np.ndarray, labels: np.ndarray, cells: np.ndarray, trees: int) -> dict[str, Any]:
    if not shutil.which("Rscript"):
        return {}
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch) / name for name in ("points.csv", "cells.csv")]
        pd.DataFrame(points).assign(label=labels).to_csv(files[0], index=False)
        pd.DataFrame(cells).to_csv(files[1], index=False)
        command = ["Rscript", Path(__file__).with_name("forest_peers.R"), *files, str(trees), str(MTRY)]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return {name: (float(fit), float(predict)) for name, fit, predict in map(str.split, lines)}


def speed(threads: int = 1) -> None:
    stack = ground("Balakot")[0]
    cells, some = as_table(stack), as_table(stack[:, ::PEER_ROWS])
    rows, peers = [], {}
    for count, trees in PEER_TREES.items():
        points, labels, _ = sample("Balakot", count)
        ours = time_python(RandomForest, points, labels, cells, TREES, threads)
        peers = {
            name: time_python(kind, points, labels, some, trees, threads) for name, kind in python_peers()
        }
        peers |= time_r(points, labels, some, trees) if threads == 1 else {}
        for column, (work, scale) in enumerate(
            [("Fit", 1), (f"Map of {len(cells):,} cells", len(cells) / len(some))]
        ):
            theirs = [times[column] * scale * TREES / trees for times in peers.values()]
            ratios = [f"{seconds:.3g} s ({seconds / ours[column]:.1f}x)" for seconds in theirs]
            rows.append([work, f"{count:,}", f"{ours[column]:.3g} s", *ratios])
    print_table(
        [f"Work, {threads} thread(s)", "Points", "Scarpline", *peers], sorted(rows, key=lambda row: row[0])
    )


def threads() -> None:
    speed(threads=2)
    cells, rows = as_table(ground("Balakot")[0]), []
    for count in PEER_TREES:
        points, labels, _ = sample("Balakot", count)
        one, two = (time_python(RandomForest, points, labels, cells, TREES, n) for n in (1, 2))
        rows.append([f"{count:,}", *(f"{a / b:.2f}x" for a, b in zip(one, two, strict=True))])
    print_table(["Two threads against one: points", "Fit", "Map"], rows)


def scores() -> None:
    """AUROC pooled over five k-means regions, the mean of three seeds."""
    ecuador = pd.read_csv(DATA / "ecuador-rbsf-points" / "ecuador.csv")
    sets = {name: sample(name, 4000) for name in ("Balakot", "Wenchuan")}
    sets["Ecuador, points"] = (
        ecuador.drop(columns=["x", "y", "slides"]),
        ecuador["slides"],
        ecuador[["x", "y"]],
    )
    rows = []
    for name, (points, labels, places) in sets.items():
        regions = KMeans(5, random_state=0).fit_predict(places)
        predict = partial(cross_val_predict, groups=regions, cv=LeaveOneGroupOut(), method="predict_proba")
        for leaf in (1, 10):
            rows.append([name, leaf])
            for kind in (RandomForest, dict(python_peers())["scikit-learn"]):
                models = [
                    kind(TREES, max_features=MTRY, min_samples_leaf=leaf, random_state=n) for n in range(3)
                ]
                areas = [roc_auc_score(labels, predict(model, points, labels)[:, 1]) for model in models]
                rows[-1].append(f"{np.mean(areas):.3f}")
    print_table(["Data set", "Smallest leaf", "Scarpline", "scikit-learn"], rows)


def main() -> None:
    warm_up()
    parts = {part.__name__: part for part in (speed, threads, scores)}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
