"""Long work: one job at a time, in a worker thread, with progress, time left and Cancel."""

import threading
import time
from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from engine.errors import Cancelled
from engine.progress import Progress
from engine.text import Words, tr
from gui.threads import BackgroundTask, Done, Failed, Work, post

# The pace is judged on this many of the latest seconds, or on the latter half of a longer job.
PACE_SECONDS = 10.0


class Job(QObject):
    ended = Signal()
    """After `done` or `failed`, and after Cancel too."""

    def __init__(self, title: str, task: BackgroundTask, partial: Done | None) -> None:
        super().__init__()
        self.title, self.task, self._partial = title, task, partial
        self.fraction, self.text = 0.0, ""
        self._history: list[tuple[float, float]] = []
        task.progress = Progress(self._update, on_partial=self._hand_over)

    @property
    def cancelled(self) -> bool:
        return self.task.progress.stop.is_set()

    def cancel(self) -> None:
        self.task.progress.stop.set()

    def seconds_left(self) -> float | None:
        """None until there is enough to go by."""
        history, now = list(self._history), time.monotonic()
        if not history or now - history[0][0] < 2:
            return None
        since = now - max(PACE_SECONDS, (now - history[0][0]) / 2)
        then, fraction = next((entry for entry in reversed(history) if entry[0] <= since), history[0])
        gained = self.fraction - fraction
        return (1 - self.fraction) * (now - then) / gained if gained > 0.002 else None

    def _update(self, fraction: float, text: str) -> None:
        # The status bar polls these, so a step may report as often as it likes.
        self.fraction, self.text, now = fraction, text, time.monotonic()
        if not self._history or now - self._history[-1][0] > 0.5:
            self._history.append((now, fraction))

    def _hand_over(self, piece: object) -> None:
        post(lambda: self._partial and self._partial(piece))


class Jobs(QObject):
    changed = Signal()
    """A job was queued, began or ended."""
    worked = Signal()
    """A job's work is over, and its callbacks come next."""
    failed = Signal(object)
    """The `ScarplineError` of a job that has no `failed` of its own."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: Job | None = None
        self.waiting: deque[Job] = deque()

    @property
    def busy(self) -> bool:
        return self.running is not None or bool(self.waiting)

    def start(
        self,
        title: Words,
        work: Work,
        done: Done | None = None,
        failed: Failed | None = None,
        partial: Done | None = None,
    ) -> Job:
        job = Job(str(title), BackgroundTask(work, done, failed or self.failed.emit), partial)
        self.waiting.append(job)
        self._begin()
        return job

    def cancel_all(self) -> None:
        for job in filter(None, (self.running, *self.waiting)):
            job.cancel()

    def _begin(self) -> None:
        if not self.running and self.waiting:
            self.running = self.waiting.popleft()
            self.running.task.start(_in_own_thread, self._end, _give_back_memory)
        self.changed.emit()

    def _end(self) -> None:
        job, self.running = self.running, None
        assert job
        if job.cancelled and job.task.error:
            job.task.error = Cancelled()
        try:
            self.worked.emit()
            job.task.deliver()
        finally:
            job._partial = None
            job.ended.emit()
            self._begin()


def _in_own_thread(perform: Callable[[], None]) -> None:
    threading.Thread(target=perform, name="job").start()


def _give_back_memory() -> None:
    """Or what one large job freed stays out of the next one's reach. It holds the GIL, so the result waits for it."""
    import psutil  # not needed for the start page

    psutil.heap_trim()


def time_left_in_words(seconds: float) -> str:
    if seconds < 55:
        return tr("about {seconds} s left", seconds=max(5, 5 * round(seconds / 5)))
    minutes = round(seconds / 60)
    if minutes < 90:
        return tr("about {minutes} min left", minutes=minutes)
    return tr("about {hours} h {minutes} min left", hours=minutes // 60, minutes=minutes % 60)
