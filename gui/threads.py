"""Work beside the GUI thread, and the way back to it."""

import gc
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, ClassVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from engine.errors import Cancelled, ScarplineError
from engine.progress import GIVE_WAY, Progress

Work = Callable[[Progress], Any]
Done = Callable[[Any], object]
Failed = Callable[[ScarplineError], object]

_readers = ThreadPoolExecutor(4, "reader")
BEAT_MS, RIGHT_OF_WAY_SECONDS = 10, 0.25
FREED_AT_ONCE = 500


class _Relay(QObject):
    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        application = QCoreApplication.instance()
        assert application
        self.moveToThread(application.thread())
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, function: Callable[[], object]) -> None:
        function()


_relay = cache(_Relay)


class _RightOfWay:
    """Workers pause while the GUI thread is busy, which shows in a timer that is late.

    It lets go of the GIL at each call into Qt or the system, and would wait each time for a worker's long call.
    """

    def __init__(self) -> None:
        self._beaten, self._due, self._workers = threading.Condition(), 0.0, 0
        self._claimed_until = 0.0
        self._timer = QTimer(QCoreApplication.instance(), interval=BEAT_MS)
        self._timer.timeout.connect(self._beat)

    @property
    def has_workers(self) -> bool:
        return self._workers > 0

    def enter(self) -> None:
        """Whatever on the GUI thread starts a worker has more to do first."""
        self._due = min(self._due, time.monotonic()) if self._workers else time.monotonic()
        self._workers += 1
        if not self._timer.isActive():
            self._timer.start()
        post(self._beat)

    def leave(self) -> None:
        self._workers -= 1
        if not self._workers:
            self._timer.stop()

    def claim(self) -> None:
        """The GUI thread will answer events for a moment, and then be busy again."""
        self._due = min(self._due, time.monotonic())
        self._claimed_until = time.monotonic() + BEAT_MS / 1000

    def give(self) -> None:
        with self._beaten:
            if (late := time.monotonic() - self._due) >= 0:
                self._beaten.wait(RIGHT_OF_WAY_SECONDS - late)

    def _beat(self) -> None:
        if time.monotonic() < self._claimed_until:
            return
        with self._beaten:
            self._due = time.monotonic() + 2 * BEAT_MS / 1000
            self._beaten.notify_all()


_right_of_way = cache(_RightOfWay)


def post(function: Callable[[], object]) -> None:
    """Call `function` on the GUI thread, soon. Any thread may ask."""
    _relay().posted.emit(function)


def in_turns(owner: QObject, pieces: Iterable[Callable[[], object]]) -> None:
    """Long work for the GUI thread, between whose pieces the window answers. It ends with its owner."""
    left = iter(pieces)
    timer = QTimer(owner, singleShot=True, interval=1)

    def pause() -> None:
        _right_of_way().claim()
        timer.start()

    def go_on() -> None:
        try:
            next(left, timer.deleteLater)()
        finally:
            pause()

    timer.timeout.connect(go_on)
    pause()


class BackgroundTask:
    """One piece of work and its callbacks. Only the GUI thread lets go of them, as they may own widgets."""

    def __init__(self, work: Work, done: Done | None, failed: Failed | None) -> None:
        self.work: Work | None = work
        self.done, self.failed = done, failed
        self.progress = Progress()
        self.result: Any = None
        self.error: Exception | None = None

    def start(
        self,
        in_thread: Callable[[Callable[[], None]], object],
        then: Callable[[], object],
        tidy: Callable[[], object] = lambda: None,
    ) -> None:
        """`tidy` follows the work in its thread, and `then` on the GUI thread."""

        def perform() -> None:
            GIVE_WAY.set(way.give)
            self.attempt()
            tidy()
            post(way.leave)
            post(then)

        (way := _right_of_way()).enter()
        in_thread(perform)

    def attempt(self) -> None:
        assert self.work
        try:
            self.progress.check()
            self.result = self.work(self.progress)
        except Exception as error:  # noqa: BLE001  `deliver` hands it on.
            self.error = error
            traceback.clear_frames(error.__traceback__)  # they may hold gigabytes, in a cycle

    def deliver(self) -> None:
        """An unexpected error is raised here, on the GUI thread, where the window reports it."""
        done, failed, result, error = self.done, self.failed, self.result, self.error
        self.release()
        if error is None and done:
            done(result)
        elif isinstance(error, ScarplineError) and failed:
            failed(error)
        elif error is not None and not isinstance(error, Cancelled):
            raise error

    def release(self) -> None:
        self.work = self.done = self.failed = self.result = self.error = None


class Latest(QObject):
    """Light work of which only the newest counts, such as a preview. It ends with its owner."""

    working: ClassVar[set["Latest"]] = set()

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self._running: BackgroundTask | None = None
        self._waiting: BackgroundTask | None = None

    @property
    def busy(self) -> bool:
        return self._running is not None

    def run(self, work: Work, done: Done | None, failed: Failed | None = None) -> None:
        self.cancel()
        self._waiting = BackgroundTask(work, done, failed)
        if not self._running:
            self._begin()

    def cancel(self) -> None:
        self._waiting = None
        if self._running:
            self._running.progress.stop.set()

    def _begin(self) -> None:
        self._running, self._waiting = self._waiting, None
        if self._running:
            self.working.add(self)
            self._running.start(_readers.submit, self._end)

    def _end(self) -> None:
        task, self._running = self._running, None
        assert task
        self.working.discard(self)
        if isValid(self):
            self._begin()
        if isValid(self) and not task.progress.stop.is_set():
            task.deliver()
        else:
            task.release()


class Collector(QObject):
    """Collects garbage on the GUI thread alone: a widget destroyed by any other crashes the program."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        gc.enable()

    def collect_later(self, bulk: list[object]) -> None:
        """After much has been let go, which may be old and would otherwise wait long for its turn.

        The `bulk` of it, which owns no widget, is kept through the collection and then freed bit by bit.
        """

        def free() -> None:
            while bulk:
                del bulk[-FREED_AT_ONCE:]

        def collect() -> None:
            if _right_of_way().has_workers:
                self.collect_later(bulk)
            else:
                gc.collect()
                _readers.submit(free)

        QTimer.singleShot(1000, self, collect)

    def _collect(self) -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if due[0]:
            gc.collect(2 if due[2] else 1 if due[1] else 0)
