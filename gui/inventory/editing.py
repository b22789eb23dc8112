"""The way from a tool or a form to the disk, the map and the undo history."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.editing import Editor, editable_copy, stand_in
from engine.editing.journal import default_author
from engine.errors import InputError, ScarplineError
from engine.inventory.edits import Edit, Features
from engine.progress import Progress
from engine.project import Item
from engine.text import tr
from engine.workflow.kinds import INVENTORY
from gui.jobs import Latest
from gui.problems import ProblemBox
from gui.widgets import plain_caption

if TYPE_CHECKING:
    from gui.workspace import Workspace

AUTHOR = "editing/author"


class Editing(QObject):
    opened = Signal()
    """An editor was opened, or has lapsed."""
    edited = Signal(str, object)
    """The item's name, and the ids that were changed, added or removed."""

    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws)
        self._ws = ws
        self._editors: dict[str, Editor] = {}
        self._opening = Latest(self)
        self._awaited: Item | None = None
        self._remembered: set[Editor] = set()
        self._under_way = False
        self.history = QUndoStack(self)
        ws.undo.addStack(self.history)
        ws.session.changed.connect(self._drop_outdated)

    @property
    def author(self) -> str:
        """The name that the user gave for their edits, if any."""
        return str(QSettings().value(AUTHOR, ""))

    def set_author(self, name: str) -> None:
        QSettings().setValue(AUTHOR, name.strip())

    def ready(self, name: str | None) -> Editor | None:
        """The item's editor if it is open. If not, it is read in the background and `opened` follows."""
        project = self._ws.project
        item = project.get(name or "")
        # One that could not be read is not tried again until it changes.
        if item and item.name not in self._editors and item != self._awaited:
            self._awaited = item
            self._opening.run(lambda _: Editor(project, item.name), self._adopt, self._ws.jobs.failed.emit)
        return self._editors.get(name or "")

    def editor(self, name: str) -> Editor:
        self._drop_outdated()
        if name not in self._editors:
            self._adopt(Editor(self._ws.project, name))
        return self._editors[name]

    def selected(self, name: str | None) -> list[int]:
        selection, editor = self._ws.session.selection, self._editors.get(name or "")
        return sorted(editor.features.keys() & selection.ids) if editor and selection.item == name else []

    def change(
        self, name: str, problem: ProblemBox, plan: Callable[[Editor], Edit], *, select: bool = False
    ) -> bool:
        """Save the edit that `plan` makes, or say why not. `select` selects what it leaves."""
        if self._under_way:
            # One edit can set off another, as when a form saves what was typed. It must come second.
            QTimer.singleShot(0, self, lambda: self.change(name, problem, plan, select=select))
            return False
        problem.clear()
        try:
            editor = self._own_editor(name)
            editor.author = self.author or default_author()
            edit = plan(editor)
            if edit.is_empty:
                return True
            with self._alone():
                reversal = self._apply(editor, edit)
        except ScarplineError as error:
            problem.show_error(error)
            return False

        def flip() -> None:
            nonlocal reversal
            reversal = self._apply(editor, reversal)

        self._remembered.add(editor)
        self.record(edit.title, flip)
        if select and INVENTORY.holds(editor.item):
            self._ws.session.select(editor.item.name, (i for i in reversal.changed if i in editor.features))
        return True

    def change_in_job(
        self, name: str, problem: ProblemBox, title: str, plan: Callable[[Features], Edit]
    ) -> None:
        """As `change`, for an edit that is slow to work out. It selects what it leaves."""
        features = self.editor(name).features.copy()

        def unless_overtaken(edit: Edit, editor: Editor) -> Edit:
            if any(editor.features.get(id_) is not features[id_] for id_ in edit.changed):
                raise InputError(
                    tr("Some of these landslides were edited meanwhile, so nothing was changed."),
                    tr("Try again."),
                )
            return edit

        def work(progress: Progress) -> Edit:
            edit = plan(features)
            progress.check()
            return edit

        self._ws.jobs.start(
            title,
            work,
            lambda edit: self.change(name, problem, partial(unless_overtaken, edit), select=True),
            problem.show_error,
        )

    def record(self, title: str, flip: Callable[[], None]) -> None:
        """Add something that has just been done to the history. `flip` undoes and redoes it by turns."""
        self.history.push(_Done(plain_caption(title), self._alone()(flip), self._stall))
        self.history.setActive()

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """While this is held, nothing else may change the history."""
        self._under_way = True
        try:
            yield
        finally:
            self._under_way = False
            QTimer.singleShot(0, self, self._drop_outdated)

    def _own_editor(self, name: str) -> Editor:
        project, session, selection = self._ws.project, self._ws.session, self._ws.session.selection
        if not project[name].recipe:
            return self.editor(name)
        own = earlier = stand_in(project, name)
        if earlier == name:
            original, copy = self.editor(name), editable_copy(project, project[name])
            own, self._editors[copy.name] = copy.name, original.for_copy(copy)
        self._ws.canvas.layers.set_visible(name, False)
        session.show(own)
        if own == earlier:
            raise InputError(
                tr("'{name}' already has an edited copy, which is now shown.", name=name),
                tr("Make the edit there."),
            )
        session.select(own, selection.ids if selection.item == name else ())
        session.say(tr("Your edits go to the copy '{name}', which no rerun replaces.", name=own))
        return self.editor(own)

    def _apply(self, editor: Editor, edit: Edit) -> Edit:
        reversal = editor.apply(edit)
        name, layers, session = editor.item.name, self._ws.canvas.layers, self._ws.session
        gone = {id_ for id_ in reversal.changed if id_ not in editor.features}
        if INVENTORY.holds(editor.item):
            layers.patch(name, editor.table(id_ for id_ in reversal.changed if id_ not in gone), gone)
        else:
            layers.reload(name)
        if not layers.is_visible(name):
            layers.present(name)
        self.edited.emit(name, set(reversal.changed))
        if session.selection.item == name:
            session.select(name, session.selection.ids - gone if INVENTORY.holds(editor.item) else ())
        session.refresh()
        return reversal

    def _stall(self, error: ScarplineError, command: _Done) -> None:
        """Qt moves on in the history even when an undo fails, so move it back."""
        self._ws.jobs.failed.emit(error)
        index = next(n for n in range(self.history.count()) if self.history.command(n) is command)
        QTimer.singleShot(0, self, lambda: self.history.setIndex(index + command.in_effect))

    def _adopt(self, editor: Editor) -> None:
        self._awaited = None
        if editor.item.name not in self._editors:
            if editor.is_current:
                self._editors[editor.item.name] = editor
            self.opened.emit()

    def _drop_outdated(self) -> None:
        for name, editor in list(self._editors.items()):
            if self._under_way or editor.is_current:
                continue
            del self._editors[name]
            if editor in self._remembered:
                self._remembered.clear()
                self.history.clear()
            if self._ws.project.get(name) == editor.item and not self._ws.project.read_only:
                # Another program has written to the file.
                self._ws.project.revise(name)
                self._ws.canvas.layers.reload(name)
            self.opened.emit()


class _Done(QUndoCommand):
    def __init__(
        self, title: str, flip: Callable[[], None], failed: Callable[[ScarplineError, _Done], None]
    ) -> None:
        super().__init__(title)
        self._flip, self._failed, self.in_effect = flip, failed, True

    def undo(self) -> None:
        self._set(False)

    def redo(self) -> None:
        self._set(True)

    def _set(self, in_effect: bool) -> None:
        if in_effect != self.in_effect:
            try:
                self._flip()
                self.in_effect = in_effect
            except ScarplineError as error:
                self._failed(error, self)
