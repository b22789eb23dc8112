"""Corrections with undo. Each change is saved at once, and what was saved earlier can be undone too."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.steps.corrections import Correction, read_corrections, write_corrections
from engine.steps.separate import corrections_in_force
from gui.separation.inspector import Inspector

if TYPE_CHECKING:
    from gui.workspace import Workspace


class History(QUndoStack):
    def __init__(self, ws: Workspace, inspector: Inspector) -> None:
        super().__init__(inspector)
        self._ws, self._inspector = ws, inspector
        self._states: list[list[Correction]] = [[]]
        """The corrections at each index of the stack."""
        self._matches: tuple[str, ...] | None = None
        self._saving, self._loading = 0, False
        self.indexChanged.connect(self._save)
        ws.undo.addStack(self)

    @property
    def corrections(self) -> list[Correction]:
        return self._states[self.index()]

    def follow_project(self) -> None:
        """Start afresh from what is saved, unless that is what this stack left there."""
        inventory = self._inspector.inventory
        if self._saving or not inventory or self._saved(inventory.name) == self._matches:
            return
        saved = read_corrections(self._ws.project, inventory.name)
        self._loading = True
        self.clear()
        self._states = [[]]
        for count, (landslide, _) in enumerate(saved, 1):
            self.record(f"correction of landslide {landslide}", saved[:count])
        self._loading, self._matches = False, self._saved(inventory.name)

    def record(self, text: str, corrections: list[Correction]) -> None:
        self._states[self.index() + 1 :] = [corrections]
        self.push(QUndoCommand(text))

    def _saved(self, inventory: str) -> tuple[str, ...]:
        return inventory, *(item.id for item, _ in corrections_in_force(self._ws.project, inventory))

    def _save(self) -> None:
        if self._loading or not self._matches:
            return
        project, inventory, corrections = self._ws.project, self._matches[0], self.corrections
        is_written = False

        def written(_: object) -> None:
            nonlocal is_written
            is_written = True

        def ended() -> None:
            self._saving -= 1
            self._matches = self._saved(inventory) if is_written or self._saving else None
            if not is_written:
                self.follow_project()
            elif not self._saving:
                self._inspector.split_again()

        self._saving += 1
        self._inspector.stop_splitting()
        job = self._ws.jobs.start(
            "Saving corrections", lambda _: write_corrections(project, inventory, corrections), written
        )
        job.ended.connect(ended)
