from PySide6.QtCore import QObject, Signal

from engine.errors import ScarplineError
from engine.project import Item
from engine.steps.compare.saved import SavedStudy
from engine.workflow.kinds import STUDY
from gui.threads import Latest
from gui.workspace import Workspace


class ShownStudy(QObject):
    """The study that the results show: the one that is running or was stopped, or else the current item."""

    changed = Signal()

    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws.results)
        self._ws, self._reading = ws, Latest(self)
        self.study: SavedStudy | None = None
        self.item: Item | None = None
        """None while the study is unfinished."""
        ws.session.current_changed.connect(self._follow)

    @property
    def unfinished(self) -> bool:
        return self.study is not None and self.item is None

    def applies(self, current: Item | None) -> bool:
        return self.unfinished or STUDY.holds(current)

    def show(self, study: SavedStudy | None, item: Item | None = None) -> None:
        self._reading.cancel()
        self.study, self.item = study, item
        self._ws.results.refresh_tabs()
        self.changed.emit()

    def _follow(self) -> None:
        item, project = self._ws.session.current, self._ws.project
        if item and STUDY.holds(item) and self.item != item:
            self._reading.run(
                lambda _: SavedStudy.of(project, item), lambda study: self.show(study, item), self._lost
            )

    def _lost(self, _: ScarplineError) -> None:
        """The summary names the problem."""
        self.show(None)
