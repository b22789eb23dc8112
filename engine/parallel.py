"""Long work in parts: threads where it releases the GIL, and batches so that Cancel is noticed."""

from __future__ import annotations

import os
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from itertools import islice
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, TypeVar, cast

from engine.progress import SILENT, Progress

if TYPE_CHECKING:
    import numpy as np

T = TypeVar("T")
R = TypeVar("R")

SHAPES_AT_ONCE = 5_000

# By their size. They are used again, since GDAL and PROJ set themselves up in each new thread, holding the GIL.
_idle_pools: dict[int, SimpleQueue[ThreadPoolExecutor]] = defaultdict(SimpleQueue)


def in_batches(rows: np.ndarray, progress: Progress = SILENT) -> Iterator[np.ndarray]:
    """Views of so few shapes, or their positions, that Cancel is noticed. At least one, even of nothing."""
    starts = range(0, len(rows) or 1, SHAPES_AT_ONCE)
    return (rows[start : start + SHAPES_AT_ONCE] for start in progress.each(starts))


def thread_count() -> int:
    wanted = os.environ.get("SCARPLINE_THREADS", "").strip()
    return max(1, int(wanted) if wanted.isdecimal() else os.cpu_count() or 1)


def in_threads(
    work: Callable[[T], R], tasks: Collection[T], progress: Progress = SILENT, threads: int | None = None
) -> Iterator[R]:
    """Yield `work(task)` in the order of `tasks`, holding only a few results at a time.

    Cancel is noticed between tasks, so keep each under a second or let it call `progress.check`.
    """
    threads = min(threads or thread_count(), len(tasks))
    if threads <= 1:
        yield from map(work, progress.each(tasks))
        return
    waiting = iter(tasks)
    running = deque[Future[R]]()
    try:
        pool = _idle_pools[threads].get_nowait()
    except Empty:
        pool = ThreadPoolExecutor(threads)

    def start(task: T) -> Future[R]:
        return pool.submit(copy_context().run, work, task)  # the context holds a document's language

    try:
        running.extend(map(start, islice(waiting, 2 * threads)))
        for _ in progress.each(range(len(tasks))):
            result = running[0].result()
            running.popleft()
            running.extend(map(start, islice(waiting, 1)))
            yield result
    finally:
        wait([future for future in running if not future.cancel()])
        _idle_pools[threads].put(pool)


def side_by_side(first: Callable[[], T], second: Callable[[], R]) -> tuple[T, R]:
    """For two jobs that each keep only about one core busy. Both must look for Cancel themselves."""
    one, other = in_threads(lambda job: job(), [first, second])
    return cast(T, one), cast(R, other)


@contextmanager
def in_background() -> Iterator[Callable[[Callable[[], object]], None]]:
    """Gives a function that starts a task, such as a write, once the task before it has ended or raised its error."""
    running: list[Future[object]] = []

    def start(task: Callable[[], object]) -> None:
        while running:
            running.pop().result()
        if thread_count() == 1:
            task()
        else:
            running.append(pool.submit(copy_context().run, task))

    with ThreadPoolExecutor(1) as pool:
        yield start
    while running:
        running.pop().result()
