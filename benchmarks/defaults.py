"""The smooth forest against the study's. `python -m benchmarks.defaults [all]`; `all` adds the other learners.

Every candidate is scored in the same regions and on the same test points: one in each source, and 4,000 stable.
`benchmarks.ready_made` scores the default, which has this forest in it.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measure import print_table
from benchmarks.real_sets import SETS, real_project, training_data
from engine.modelling.metrics import auroc, auroc_replicates, half_width
from engine.modelling.options import LEARNERS
from engine.modelling.samples import Samples
from engine.modelling.validation import fit_without, in_folds
from engine.progress import Progress
from engine.project import Project
from engine.training.inputs import TERRAIN_FACTORS
from engine.training.settings import TrainSettings
from engine.workflow.kinds import INVENTORY

SMOOTH, STUDY = "The smooth forest", "The study's forest and factors"
CANDIDATES = {
    SMOOTH: TrainSettings(learner="forest"),
    STUDY: TrainSettings(learner="classic-forest", factor_set="study"),
    "The same, with one point a landslide": TrainSettings(
        learner="classic-forest", factor_set="study", sampling="random-1"
    ),
}
OTHERS = {
    LEARNERS[name].label: TrainSettings(learner=name)
    for name in ("logistic", "svm", "boosting", "network", "evidence", "ratio")
}
STABLE_TEST_POINTS = 4000
SMALL_SET, REPEATS = 1000, 3


def scored(settings: TrainSettings, samples: Samples, test: Samples, seed: int) -> np.ndarray:
    wanted = (None, *TERRAIN_FACTORS[settings.terrain_set])
    columns = [column for column, factor in enumerate(samples.factors) if factor.terrain in wanted]
    samples, test = samples.only(columns), test.only(columns)

    def score(fold: int, progress: Progress) -> np.ndarray:
        return fit_without(fold, settings.plan, samples, seed)[1].predict(test.values[:, test.fold == fold])

    folds, scores = np.unique(test.fold).tolist(), np.empty(len(test))
    for fold, found in zip(folds, in_folds(score, folds), strict=True):
        scores[test.fold == fold] = found
    return scores


def compare(project: Project, candidates: dict[str, TrainSettings]) -> list[float]:
    """Each candidate's AUROC, then the noise in the smooth forest's gain on the study. Small sets take three seeds."""
    rows = []
    for seed in range(REPEATS if INVENTORY.read(project["inventory"]).count < SMALL_SET else 1):
        data = training_data(project, CANDIDATES[SMOOTH], seed)
        points = [
            data.draw(settings.sampling, stable=settings.stable_points) for settings in candidates.values()
        ]
        test, *tables = data.tables([data.draw("random-1", seed + 100, STABLE_TEST_POINTS), *points])
        scores = {
            name: scored(candidates[name], table, test, seed)
            for name, table in zip(candidates, tables, strict=True)
        }
        ours, theirs = (auroc_replicates(test.label, scores[name], test.fold) for name in (SMOOTH, STUDY))
        rows.append(
            [
                *(auroc(test.label, found) for found in scores.values()),
                half_width(ours - theirs, len(data.regions)),
            ]
        )
    return np.mean(rows, axis=0).tolist()


def main(everything: bool = False) -> None:
    candidates, columns = CANDIDATES | (OTHERS if everything else {}), []
    with tempfile.TemporaryDirectory() as scratch:
        for index, name in enumerate(SETS):
            with real_project(name, Path(scratch) / str(index)) as project:
                columns.append(compare(project, candidates))
    *scores, noise = np.transpose(columns)
    rows = [
        [name, *(f"{v:.3f}" for v in (*row, row.mean()))]
        for name, row in zip(candidates, scores, strict=True)
    ]
    gains = scores[0] - scores[1]
    rows.append(
        [
            "Gain on the study",
            *(f"{g:+.3f} ± {n:.3f}" for g, n in zip(gains, noise, strict=True)),
            f"{gains.mean():+.3f}",
        ]
    )
    print_table(["AUROC", *SETS, "Mean"], rows)


if __name__ == "__main__":
    main("all" in sys.argv[1:])
