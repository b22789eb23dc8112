"""Corrections with undo. Each change is saved at once, and what was saved earlier can be undone too."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.editing.corrections import Correction, read_corrections, write_corrections
from engine.errors import ScarplineError
from engine.text import Phrase, phrase
from engine.workflow.given_sources import corrections_in_force
from gui.separation.inspector import Inspector
from gui.workspace import Workspace

# They follow Undo and Redo in the menu.
CORRECTION = phrase("separation.undo_correction", "correction of landslide {id}")
CONFIRMATION = phrase("separation.undo_confirmation", "confirmation of landslide {id}")
SWAP = phrase("separation.undo_swap", "swap of landslide {id}")
RESET = phrase("separation.undo_reset", "reset of landslide {id}")


class CorrectionHistory(QUndoStack):
    def __init__(self, ws: Workspace, inspector: Inspector) -> None:
        super().__init__(inspector)
        self._ws, self._inspector = ws, inspector
        self._states: list[list[Correction]] = [[]]
        """The corrections at each index of the stack."""
        self._matches: tuple[str, ...] | None = None
        self._loading = False
        self.indexChanged.connect(self._save)
        ws.undo.addStack(self)

    @property
    def corrections(self) -> list[Correction]:
        return self._states[self.index()]

    def follow_project(self) -> None:
        """Start afresh from what is saved, unless that is what this stack left there."""
        inventory = self._inspector.inventory
        if not inventory or self._saved(inventory.name) == self._matches:
            return
        saved = read_corrections(self._ws.project, inventory.name)
        self._loading = True
        self.clear()
        self._states = [[]]
        for count, (landslide, _) in enumerate(saved, 1):
            self.record(CORRECTION, landslide, saved[:count])
        self._loading, self._matches = False, self._saved(inventory.name)

    def record(self, action: Phrase, landslide: int | None, corrections: list[Correction]) -> None:
        self._states[self.index() + 1 :] = [corrections]
        self.push(QUndoCommand(str(action(id=str(landslide)))))

    def _saved(self, inventory: str) -> tuple[str, ...]:
        return inventory, *(item.id for item, _ in corrections_in_force(self._ws.project, inventory))

    def _save(self) -> None:
        if self._loading or not self._matches:
            return
        inventory = self._matches[0]
        self._inspector.stop_splitting()
        try:
            write_corrections(self._ws.project, inventory, self.corrections)
        except ScarplineError as error:
            self._ws.jobs.failed.emit(error)
            self._matches = None
            QTimer.singleShot(0, self, self.follow_project)  # Qt is still busy with the stack.
            return
        self._matches = self._saved(inventory)
        self._ws.session.refresh()
        self._inspector.split_again()
