"""Background work that follows a slider."""

from PySide6.QtCore import QObject

from engine.errors import ScarplineError
from gui.threads import Done, Failed, Latest, Work


class Throttled(Latest):
    """Lets work under way finish before it starts the newest, or a moving slider would never show any."""

    def __init__(self, owner: QObject, failed: Failed | None = None) -> None:
        super().__init__(owner)
        self._failed = failed
        self._state: object = None
        self._next: tuple[Work, Done] | None = None
        self._at_work = False

    def follow(self, state: object, work: Work, done: Done) -> None:
        if state != self._state:
            self._state, self._next = state, (work, done)
            if not self._at_work:
                self._go_on()

    def forget(self) -> None:
        self.cancel()
        self._state, self._next, self._at_work = None, None, False

    def _go_on(self) -> None:
        self._at_work = self._next is not None
        if self._next:
            (work, done), self._next = self._next, None

            def finished(result: object) -> None:
                done(result)
                self._go_on()

            self.run(work, finished, self._fail)

    def _fail(self, error: ScarplineError) -> None:
        if self._failed:
            self._failed(error)
        self._go_on()
