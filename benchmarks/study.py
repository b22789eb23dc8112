"""The study of 24 workflows on the large synthetic landscape, beside an estimate of it on scikit-learn.

    python -m benchmarks.study [MILLION_CELLS LANDSLIDES]

Times are CPU seconds. scikit-learn's is estimated from a sample of the very fits that the published preset
made, so it is granted the same savings: no forest grown twice, and one forest for all numbers of trees.
Its votes on held-out points and its reading and writing of rasters are not counted.
"""

import json
import resource
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from benchmarks.landscape import landscape
from benchmarks.measure import print_table, scarpline
from engine.modelling.folds import point_split
from engine.modelling.samples import Samples
from engine.modelling.study.cost import fit_work
from engine.modelling.study.search import Choice, Grower
from engine.project import Project
from engine.steps.compare import run as study
from engine.training.stack import FactorStack
from engine.workflow.kinds import STUDY
from engine.workflow.runner import run_step

SAMPLED_FITS, PEER_TREES, PEER_ROWS = 60, 20, 16

Fit = tuple[Samples, np.ndarray, Choice]


class Ledger:
    """Watches a study, and keeps a sample of its fits, each drawn in proportion to its work."""

    def __init__(self) -> None:
        self.fits = self.trees = 0
        self.work = 0.0
        self.sample: dict[int, Fit] = {}
        self.finals: list[Fit] = []
        self._tables: dict[Grower, Samples] = {}
        self._random, self._lock = np.random.default_rng(0), threading.Lock()
        self._grow, self._score = Grower.grow, study.score_workflow

    def score_workflow(self, grower: Grower, samples: Samples, *rest: Any) -> Any:
        self._tables[grower] = samples
        start = time.thread_time()
        scores, forest = self._score(grower, samples, *rest)
        print(
            f"{len(samples)} points, {rest[0]}: {time.thread_time() - start:.1f} s",
            file=sys.stderr,
            flush=True,
        )
        self.finals.append((samples, np.flatnonzero(~point_split(samples.label)), scores.choice))
        return scores, forest

    def grow(self, grower: Grower, rows: np.ndarray, choice: Choice) -> Any:
        work = fit_work(len(rows), choice.mtry, choice.trees)
        with self._lock:
            self.fits, self.trees, self.work = self.fits + 1, self.trees + choice.trees, self.work + work
            for slot in np.flatnonzero(self._random.random(SAMPLED_FITS) < work / self.work):
                self.sample[slot] = self._tables[grower], rows, choice
        return self._grow(grower, rows, choice)


def time_peer(fit: Fit, cells: np.ndarray | None = None) -> float:
    """scikit-learn's CPU seconds for a fit or, with `cells`, for its votes on them."""
    from sklearn.ensemble import RandomForestClassifier

    samples, rows, choice = fit
    model, columns = RandomForestClassifier(PEER_TREES, max_features=choice.mtry), list(choice.columns)
    start = time.thread_time()
    model.fit(samples.values[columns][:, rows].T, samples.label[rows])
    if cells is not None:
        table = np.ascontiguousarray(cells[columns].T)
        start = time.thread_time()
        model.predict_proba(table)
    return (time.thread_time() - start) * choice.trees / PEER_TREES


def measure(folder: Path, preset: str) -> dict[str, Any]:
    """Run in a process of its own, so that its memory can be read."""
    ledger, start = Ledger(), time.perf_counter()
    with (
        Project.open(folder) as project,
        mock.patch.object(study, "score_workflow", ledger.score_workflow),
        mock.patch.object(Grower, "grow", lambda *arguments: ledger.grow(*arguments)),
    ):
        (item,) = run_step(project, "compare", {"preset": preset}, name=preset, force=True)
        record = STUDY.read(item)
        found = {
            "cpu": time.process_time(),
            "wall": time.perf_counter() - start,
            "gib": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20,
            "fits": ledger.fits,
            "trees": ledger.trees,
            **record.model_dump(mode="json"),
        }
        grid, factors = project.grid, ledger.finals[0][0].factors
        stack = FactorStack.named(project, factors)
        rows = grid.blocks(1)[:: max(1, grid.height // PEER_ROWS)]
        cells = np.hstack([stack.read(row, np.ones(project.grid.part(row).shape, bool)) for row in rows])
    rates = [
        time_peer(fit) / fit_work(len(fit[1]), fit[2].mtry, fit[2].trees) for fit in ledger.sample.values()
    ]
    maps = sum(time_peer(fit, cells) for fit in ledger.finals) * grid.size / cells.shape[1]
    error = ledger.work * np.std(rates, ddof=1) / np.sqrt(len(rates))
    return found | {"peer": ledger.work * np.mean(rates) + maps, "peer_error": error}


def main() -> None:
    size = (float(sys.argv[1]), int(sys.argv[2])) if sys.argv[1:] else (13.9, 743)
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        landscape(*size).start_project(Path(scratch) / "project")
        scarpline("run", Path(scratch) / "project", "terrain")
        for preset in ("quick", "published"):
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                results[preset] = pool.submit(measure, Path(scratch) / "project", preset).result()
            print(json.dumps(results[preset]), file=sys.stderr, flush=True)
    full = results["published"]
    scores = {workflow["name"]: workflow["auroc"] for workflow in full["workflows"]}
    print_table(
        [
            "Preset",
            "Forests",
            "Trees",
            "CPU",
            "Memory",
            "scikit-learn",
            "Ratio",
            "Pick",
            "Its AUROC in the full study",
        ],
        [
            [
                preset,
                f"{found['fits']:,}",
                f"{found['trees']:,}",
                f"{found['cpu']:,.0f} s",
                f"{found['gib']:.2f} GiB",
                f"{found['peer']:,.0f} ± {found['peer_error']:,.0f} s",
                f"{found['peer'] / found['cpu']:.1f}x",
                found["best"],
                f"{scores[found['best']]:.3f}",
            ]
            for preset, found in results.items()
        ],
    )
    print(f"Quick is {full['cpu'] / results['quick']['cpu']:.1f}x as fast as published.")


if __name__ == "__main__":
    main()
