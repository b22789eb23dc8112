"""The plots of a report. A command has a worker draw them, while it draws the maps itself."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.exports.results import as_saved, reported
from engine.figures.content import Plot
from engine.parallel import thread_count
from engine.progress import Progress
from engine.project import Project
from engine.project.manifest import Manifest
from engine.workers import LOOK_SECONDS, WorkerJob, in_workers
from engine.workflow.kinds import MODEL
from engine.workflow.registry import present

WORKER_BYTES = 300e6
Drawn = dict[tuple[str, str], bytes]
"""By item and key."""


@contextmanager
def plots_ahead(project: Project, progress: Progress) -> Iterator[Callable[[], Drawn]]:
    """Gives a function that waits for the plots that are drawn meanwhile, which may be none."""
    # A worker would come too late where our own libraries are loaded already, or the plots are few.
    if thread_count() == 1 or "matplotlib" in sys.modules or not MODEL.items(project):
        yield dict
        return
    job = WorkerJob(partial(_draw_all, project.folder, project.manifest), 1)
    aside = replace(progress.quiet(), stop=threading.Event())

    def drawn() -> Drawn:
        while wait([running], LOOK_SECONDS).not_done:
            progress.check()
        return running.result()[0]

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(copy_context().run, lambda: list(in_workers([job], WORKER_BYTES, aside)))
        try:
            yield drawn
        finally:
            aside.stop.set()


def _draw_all(folder: Path, manifest: Manifest, progress: Progress) -> Drawn:
    from engine.report.pictures import plot_image  # loads matplotlib

    project = as_saved(Project(folder, manifest))
    return {
        (item.name, part.key): plot_image(part, progress)
        for item in reported(project).results
        for part in present(project, item)
        if isinstance(part, Plot) and part.in_report
    }
