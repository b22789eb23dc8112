import threading
import time

import numpy as np
import pytest

from engine.errors import Cancelled
from engine.parallel import SHAPES_AT_ONCE, in_batches, in_threads, side_by_side
from engine.progress import Progress


@pytest.mark.parametrize("count", [0, 1, SHAPES_AT_ONCE, 2 * SHAPES_AT_ONCE + 1])
def test_batches_hold_every_row_once(count):
    batches = list(in_batches(np.arange(count)))
    assert np.concatenate(batches).tolist() == list(range(count))
    assert max(map(len, batches)) <= SHAPES_AT_ONCE


def test_cancel_is_noticed_between_batches():
    progress = Progress()
    batches = in_batches(np.arange(2 * SHAPES_AT_ONCE), progress)
    next(batches)
    progress.stop.set()
    with pytest.raises(Cancelled):
        next(batches)


def test_no_task_outlives_an_error_and_the_threads_serve_again():
    started, ended = [], []

    def work(task):
        started.append(task)
        time.sleep(0.05 * task)
        ended.append(task)
        return 1 / task

    with pytest.raises(ZeroDivisionError):
        list(in_threads(work, range(50), threads=2))
    assert sorted(started) == sorted(ended) and len(started) < 6
    known = {thread.ident for thread in threading.enumerate()}
    assert next(in_threads(lambda _: threading.get_ident(), range(2), threads=2)) in known


def test_jobs_side_by_side_run_at_once_and_may_use_threads_themselves(monkeypatch):
    monkeypatch.setenv("SCARPLINE_THREADS", "2")
    meeting = threading.Barrier(2, timeout=10)

    def job(count):
        meeting.wait()
        return sum(in_threads(abs, range(count)))

    assert side_by_side(lambda: job(4), lambda: job(5)) == (6, 10)
