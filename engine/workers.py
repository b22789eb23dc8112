"""Long work that holds the GIL, in processes of its own. It cannot stall the window, and Cancel ends it at once."""

import gc
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

import psutil

from engine.errors import LimitError
from engine.parallel import thread_count
from engine.progress import Progress
from engine.text import set_language, tr
from engine.text.language import current_language
from engine.text.languages import load_language

R = TypeVar("R")

# Each loads the libraries anew, so more would gain little.
MOST_WORKERS = 4
LOOK_SECONDS = 0.1


@dataclass(frozen=True)
class WorkerJob(Generic[R]):
    work: Callable[[Progress], R]
    """It is pickled, as is its result. It may be ended at any moment, so it writes only to a scratch folder."""
    weight: float
    """Roughly how long it takes, against the others."""


def in_workers(
    jobs: Sequence[WorkerJob[R]], bytes_each: float, progress: Progress
) -> Generator[R, None, None]:
    """Start the heaviest first, and yield each result as it comes. Close this to end the processes.

    There are no more of them than the free memory holds, at `bytes_each`.
    """
    room = max(1, int(psutil.virtual_memory().available / bytes_each))
    count = min(thread_count(), MOST_WORKERS, room, len(jobs))
    workers, idle = list[_Worker](), SimpleQueue[_Worker]()
    done, total = [0.0] * len(jobs), sum(job.weight for job in jobs)

    def run(n: int) -> R:
        def note(fraction: float, _text: str) -> None:
            done[n] = fraction * jobs[n].weight

        worker = idle.get()
        try:
            return worker.run(jobs[n].work, Progress(note, progress.on_notice))
        finally:
            done[n] = jobs[n].weight
            idle.put(worker)

    pool = ThreadPoolExecutor(count)
    try:
        for _ in range(count):
            workers.append(_Worker(threads=-(-thread_count() // count)))
            idle.put(workers[-1])
        order = sorted(range(len(jobs)), key=lambda n: -jobs[n].weight)
        running = {pool.submit(copy_context().run, run, n) for n in order}
        while running:
            ended, running = wait(running, LOOK_SECONDS, FIRST_COMPLETED)
            progress.update(sum(done) / total)
            for future in ended:
                yield future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.process.kill()
        pool.shutdown()
        for worker in workers:
            worker.process.join()  # Until then, Windows keeps its files open.
            worker.line.close()


class _Worker:
    def __init__(self, threads: int) -> None:
        context = multiprocessing.get_context("spawn")
        self.line, far_end = context.Pipe()
        self.process = context.Process(
            target=_serve, args=(far_end, current_language().code, threads), daemon=True
        )
        with far_end:
            self.process.start()

    def run(self, work: Callable[[Progress], R], progress: Progress) -> R:
        message = self._exchange(work)
        while message[0] in ("update", "notice"):
            (progress.update if message[0] == "update" else progress.notice)(message[1])
            message = self._exchange()
        if message[0] == "error":
            raise message[1]
        return message[1]

    def _exchange(self, *sent: object) -> tuple[str, Any]:
        try:
            for message in sent:
                self.line.send(message)
            return self.line.recv()
        except (EOFError, OSError) as error:
            raise LimitError(
                tr("The work stopped before it was finished. The computer may have run out of memory."),
                tr("Close other programs, and try again."),
            ) from error


def _serve(line: Connection, language: str, threads: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process, and is for the first.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ["SCARPLINE_THREADS"] = str(threads)
    gc.set_threshold(1_000_000)  # As for a command.
    set_language(load_language(language, lambda problem: None))  # The first process has told of any.
    sending, told_at = threading.Lock(), 0.0

    def tell(kind: str, content: object) -> None:
        with sending:
            line.send((kind, content))

    def update(fraction: float, _text: str) -> None:
        nonlocal told_at
        if time.monotonic() > told_at + LOOK_SECONDS:
            told_at = time.monotonic()
            tell("update", fraction)

    progress = Progress(update, lambda text: tell("notice", text))
    with suppress(EOFError, OSError):  # The first process has gone.
        while True:
            work = line.recv()
            try:
                tell("result", work(progress))
            except Exception as error:  # noqa: BLE001  It is raised again in the first process.
                error.add_note(traceback.format_exc())
                tell("error", error)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
