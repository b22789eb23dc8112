import multiprocessing
import os
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
import pytest

from engine.errors import Cancelled, LimitError
from engine.exports import OutOfDateError
from engine.progress import Progress
from engine.text import speaking
from engine.text.languages import load_language
from engine.text.phrases.exports import MARKED
from engine.workers import WorkerJob, in_workers
from tests.engine import worker_jobs as jobs


@pytest.fixture(autouse=True)
def two_workers(monkeypatch):
    monkeypatch.setenv("SCARPLINE_THREADS", "2")
    yield
    assert not multiprocessing.active_children()


def test_other_processes_do_the_work_in_the_callers_language_and_tell_of_it():
    shares, notices = [], []
    progress = Progress(lambda fraction, _: shares.append(fraction), notices.append)
    with speaking(load_language("es", pytest.fail)):
        results = list(in_workers([WorkerJob(partial(jobs.speak, n), n) for n in (1, 2, 3)], 1, progress))
    assert sorted(words for _, words in results) == ["1,5", "2,5", "3,5"]
    assert os.getpid() not in {process for process, _ in results}
    assert notices == [MARKED] * 3
    assert shares == sorted(shares) and shares[-1] == 1


def test_one_process_does_it_all_where_memory_is_short():
    results = in_workers([WorkerJob(partial(jobs.speak, 1), 1)] * 3, 1e15, Progress())
    assert len({process for process, _ in results}) == 1


def test_a_refusal_arrives_whole_and_ends_the_other_work():
    with pytest.raises(OutOfDateError, match=r"'map' is out of date\. Because") as refusal:
        list(in_workers([WorkerJob(jobs.never_end, 2), WorkerJob(jobs.refuse, 1)], 1, Progress()))
    assert refusal.value.names == ("map",) and "update" in refusal.value.remedy


def test_cancel_ends_work_that_never_looks():
    progress = Progress(lambda fraction, _: fraction and progress.stop.set())
    with pytest.raises(Cancelled):
        list(in_workers([WorkerJob(jobs.never_end, 1)] * 5, 1, progress))


def test_a_process_that_dies_is_explained():
    with pytest.raises(LimitError, match="memory"):
        list(in_workers([WorkerJob(jobs.die, 1)], 1, Progress()))


def test_no_worker_outlives_a_program_that_is_killed():
    script = "from tests.engine.worker_jobs import wait_for_ever; wait_for_ever()"
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", script], cwd=root, stdout=subprocess.PIPE) as program:
        worker = psutil.Process(int(program.stdout.readline()))
        program.kill()
    with suppress(psutil.NoSuchProcess):
        deadline = time.monotonic() + 60
        while worker.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.05)
