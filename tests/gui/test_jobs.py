import gc
import threading
import time
import weakref

import pytest
from PySide6.QtCore import QEvent, QObject

from engine.errors import InputError
from engine.progress import SILENT
from gui import jobs as jobs_module
from gui.jobs import time_left_in_words
from gui.threads import Latest, in_turns, post
from tests.gui.driving import press, settle, texts, wait_until


def until_stopped(progress):
    while True:
        progress.update(0.5, "Waiting")
        time.sleep(0.002)


def test_jobs_run_in_turn_off_the_gui_thread_and_report_on_it(window):
    seen = []

    def work(name, progress):
        progress.partial(f"half of {name}")
        return name, threading.current_thread() is threading.main_thread()

    def note(value):
        seen.append((value, threading.current_thread() is threading.main_thread()))

    for name in "ab":
        window.jobs.start(name, lambda progress, name=name: work(name, progress), note, partial=note)
    settle(window)
    assert seen == [("half of a", True), (("a", False), True), ("half of b", True), (("b", False), True)]


def test_an_error_that_is_kept_holds_none_of_the_jobs_memory(window):
    left, errors = [], []

    def work(_):
        work_space = threading.Event()
        left.append(weakref.ref(work_space))
        raise InputError("No.")

    window.jobs.start("First", work, failed=errors.append)
    settle(window)
    assert len(errors) == 1
    assert left[0]() is None


def test_cancel_stops_the_running_job_and_those_waiting(window):
    seen = []
    window.jobs.start("First", until_stopped, seen.append, seen.append)
    window.jobs.start("Second", seen.append).ended.connect(lambda: seen.append("ended"))
    wait_until(lambda: "Waiting (1 more waiting)" in texts(window.status))
    assert window.status.bar.value() == window.status.bar.maximum() / 2
    press(window.status, "Cancel")
    settle(window)
    assert seen == ["ended"]
    assert not window.status.bar.isVisible() and not window.banner.isVisible()


def test_a_problem_that_no_panel_takes_goes_to_the_banner(window):
    def fail(progress):
        raise InputError("The <b>cause</b>.", "The remedy.")

    window.jobs.start("Failing", fail)
    settle(window)
    assert texts(window.banner) == "The <b>cause</b>.\nThe remedy."


def test_time_left_follows_the_recent_pace(window, monkeypatch):
    now = 0.0
    job = jobs_module.Job("Slow", jobs_module.BackgroundTask(print, None, None), None)
    with monkeypatch.context() as patch:
        patch.setattr(jobs_module.time, "monotonic", lambda: now)
        job.task.progress.update(0.0)
        assert job.seconds_left() is None
        for now in range(1, 41):  # a quick first half, then 0.5% a second
            job.task.progress.update(0.5 + 0.005 * now)
        assert job.seconds_left() == pytest.approx(60)


@pytest.mark.parametrize(("seconds", "words"), [(1, "5 s"), (42, "40 s"), (58, "1 min"), (7500, "2 h 5 min")])
def test_time_left_in_words(seconds, words):
    assert time_left_in_words(seconds) == f"about {words} left"


def test_only_the_latest_task_is_delivered(window):
    task, seen, gate = Latest(window), [], threading.Event()
    task.run(lambda _: gate.wait() and "first", seen.append)
    task.run(lambda _: seen.append("never begun"), seen.append)
    task.run(lambda _: "last", seen.append)
    gate.set()
    settle(window)
    assert seen == ["last"]


def test_a_task_ends_with_its_owner(window, qapp):
    owner, seen, gate = QObject(window), [], threading.Event()
    Latest(owner).run(lambda _: gate.wait(), seen.append)
    owner.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gate.set()
    settle(window)
    assert seen == []


def test_a_worker_waits_for_the_gui_thread_even_with_a_silent_handle(window, monkeypatch):
    monkeypatch.setattr("gui.threads.RIGHT_OF_WAY_SECONDS", 300)
    begun, busy, passed = threading.Event(), threading.Event(), threading.Event()

    def work(_):
        begun.set()
        busy.wait()
        SILENT.check()
        passed.set()

    window.jobs.start("Polite", work)
    wait_until(begun.is_set)
    time.sleep(0.05)
    busy.set()
    assert not passed.wait(0.1)
    wait_until(passed.is_set)


def test_work_in_turns_lets_events_through_and_ends_with_its_owner(window):
    owner, seen = QObject(window), []
    pieces = [lambda: post(lambda: seen.append("event")), lambda: seen.append("piece"), owner.deleteLater]
    in_turns(owner, [*pieces, lambda: seen.append("too late")])
    settle(window)
    assert seen == ["event", "piece"]


def test_garbage_made_by_a_job_is_collected_on_the_gui_thread(window):
    threads = set()

    class Cycle:
        def __init__(self):
            self.itself = self

        def __del__(self):
            threads.add(threading.current_thread())

    window.jobs.start(
        "Littering", lambda _: len([Cycle() and None for _ in range(10 * gc.get_threshold()[0])])
    )
    wait_until(lambda: threads, 30)
    assert threads == {threading.main_thread()}
