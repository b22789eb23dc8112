"""The map sheet, with a preview that follows its settings, and the atlas."""

from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton, QDialog, QSizePolicy

from engine.errors import ScarplineError
from engine.exports import ExportOptions, OutOfDateError
from engine.exports.contents import PICTURES
from engine.exports.details import name_of
from engine.exports.places import district_shapes
from engine.exports.results import main_subject
from engine.exports.sheet import Preview, preview_sheet
from engine.project import Item
from engine.text import msg, sentences, tr
from gui import theme
from gui.exports.base import ExportPanel
from gui.exports.language import documents_language
from gui.forms import SettingsForm
from gui.threads import Latest
from gui.widgets import ComboBox, button, column, label, labelled, row
from gui.workspace import Workspace

PREVIEW_PIXELS, PREVIEW_HEIGHT = 1500, 228
TYPING_MILLISECONDS = 250
# A district's value is its name after a space, which neither of these can be.
WHOLE, IN_VIEW = "whole", "view"


class Paper(QAbstractButton):
    """A picture, as large as fits."""

    def __init__(self, picture: QPixmap | None = None) -> None:
        super().__init__()
        self.picture = picture
        self.setAccessibleName(tr("Preview of the map sheet"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        return QSize(100, PREVIEW_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.picture:
            return
        ratio, smooth = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
        shown = self.picture.scaled(
            (self.size() - QSize(2, 2)) * ratio, Qt.AspectRatioMode.KeepAspectRatio, smooth
        )
        shown.setDevicePixelRatio(ratio)
        size = shown.deviceIndependentSize().toSize()
        left, top = (self.width() - size.width()) // 2, (self.height() - size.height()) // 2
        with QPainter(self) as painter:
            painter.drawPixmap(left, top, shown)
            painter.setPen(theme.colours().accent if self.hasFocus() else theme.colours().line)
            painter.drawRect(left - 1, top - 1, size.width() + 1, size.height() + 1)


class SheetPanel(ExportPanel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws)
        self.map, self.area, self.paper, self.caption = ComboBox(), ComboBox(), Paper(), label(role="muted")
        self.form = SettingsForm(ExportOptions, only=("paper", "orientation", "scale", "landslides", "pages"))
        self._chosen: str | None = None
        self._drawing, self._naming = Latest(self), Latest(self)
        self._pause = QTimer(self, singleShot=True, interval=TYPING_MILLISECONDS)
        self._pause.timeout.connect(self._draw)
        self.paper.setFixedHeight(PREVIEW_HEIGHT)
        self.paper.clicked.connect(self._enlarge)
        save = button(tr("Save the sheet…"), self.save, "export", primary=True)
        for widget in (
            labelled(tr("Map"), self.map),
            labelled(tr("Extent"), self.area),
            self.form,
            row(save, button(tr("Save an atlas…"), self.save_atlas), None),
            self.outcome,
            self.paper,
            self.caption,
        ):
            self.body.addWidget(widget)
        self._offer_areas([])
        self.map.activated.connect(lambda: self.choose(ws.project[self.map.currentData()]))
        self.area.currentIndexChanged.connect(self._redraw)
        self.form.changed.connect(self._redraw)
        ws.canvas.view_changed.connect(self._follow_view)

    def refresh(self) -> None:
        project = self.ws.project
        items = sorted((item for item in project.items if item.layers), key=lambda item: bool(item.output))
        self.map.clear()
        # Until the user picks one, the sheet follows the work from inventory to zoning.
        chosen = self._chosen if project.get(self._chosen or "") else main_subject(project).name
        self.map.set_choices({item.name: item.name for item in items}, chosen)
        self._naming.run(lambda _: sorted(district_shapes(project)), self._offer_areas, self.show_error)
        self._redraw()

    def leave(self) -> None:
        self._pause.stop()
        self._drawing.cancel()

    def choose(self, item: Item) -> None:
        self._chosen = item.name
        self.refresh()

    def save(self) -> None:
        if options := self._options():
            stem = f"{name_of(self.ws.project)} {options.district or ''} {options.map}"
            self.save_as("sheet", stem, PICTURES, options)

    def save_atlas(self) -> None:
        if options := self._options():
            self.save_as(
                "atlas", msg("{project} atlas", project=name_of(self.ws.project)), (".pdf",), options
            )

    def show_error(self, error: ScarplineError) -> None:
        typing_in = self.focusWidget()
        if not self.form.show_error(error):
            self.problem.show_error(error)
        elif typing_in:
            typing_in.setFocus()

    def _options(self) -> ExportOptions | None:
        area = self.area.currentData()
        where: dict[str, Any] = {WHOLE: {}, IN_VIEW: {"extent": self.ws.canvas.bounds()}}.get(
            area, {"district": area[1:]}
        )
        self.form.clear_error()
        self.problem.clear()
        try:
            return ExportOptions.parse({**self.form.values(), **where, "map": self.map.currentData()})
        except ScarplineError as error:
            self._no_preview(error)
            return None

    def _offer_areas(self, districts: list[str]) -> None:
        fixed = {WHOLE: tr("The whole area"), IN_VIEW: tr("What the map shows now")}
        self.area.set_choices(fixed | {f" {name}": name for name in districts})

    def _follow_view(self) -> None:
        if self.isVisible() and self.area.currentData() == IN_VIEW:
            self._redraw()

    def _redraw(self) -> None:
        self.caption.setText(tr("Drawing…"))
        self._drawing.cancel()
        self._pause.start()

    def _draw(self) -> None:
        project, language = self.ws.project, documents_language()
        if options := self._options():
            self._drawing.run(
                lambda progress: preview_sheet(project, options, PREVIEW_PIXELS, progress, language),
                self._drawn,
                self._no_preview,
            )

    def _drawn(self, preview: Preview) -> None:
        self.paper.picture = QPixmap()
        self.paper.picture.loadFromData(preview.png)
        self.paper.show()
        self.paper.update()
        self.caption.setText(sentences(preview.caption, tr("Click it to enlarge.")))

    def _no_preview(self, error: ScarplineError) -> None:
        self.paper.picture = None
        self.paper.hide()
        self.caption.clear()
        if isinstance(error, OutOfDateError):
            error = ScarplineError(error.cause, tr("When you save the sheet, you can update it first."))
        self.show_error(error)

    def _enlarge(self) -> None:
        if picture := self.paper.picture:
            dialog, paper = QDialog(self), Paper(picture)
            dialog.setWindowTitle(tr("Map sheet"))
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            paper.clicked.connect(dialog.accept)
            column(dialog, margin=6).addWidget(paper)
            room = self.screen().availableSize() * 0.9
            dialog.resize(picture.size().scaled(room, Qt.AspectRatioMode.KeepAspectRatio))
            dialog.open()
