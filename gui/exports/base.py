"""What every export in the window goes through: choose a place, ask where needed, write, and tell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from engine.errors import ScarplineError
from engine.exports import ExistsError, ExportOptions, OutOfDateError, export
from engine.exports.contents import DOCUMENTS, FORMATS, PICTURES, TABLES, format_of
from engine.io.printable import file_stem
from engine.offline import users_network_settings
from engine.progress import Progress
from engine.text import Words, speaking, tr, trn
from engine.workflow.runner import update
from gui import dialogs
from gui.exports.language import documents_language
from gui.forms import SettingsForm
from gui.panels import Panel
from gui.widgets import button, column, framed, label, reveal, row
from gui.workspace import Workspace

OPENED_BY_THE_SYSTEM = (*DOCUMENTS, *PICTURES, *TABLES, ".kmz")


@dataclass(frozen=True)
class Order:
    name: str
    target: Path
    options: ExportOptions
    overwrite: bool = False
    update_first: tuple[str, ...] = ()


class ExportPanel(Panel):
    """Add `outcome` to the body, where the result of an export is to be told."""

    def __init__(self, ws: Workspace, title: str = "", about: str = "") -> None:
        super().__init__(ws, title, about)
        self.written: Path | None = None
        self.outcome, self.told, self.notes = framed("card"), label(role="good"), label(role="warning")
        self._open = button(tr("Open"), lambda: self._launch(self.written), "open")
        self._show = button(tr("Show the folder"), lambda: self._launch(self.written and self.written.parent))
        layout = column(self.outcome, margin=8, spacing=6)
        for widget in (self.told, self.notes, row(self._open, self._show, None)):
            layout.addWidget(widget)
        self.outcome.hide()
        self.datum_form: SettingsForm | None = None
        self._asking: Order

    def save_as(self, name: str, stem: Words, formats: Sequence[str], options: ExportOptions) -> None:
        with speaking(documents_language()):
            stem = str(stem)
        filters = ";;".join(f"{FORMATS[suffix]} (*{suffix})" for suffix in formats)
        if chosen := dialogs.choose_save_file(self, tr("Export"), file_stem(stem) + formats[0], filters):
            target = chosen if format_of(chosen) in FORMATS else chosen.with_name(chosen.name + formats[0])
            # The dialog has asked about the name it was given, and about no other.
            self.start(Order(name, target, options, overwrite=target == chosen and chosen.exists()))

    def start(self, order: Order) -> None:
        project, notices = self.ws.project, list[str]()
        language = documents_language(notices.append)
        if self.datum_form:
            self.datum_form.clear_error()
            order = replace(order, options=order.options.model_copy(update=self.datum_form.values()))

        def work(progress: Progress) -> list[Path]:
            share = 1 / (len(order.update_first) + 1)
            for done, name in enumerate(order.update_first):
                update(project, progress.part(done * share, (done + 1) * share), name)
            exporting = replace(
                progress.part(1 - share, 1), on_notice=lambda notice: notices.append(str(notice))
            )
            return export(
                project,
                order.name,
                order.target,
                order.options,
                overwrite=order.overwrite,
                language=language,
                progress=exporting,
            )

        self.problem.clear()
        self.outcome.hide()
        done, failed = partial(self._done, order, notices), partial(self._failed, order)
        self.ws.jobs.start(tr("Exporting {file}", file=order.target.name), work, done, failed)

    def show_error(self, error: ScarplineError) -> None:
        self.problem.show_error(error)

    def _done(self, order: Order, notices: list[str], files: list[Path]) -> None:
        self.written = order.target if order.name == "handover" else files[0]
        if order.name == "handover":
            text = trn(
                "Wrote {count} file to {folder}.",
                "Wrote {count} files to {folder}.",
                len(files),
                folder=order.target.name,
            )
        elif beside := [file.name for file in files[1:]]:
            text = tr("Wrote {path}, with {others}.", path=files[0].name, others=beside)
        else:
            text = tr("Wrote {path}.", path=files[0].name)
        self.told.setText(text)
        self.notes.setText("\n".join(dict.fromkeys(notices)))
        self.notes.setVisible(bool(notices))
        self._open.setVisible(order.name == "handover" or format_of(self.written) in OPENED_BY_THE_SYSTEM)
        self._show.setVisible(order.name != "handover")
        self.outcome.show()
        reveal(self.outcome)
        self.ws.session.say(tr("Wrote {path}.", path=self.written))

    def _failed(self, order: Order, error: ScarplineError) -> None:
        if isinstance(error, ExistsError):
            if dialogs.confirm(self, tr("Replace it?"), error.cause, tr("Replace")):
                self.start(replace(order, overwrite=True))
        elif isinstance(error, OutOfDateError) and not order.update_first:
            if dialogs.confirm(self, tr("Update it first?"), error.cause, tr("Update and export")):
                self.start(replace(order, update_first=error.names))
        else:
            if error.field == "datum_shift":
                self._ask_for_datum_shift(order, error)
            else:
                self.show_error(error)
            if not self.isVisible():
                self.ws.jobs.failed.emit(error)

    def _ask_for_datum_shift(self, order: Order, error: ScarplineError) -> None:
        """Few projects need the field, so it appears only with the question."""
        self._asking = order
        if not self.datum_form:
            self.datum_form = SettingsForm(ExportOptions, only=("datum_shift",))
            self.datum_form.answered.connect(lambda: self.start(self._asking))
            self.body.addWidget(self.datum_form)
        self.datum_form.show_error(error)

    def _launch(self, path: Path | None) -> None:
        if path:
            with users_network_settings():
                QDesktopServices.openUrl(QUrl.fromLocalFile(str(path)))
