"""Add a file in any role. A table or a layer opens in a preview; of a raster, only what is open is asked."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from engine.errors import ScarplineError
from engine.imports.add import add_file
from engine.imports.options import ROLES, AddOptions, ColumnOptions
from engine.io.file_kinds import are_photos, is_vector
from engine.project import Item
from engine.text import Words, listed, sentences, tr
from engine.workflow.registry import describe
from gui import dialogs
from gui.forms import SettingsForm
from gui.jobs import Job
from gui.panels.base import Panel
from gui.panels.preview import PreviewDialog
from gui.widgets import ComboBox, button, clear_layout, column, framed, icon_button, label, reveal, row
from gui.workspace import Workspace


class ImportPanel(Panel):
    imported = Signal(object)
    abandoned = Signal()

    def __init__(
        self,
        ws: Workspace,
        roles: str | Sequence[str],
        title: Words | None = None,
        about: Words = "",
        *,
        lists_items: bool = True,
    ) -> None:
        self.roles = (roles,) if isinstance(roles, str) else tuple(roles)
        several = len(self.roles) > 1
        if title is None:
            title = "" if several else ROLES[self.roles[0]].title
        super().__init__(ws, title, about)
        self.paths: list[Path] = []
        self.job: Job | None = None
        self.preview: PreviewDialog | None = None
        self._lists_items, self._tried = lists_items, False
        self.role_box = ComboBox()
        self.role_box.setAccessibleName(tr("What the file holds"))
        for role in self.roles:
            self.role_box.addItem(str(ROLES[role].title), role)
        self._about_role = label(role="muted")
        self.choose_button = button(tr("Add file…"), self._choose, "add")
        self._file_names = label(role="heading")
        self.import_button = button(tr("Import"), self._import, "import", primary=True)
        self._pending = row(
            self._file_names,
            self.import_button,
            icon_button("close", tr("Leave this file out"), self._abandon),
        )
        self._pending_note = label(
            tr("This file is not in the project yet. Import it, or leave it out."), "warning"
        )
        self.form = SettingsForm(
            AddOptions,
            hidden=ColumnOptions.model_fields,
            fold_title=tr("Import options"),
            folded=AddOptions.model_fields,
        )
        self.form.answered.connect(lambda: None if self.preview else self._import())
        self._items = QWidget()
        self._list = column(self._items, spacing=4)
        self._chooser = chooser = row(self.role_box, self.choose_button, *([] if several else [None]))
        head = (chooser, self._about_role) if several else (self._about_role, chooser)
        for widget in (*head, self._pending, self._pending_note, self.problem, self.form, self._items):
            self.body.addWidget(widget)
        self.role_box.setVisible(several)
        self._about_role.setVisible(several or not about)
        self.role_box.currentIndexChanged.connect(self._describe_role)
        self._describe_role()

    @property
    def role(self) -> str:
        return self.role_box.currentData()

    def add_beside_chooser(self, widget: QWidget) -> None:
        buttons = self._chooser.layout()
        assert isinstance(buttons, QHBoxLayout)
        buttons.insertWidget(buttons.indexOf(self.choose_button) + 1, widget)

    def offer(self, paths: Sequence[Path], role: str | None = None) -> None:
        """Take files without importing them yet."""
        if self._tried:  # Answers about one file must not pass to the next.
            self._forget()
        self.paths = [Path(path) for path in paths]
        if role:
            self.role_box.setCurrentIndex(self.roles.index(role))
        self._show_pending()

    def import_files(self, paths: Sequence[Path], role: str | None = None) -> None:
        self.offer(paths, role)
        self._import()

    def refresh(self) -> None:
        clear_layout(self._list)
        kinds = [ROLES[role].kind for role in self.roles] if self._lists_items else []
        items = [item for item in self.ws.project.of_kind(*kinds) if not item.recipe]
        for item in items:
            self._list.addWidget(self._card(item))
        self._items.setVisible(bool(items))

    def advance(self, proceed: Callable[[], None]) -> None:
        if self.job:
            self.job.ended.connect(lambda: None if self.paths else proceed())
        elif self.paths:
            self._pending_note.setVisible(True)
            reveal(self._pending_note)
        else:
            proceed()

    def _card(self, item: Item) -> QWidget:
        card = framed("card")
        layout = column(card, margin=8, spacing=0)
        show = icon_button("map", tr("Show on the map"), partial(self.ws.session.show, item.name))
        remove = icon_button(
            "remove", tr("Remove from the project"), partial(self.ws.commands.remove, item.name)
        )
        layout.addWidget(row(label(item.name, "heading"), show, remove))
        origin = tr("From {file}.", file=item.origin) if item.origin else None
        layout.addWidget(label(sentences(describe(self.ws.project, item).verdict, origin), "muted"))
        return card

    def _choose(self) -> None:
        filters = dialogs.RASTERS if self.role == "image" else dialogs.ANY_DATA
        if paths := dialogs.choose_files(self, str(ROLES[self.role].title), filters):
            self.import_files(paths)

    def _import(self) -> None:
        if not self.paths or self.job or not self.role:
            return
        self.problem.clear()
        self.form.clear_error()
        self._tried = True
        if not self.preview and self._has_preview():
            self.preview = PreviewDialog(self, self.ws.project, self.role, self.paths, self.form)
            self.preview.confirmed.connect(self._import)
            self.preview.rejected.connect(self._abandon)
            self.preview.open()
            return
        project, role, paths = self.ws.project, self.role, self.paths
        values = (self.preview or self.form).values()
        self.job = self.ws.jobs.start(
            tr("Importing {file}", file=paths[0].name),
            lambda progress: add_file(project, role, paths, AddOptions.parse(values), progress),
            self._done,
            self._failed,
        )
        self.job.ended.connect(self._ended)
        self._show_pending()

    def _has_preview(self) -> bool:
        path = self.paths[0]
        return (
            self.role not in (None, "image")
            and path.exists()
            and not are_photos(self.paths)
            and is_vector(path)
        )

    def _done(self, item: Item) -> None:
        self._forget()
        self.ws.session.show(item.name)
        self.imported.emit(item)

    def _failed(self, error: ScarplineError) -> None:
        if not self.isVisible():
            self.ws.jobs.failed.emit(error)
        if self.preview:
            self.preview.show_error(error)
        elif not self.form.show_error(error):
            self.problem.show_error(error)

    def _ended(self) -> None:
        self.job = None
        self._show_pending()

    def _abandon(self) -> None:
        if self.job:
            self.job.cancel()
        self._forget()
        self.abandoned.emit()

    def _forget(self) -> None:
        self.paths, self._tried = [], False
        if self.preview:
            self.preview.let_go()
            self.preview = None
            self.body.insertWidget(self.body.indexOf(self.problem) + 1, self.form)
        self.form.reset()
        self.form.fold.set_open(False)
        self.problem.clear()
        self._show_pending()

    def _describe_role(self) -> None:
        self._about_role.setText(str(ROLES[self.role].about) if self.role else "")
        self._show_pending()

    def _show_pending(self) -> None:
        self._file_names.setText(listed([path.name for path in self.paths]))
        self._pending.setVisible(bool(self.paths))
        self._pending_note.hide()
        self.import_button.setEnabled(self.job is None and self.role_box.currentIndex() >= 0)
        self.choose_button.setEnabled(self.job is None)
        if self.preview:
            self.preview.import_button.setEnabled(self.job is None)
