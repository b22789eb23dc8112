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
from engine.modelling.sampling import GRID_SPACING, grid_spacing
from engine.modelling.study import cost
from engine.modelling.study.design import MOST_POINTS, WORKFLOWS, Workflow
from engine.modelling.study.scoring import Exam, score_workflow, thinned
from engine.modelling.study.search import Grower
from engine.parallel import in_threads
from engine.progress import Progress
from engine.project import Layer
from engine.steps.compare.maps import CodedSlopes
from engine.steps.compare.record import record_of
from engine.steps.compare.saved import SavedStudy, WorkflowResult, map_file, record_file
from engine.steps.compare.settings import CompareSettings
from engine.steps.compare.style import OPACITY, map_style
from engine.steps.compare.wording import time_needed, title_of
from engine.text import sentences, tr
from engine.text.phrases import study as words
from engine.text.phrases.training import WIDER_GRID
from engine.training.data import TrainingData, load
from engine.training.disguise import without_disguises
from engine.workflow.kinds import STUDY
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
    tables, tested, decoys, doubts = _draw_samples(run, data, progress.part(0.01, 0.02))
    _run_workflows(run, data, tables, (tested, decoys), folder)
    draft = run.result(STUDY.name)
    for workflow in WORKFLOWS:
        for file in (record_file(workflow), map_file(workflow)):
            progress.check()
            shutil.copyfile(folder / file, draft.path(file))
    study, style = SavedStudy.found_in(draft.folder), map_style()
    draft.record = record_of(study, run.settings.preset, data, doubts)
    draft.layers = [
        Layer(file=map_file(workflow), style=style, title=title_of(workflow), opacity=OPACITY)
        for workflow in dict.fromkeys((study.best.workflow, *WORKFLOWS))
    ]


def _draw_samples(
    run: Run[CompareSettings], data: TrainingData, progress: Progress
) -> tuple[dict[str, Samples], Samples, Samples, Disguises]:
    """Each sampling's table, the shared test points and the decoys. Samplings that coincide share one table."""
    drawn = [data.draw(sampling, progress=progress.quiet()) for sampling in SAMPLINGS]
    each = "random-5" if len(data.landslides) < MANY_LANDSLIDES else "random-1"
    shared = data.draw(each, data.seed + 2**31, TEST_STABLE_POINTS, progress.quiet())
    read = data.tables([shared, data.decoys(each, progress), *drawn], progress)
    (tested, decoys, *found), doubts = without_disguises(data, read, run.settings, progress)
    if (spacing := grid_spacing(data.landslides)) > GRID_SPACING:
        progress.notice(WIDER_GRID(wanted=GRID_SPACING, used=spacing))
    if crowded := [
        words.SAMPLINGS[name]
        for name, table in zip(SAMPLINGS, found, strict=True)
        if len(table) > MOST_POINTS
    ]:
        progress.notice(words.THINNED(count=len(crowded), points=MOST_POINTS, samplings=crowded))
    distinct: dict[bytes, Samples] = {}
    tables = {
        sampling: distinct.setdefault(table.values.tobytes(), table.take(thinned(table, MOST_POINTS)))
        for sampling, table in zip(SAMPLINGS, found, strict=True)
    }
    if len(distinct) == 1:
        progress.notice(words.ONLY_POINTS)
    return tables, tested, decoys, doubts


def _run_workflows(
    run: Run[CompareSettings],
    data: TrainingData,
    tables: dict[str, Samples],
    tests: tuple[Samples, Samples],
    folder: Path,
) -> None:
    preset, progress, (tested, decoys) = run.settings.search, run.progress, tests
    finished = {result.workflow: result for result in SavedStudy.found_in(folder).results}
    alike: dict[object, list[Workflow]] = defaultdict(list)
    for workflow in WORKFLOWS:
        if workflow not in finished:
            alike[id(tables[workflow.sampling]), workflow.validation].append(workflow)

    def announce() -> None:
        progress.partial(SavedStudy(folder, tuple(finished[w] for w in WORKFLOWS if w in finished)))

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
    ground = CodedSlopes.write(data, tested.factors, bins, run.change.scratch, progress.part(0.02, 0.04))
    expected = {
        first: cost.expected_work(
            first.validation, preset, len(tables[first.sampling]), len(bins), len(data.regions), cells
        )
        for first, *_ in alike.values()
    }
    start = sentences(tr("Comparing workflows."), time_needed(cost.seconds_for(expected.values())))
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
        result = WorkflowResult(
            workflow=first,
            factors=tuple(factor.name for factor in tested.factors),
            terrain=tuple(factor.terrain for factor in tested.factors),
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
                finished[workflow] = result.model_copy(update={"workflow": workflow})
                finished[workflow].write(folder)
            meter.text = tr(
                "Comparing workflows: {done} of {total} done", done=len(finished), total=len(WORKFLOWS)
            )
            announce()
        meter.add(first, expected[first])

    list(in_threads(work, list(alike.values()), progress.quiet()))
