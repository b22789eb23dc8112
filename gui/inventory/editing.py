"""The way from a tool or a form to the disk, the map and the undo history."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QSettings, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.editing import Editor, editable_copy, stand_in
from engine.editing.editor import SavedEdit, Transfer
from engine.editing.journal import default_author
from engine.editing.styles import StyleOptions, restyled
from engine.errors import InputError, ScarplineError
from engine.inventory.edits import Edit, Features
from engine.progress import Progress
from engine.project import Item, Layer
from engine.text import tr
from engine.workflow.kinds import INVENTORY
from gui.inventory.turns import Turns
from gui.problems import ProblemBox
from gui.threads import Failed, Latest
from gui.widgets import plain_caption
from gui.workspace import Workspace

AUTHOR = "editing/author"
# An edit of more landslides than this is saved in another thread.
MANY = 50
# So is an inventory of more than this read, or copied for its first edit.
LARGE = 2000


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
        self._copying: str | None = None
        """The result whose copy is being made. Edits that wait meanwhile go to that copy."""
        self._remembered: set[Editor] = set()
        self._turns, self._grouping, self._is_locked = Turns(self), Latest(self), False
        self.history = QUndoStack(self)
        ws.undo.addStack(self.history)
        ws.undo.activeStackChanged.connect(self._lock_history)
        ws.session.changed.connect(self._drop_outdated)
        ws.session.renaming.connect(self._turns.finish)
        ws.closing.connect(self._close)
        self._turns.slow_work_began.connect(self._slow_work_began)
        self._turns.came_to_rest.connect(self._came_to_rest)

    @property
    def author(self) -> str:
        """The name that the user gave for their edits, if any."""
        return str(QSettings().value(AUTHOR, ""))

    def set_author(self, name: str) -> None:
        QSettings().setValue(AUTHOR, name.strip())

    def _close(self) -> None:
        self._turns.close()
        for editor in self._editors.values():
            self._ws.bulk += editor.features.values()

    def ready(self, name: str | None) -> Editor | None:
        """The item's editor if it is open. If not, it is read in the background and `opened` follows."""
        project = self._ws.project
        item = project.get(name or "")
        # One that could not be read is not tried again until it changes.
        if item and item.name not in self._editors and item != self._awaited:
            self._awaited = item
            self._opening.run(lambda _: Editor(project, item.name), self._adopt, self._ws.jobs.failed.emit)
        return self._editors.get(name or "")

    def selected(self, name: str | None) -> list[int]:
        selection, editor = self._ws.session.selection, self._editors.get(name or "")
        return sorted(editor.features.keys() & selection.ids) if editor and selection.item == name else []

    def change(
        self,
        name: str,
        problem: ProblemBox,
        plan: Callable[[Editor], Edit],
        *,
        select: bool = False,
        slow: bool = False,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Save the edit that `plan` makes and call `then`, or say why not. `select` selects what it leaves.

        A `slow` plan runs in another thread, and so must not touch a widget.
        """

        def saved(editor: Editor, reversal: Edit) -> None:
            def flip(command: _Done) -> None:
                def flipped(opposite: Edit) -> None:
                    nonlocal reversal
                    reversal, command.in_effect = opposite, not command.in_effect

                self._save(editor, reversal, flipped, partial(self._stall, command))

            self._remembered.add(editor)
            self._push(reversal.title, flip)
            if select and INVENTORY.holds(editor.item):
                self._ws.session.select(editor.item.name, reversal.changed.keys() & editor.features.keys())
            then()

        def planned(editor: Editor, edit: Edit) -> None:
            if edit.is_empty:
                then()
            else:
                self._save(editor, edit, partial(saved, editor), problem.show_error)

        def opened(editor: Editor) -> None:
            editor.author = self.author or default_author()
            work = partial(_planned, plan, editor, overtaken)
            self._turns.do(work, partial(planned, editor), problem.show_error, slow=slow)

        def begin() -> None:
            problem.clear()
            try:
                self._drop_outdated(in_turn=True)
                item = project[stand_in(project, name) if follows_copy else name]
                self._refuse_second_copy(item)
            except ScarplineError as error:
                problem.show_error(error)
            else:
                self._open_own(item, opened, problem.show_error)

        project, overtaken, follows_copy = self._ws.project, self._turns.busy, name == self._copying
        self._turns.take(begin)

    def change_in_job(
        self, name: str, problem: ProblemBox, title: str, plan: Callable[[Features], Edit]
    ) -> None:
        """As `change`, for an edit of an open inventory that is slow to work out. It selects what it leaves."""
        features = self._editors[name].features.copy()

        def unless_overtaken(edit: Edit, editor: Editor) -> Edit:
            if any(editor.features.get(id_) is not features[id_] for id_ in edit.changed):
                raise _overtaken()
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

        def attempt(command: _Done) -> None:
            try:
                flip()
                command.in_effect = not command.in_effect
            except ScarplineError as error:
                self._stall(command, error)

        self._push(title, attempt)

    def _push(self, title: str, flip: Callable[[_Done], None]) -> None:
        self.history.push(_Done(plain_caption(title), lambda done: self._turns.take(partial(flip, done))))
        self.history.setActive()

    def _lock_history(self) -> None:
        """Undo waits for an edit that is being saved, or it would take back the one before."""
        if self._turns.is_slow and self.history.isActive():
            self._is_locked = True
            self._ws.undo.setActiveStack(None)  # type: ignore[arg-type]

    def _slow_work_began(self) -> None:
        self._ws.session.say(tr("Saving the edit…"))
        self._lock_history()

    def _came_to_rest(self) -> None:
        if self._is_locked and self._ws.undo.activeStack() is None:
            self.history.setActive()
        self._is_locked, self._copying = False, None
        QTimer.singleShot(0, self, self._drop_outdated)

    def _refuse_second_copy(self, item: Item) -> None:
        if item.recipe and (own := stand_in(self._ws.project, item.name)) != item.name:
            self._ws.canvas.layers.set_visible(item.name, False)
            self._ws.session.show(own)
            raise InputError(
                tr("'{name}' already has an edited copy, which is now shown.", name=item.name),
                tr("Make the edit there."),
            )

    def _open_own(self, item: Item, then: Callable[[Editor], object], failed: Failed) -> None:
        """Within a turn, get the editor of the item or, for a step's result, of a new copy of it."""
        project, known = self._ws.project, self._editors.get(item.name)
        if known and not item.recipe:
            then(known)
            return

        def read() -> Editor:
            own = editable_copy(project, item) if item.recipe else item
            return known.for_copy(own) if known else Editor(project, own.name)

        def adopt(editor: Editor) -> None:
            self._adopt(editor)
            if item.recipe:
                self._move_to_copy(item.name, editor.item.name)
            then(self._editors.get(editor.item.name, editor))

        self._copying = item.name if item.recipe else None
        self._turns.do(read, adopt, failed, slow=INVENTORY.holds(item) and INVENTORY.read(item).count > LARGE)

    def _move_to_copy(self, name: str, own: str) -> None:
        session, selection = self._ws.session, self._ws.session.selection
        self._ws.canvas.layers.set_visible(name, False)
        session.show(own)
        session.select(own, selection.ids if selection.item == name else ())
        session.say(
            tr(
                "Your edits are saved in the copy '{name}'. Running the step again does not replace it.",
                name=own,
            )
        )

    def _save(self, editor: Editor, edit: Edit, done: Callable[[Edit], object], failed: Failed) -> None:
        size = len(edit.changed) + len(edit.added)
        size += len(edit.entries) + len(edit.withdrawn) if isinstance(edit, Transfer) else 0
        is_many = size > MANY

        def show(saved: SavedEdit) -> None:
            reversal = editor.take_in(saved)
            self._show(editor, set(reversal.changed), anew=is_many)
            if is_many:
                self._ws.session.say(tr("The edit is saved."))
            done(reversal)

        self._turns.do(partial(editor.save, edit), show, failed, slow=is_many)

    def _show(self, editor: Editor, changed: set[int], *, anew: bool) -> None:
        name, layers, session = editor.item.name, self._ws.canvas.layers, self._ws.session
        gone = changed - editor.features.keys()
        if INVENTORY.holds(editor.item) and not anew:
            layers.patch(name, editor.table(sorted(changed - gone)), gone)
        else:
            layers.reload(name)
        if not layers.is_visible(name):
            layers.present(name)
        self.edited.emit(name, changed)
        if session.selection.item == name and (gone or not INVENTORY.holds(editor.item)):
            session.select(name, session.selection.ids - gone if INVENTORY.holds(editor.item) else ())
        session.refresh()
        if editor.item.layers[0].style.grouping:
            self._regroup(editor.item)

    def _regroup(self, item: Item) -> None:
        """A new type or year gets its own colour."""
        project, layer = self._ws.project, item.layers[0]
        options = StyleOptions(field=layer.style.field)

        def save(new: Layer) -> None:
            if (now := project.get(item.name)) and now.layers[0] == layer != new:
                self._ws.session.restyle(item.name, new)

        self._grouping.run(lambda _: restyled(project, item, layer, options), save, lambda _: None)

    def _stall(self, command: _Done, error: ScarplineError) -> None:
        """Qt moves on in the history even when an undo fails, so move it back."""
        self._ws.jobs.failed.emit(error)
        for index in range(self.history.count()):
            if self.history.command(index) is command:
                QTimer.singleShot(0, self, partial(self.history.setIndex, index + command.in_effect))

    def _adopt(self, editor: Editor) -> None:
        self._awaited = None
        if editor.item.name not in self._editors:
            if editor.is_current:
                self._editors[editor.item.name] = editor
            self.opened.emit()

    def _drop_outdated(self, *, in_turn: bool = False) -> None:
        for name, editor in list(self._editors.items()):
            if (self._turns.busy and not in_turn) or editor.is_current:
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
    def __init__(self, title: str, flip: Callable[[_Done], None]) -> None:
        """`flip` turns `in_effect` once it has succeeded."""
        super().__init__(title)
        self._flip, self.in_effect = flip, True

    def undo(self) -> None:
        if self.in_effect:
            self._flip(self)

    def redo(self) -> None:
        if not self.in_effect:
            self._flip(self)


def _planned(plan: Callable[[Editor], Edit], editor: Editor, overtaken: bool) -> Edit:
    try:
        return plan(editor)
    except KeyError as error:
        if overtaken:  # The edit that it waited for has deleted its landslide.
            raise _overtaken() from error
        raise


def _overtaken() -> InputError:
    return InputError(
        tr("Another edit changed some of these landslides first, so this edit was not saved."),
        tr("Try again."),
    )
