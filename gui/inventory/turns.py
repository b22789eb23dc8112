"""Edits take turns: a slow one works in another thread, and later ones wait for it."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from gui.threads import BackgroundTask, Done, Failed, Latest


class Turns(QObject):
    slow_work_began = Signal()
    came_to_rest = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: deque[Callable[[], object]] = deque()
        self._slow: tuple[BackgroundTask, threading.Event] | None = None
        self._acting = self._is_closed = False

    @property
    def is_slow(self) -> bool:
        return self._slow is not None

    @property
    def busy(self) -> bool:
        return self._acting or self.is_slow

    def take(self, turn: Callable[[], object]) -> None:
        """Now, or after those before it. One edit can set off another, as when a form saves what was typed."""
        self._waiting.append(turn)
        self._go_on()

    def do(self, work: Callable[[], Any], done: Done, failed: Failed, *, slow: bool) -> None:
        """Within a turn, which lasts until `done` or `failed` has returned."""
        task, ended = BackgroundTask(lambda _: work(), done, failed), threading.Event()
        if not slow or self._is_closed:
            task.attempt()
            task.deliver()
            return

        def attempt(_: object) -> None:
            task.attempt()
            ended.set()

        def deliver(_: object) -> None:
            worker.deleteLater()
            self._deliver(task)

        self._slow = task, ended
        worker = Latest(self)  # One of its own, so that it begins without waiting for this thread.
        worker.run(attempt, deliver)
        self.slow_work_began.emit()

    def finish(self) -> None:
        """Wait here until every edit is saved."""
        was_closed, self._is_closed = self._is_closed, True
        if self._slow:
            self._slow[1].wait()
            self._deliver(self._slow[0])
        self._is_closed = was_closed

    def close(self) -> None:
        """From now on, edits are saved at once."""
        self._is_closed = True
        self.finish()

    def _deliver(self, task: BackgroundTask) -> None:
        if self._slow and self._slow[0] is task:
            self._slow = None
            self._waiting.appendleft(task.deliver)
            self._go_on()

    def _go_on(self) -> None:
        if self.busy:
            return
        self._acting = True
        try:
            while self._waiting and not self._slow:
                self._waiting.popleft()()
        finally:
            self._acting = False
            if not self._slow:
                self.came_to_rest.emit()
