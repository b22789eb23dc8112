"""Running the study: workflows side by side, each kept as soon as it finishes."""

from __future__ import annotations

import shutil
import threading
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from engine.forest import Bins
from engine.modelling.options import SAMPLINGS
from engine.modelling.samples import Samples
from engine.modelling.study import cost
from engine.modelling.study.design import MOST_POINTS, WORKFLOWS, Workflow
from engine.modelling.study.scoring import Exam, score_workflow, thinned
from engine.modelling.study.search import Grower
from engine.parallel import in_threads
from engine.progress import Progress
from engine.steps.compare.maps import CodedGround
from engine.steps.compare.saved import Outcome, Study, map_file, record_file
from engine.steps.compare.settings import CompareSettings
from engine.steps.compare.wording import describe, duration
from engine.training.data import TrainingData, load
from engine.training.disguise import without_disguises
from engine.workflow.kinds.scores import Disguises
from engine.workflow.step import Run

TEST_STABLE_POINTS = 5000
MANY_LANDSLIDES = 10_000


@dataclass
class Meter:
    """One progress bar for workflows of very different sizes that run side by side."""

    expected: dict[Workflow, float]
    progress: Progress
    text: str
    spent: dict[Workflow, float] = field(default_factory=lambda: defaultdict(float))
    lock: threading.Lock = field(default_factory=threading.Lock)

    def add(self, workflow: Workflow, work: float) -> None:
        with self.lock:
            self.spent[workflow] = min(self.spent[workflow] + work, self.expected[workflow])
            self.progress.update(sum(self.spent.values()) / sum(self.expected.values()), self.text)


def compare(run: Run[CompareSettings]) -> None:
    progress, folder = run.progress, run.resume_folder()
    data = load(run, "study", progress.part(0, 0.01))
    data, tables, tested, decoys, doubts = _draw_samples(run, data, progress.part(0.01, 0.02))
    _run_workflows(run, data, tables, (tested, decoys), folder)
    result = run.result("study")
    for workflow in WORKFLOWS:
        for file in (record_file(workflow), map_file(workflow)):
            progress.check()
            shutil.copyfile(folder / file, result.path(file))
    facts = {"preset": run.settings.preset, "landslides": len(data.landslides)} | doubts.model_dump()
    describe(result, Study.found_in(result.folder), facts)


def _draw_samples(
    run: Run[CompareSettings], data: TrainingData, progress: Progress
) -> tuple[TrainingData, dict[str, Samples], Samples, Samples, Disguises]:
    """Each sampling's table, the shared test points and the decoys. Samplings that coincide share one table."""
    drawn = [data.draw(sampling, progress=progress.quiet()) for sampling in SAMPLINGS]
    each = "random-5" if len(data.landslides) < MANY_LANDSLIDES else "random-1"
    shared = data.draw(each, data.seed + 2**31, TEST_STABLE_POINTS, progress.quiet())
    read = data.tables([shared, data.decoys(run.project, each, progress), *drawn], progress)
    data, (tested, decoys, *found), doubts = without_disguises(data, read, run.settings, progress)
    if crowded := [
        str(SAMPLINGS[name]) for name, table in zip(SAMPLINGS, found, strict=True) if len(table) > MOST_POINTS
    ]:
        progress.notice(
            f"These samplings were thinned evenly to {MOST_POINTS:,} points: {'; '.join(crowded)}."
        )
    distinct: dict[bytes, Samples] = {}
    tables = {
        sampling: distinct.setdefault(table.values.tobytes(), table.take(thinned(table, MOST_POINTS)))
        for sampling, table in zip(SAMPLINGS, found, strict=True)
    }
    if len(distinct) == 1:
        progress.notice("The inventory holds only points, so all eight samplings are the same.")
    return data, tables, tested, decoys, doubts


def _run_workflows(
    run: Run[CompareSettings],
    data: TrainingData,
    tables: dict[str, Samples],
    tests: tuple[Samples, Samples],
    folder: Path,
) -> None:
    preset, progress, (tested, decoys) = run.settings.search, run.progress, tests
    finished = {outcome.workflow: outcome for outcome in Study.found_in(folder).outcomes}
    alike: dict[object, list[Workflow]] = defaultdict(list)
    for workflow in WORKFLOWS:
        if workflow not in finished:
            alike[id(tables[workflow.sampling]), workflow.validation].append(workflow)

    def announce() -> None:
        progress.partial(Study(folder, tuple(finished[w] for w in WORKFLOWS if w in finished)))

    if finished:
        announce()
    if not alike:
        return
    # Bins know no labels, so learning them from every point gives nothing away.
    bins = Bins.learn(np.hstack([table.values for table in tables.values()]), tested.categorical)
    exam, cells = (
        Exam(tested, bins.apply(tested.values), decoys.points, bins.apply(decoys.values)),
        run.grid.size,
    )
    ground = CodedGround.write(data, bins, run.change.scratch, progress.part(0.02, 0.04))
    expected = {
        first: cost.expected_work(
            first.validation, preset, len(tables[first.sampling]), len(bins), len(data.regions), cells
        )
        for first, *_ in alike.values()
    }
    start = f"Comparing workflows, {duration(cost.seconds_for(expected.values()))}"
    meter = Meter(expected, progress.part(0.04, 0.99), start)

    def work(workflows: list[Workflow]) -> None:
        first, samples = workflows[0], tables[workflows[0].sampling]
        grower = Grower(
            bins,
            bins.apply(samples.values, 1),
            samples.label,
            run.seed,
            progress.quiet(),
            lambda points, choice: meter.add(first, cost.fit_work(points, choice.mtry, choice.trees)),
        )
        scores, forest = score_workflow(grower, samples, first.validation, preset, exam)
        area, slid = ground.draw(forest, folder / map_file(first), progress.quiet())
        outcome = Outcome(
            workflow=first,
            factors=tuple(factor.name for factor in data.factors),
            labels=tuple(factor.label for factor in data.factors),
            points=len(samples),
            regions=len(data.regions),
            scores=scores,
            area_shares=area,
            landslide_shares=slid,
        )
        with meter.lock:
            for workflow in workflows:
                if workflow != first:
                    shutil.copyfile(folder / map_file(first), folder / map_file(workflow))
                finished[workflow] = outcome.model_copy(update={"workflow": workflow})
                finished[workflow].write(folder)
            meter.text = f"Comparing workflows: {len(finished)} of {len(WORKFLOWS)} done"
            announce()
        meter.add(first, expected[first])

    list(in_threads(work, list(alike.values()), progress.quiet()))
