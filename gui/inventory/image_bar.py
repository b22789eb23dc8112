"""Images under the drawing: which to show, their contrast, and a swipe between two."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen, QRegion
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from engine.steps.detect.settings import likely_images
from engine.text import tr
from engine.workflow.kinds import IMAGE
from gui import theme
from gui.widgets import ItemBox, label, plain_tip
from gui.workspace import Workspace

HANDLE_WIDTH = 24
KEY_STEPS = {Qt.Key.Key_Left: -0.03, Qt.Key.Key_Right: 0.03}


class SwipeHandle(QWidget):
    """A widget of its own, so that it can be dragged while any tool is in hand."""

    moved = Signal()

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view, self.share = view, 0.5
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(tr("Swipe"))
        self.hide()

    def place(self) -> None:
        view = self._view
        self.setGeometry(round(self.share * view.width() - HANDLE_WIDTH / 2), 0, HANDLE_WIDTH, view.height())
        self.setMask(self._region())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._slide(self.mapToParent(event.position()).x() / self._view.width())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := KEY_STEPS.get(Qt.Key(event.key())):
            self._slide(self.share + step)
        else:
            event.ignore()

    def paintEvent(self, event: object) -> None:
        middle, colours = QRectF(self.rect()).center(), theme.colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(QRectF(middle.x() - 1, 0, 2, self.height()), QColor(colours.paper))
            painter.setPen(QPen(QColor(colours.accent if self.hasFocus() else colours.ink), 1.2))
            painter.setBrush(QColor(colours.paper))
            painter.drawEllipse(middle, 11, 11)
            for way in (-1, 1):
                painter.drawPolyline([middle + QPointF(x * way, y) for x, y in ((3, -4), (7, 0), (3, 4))])

    def _region(self) -> QRegion:
        """The line and the knob; beside them, clicks reach the map."""
        knob = QRegion(0, (self.height() - HANDLE_WIDTH) // 2 - 1, HANDLE_WIDTH, HANDLE_WIDTH + 2)
        return knob | QRegion(HANDLE_WIDTH // 2 - 3, 0, 6, self.height())

    def _slide(self, share: float) -> None:
        self.share = min(max(share, 0.01), 0.99)
        self.moved.emit()


class ImageBar(QWidget):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws.canvas)
        self._ws, self._layers = ws, ws.canvas.layers
        self._on_map: list[str] = []
        self.right, self.left = ItemBox([IMAGE.name]), ItemBox([IMAGE.name], tr("nothing"))
        self.contrast = QSlider(Qt.Orientation.Horizontal)
        self.contrast.setRange(0, 40)
        self.contrast.setValue(2)
        self.contrast.setToolTip(
            plain_tip(tr("How much of the darkest and brightest ground shows as black and white"))
        )
        self.handle = SwipeHandle(ws.canvas.view)
        self.handle.stackUnder(ws.canvas.legend)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 3, 8, 3)
        for text, widget in (
            (tr("Show"), self.right),
            (tr("Swipe from"), self.left),
            (tr("Contrast"), self.contrast),
        ):
            widget.setAccessibleName(text)
            layout.addWidget(label(text, "muted", wrap=False))
            layout.addWidget(widget, 1)
        self.hide()
        ws.canvas.add_bar(self)
        self.action = ws.canvas.add_toggle("swipe", tr("Images: swipe and contrast"), self._open, "Ctrl+B")
        for box in (self.left, self.right):
            box.currentIndexChanged.connect(self._show_images)
        self.contrast.valueChanged.connect(self._stretch)
        self.handle.moved.connect(self._swipe)
        ws.canvas.view_changed.connect(self._swipe)
        ws.session.changed.connect(self._offer)
        self._layers.changed.connect(self._notice_others)
        self._offer()

    def _offer(self) -> None:
        project, is_first = self._ws.project, self.right.count() < 2
        for box in (self.right, self.left):
            box.fill(project)
        names = [item.name for item in IMAGE.items(project)]
        self.action.setEnabled(bool(names))
        if is_first and len(names) > 1:
            before, after = likely_images(project)
            self.right.set_name(after := after or [name for name in names if name != before][-1])
            self.left.set_name(before or [name for name in names if name != after][-1])

    def _open(self, opened: bool) -> None:
        self.setVisible(opened)
        self._show_images()

    def _show_images(self) -> None:
        wanted = [] if self.isHidden() else [self.right.name(), self.left.name()]
        before, self._on_map = self._on_map, []
        names = [name for name in dict.fromkeys(wanted) if name]
        self._layers.set_clip("", None)
        for name in before:
            if name not in names:
                self._layers.set_visible(name, False)
        for name in names:
            self._layers.set_visible(name, True)
        self._on_map = names
        self.handle.setVisible(len(names) > 1)
        self._stretch()
        self._swipe()

    def _notice_others(self) -> None:
        """Close when an image was taken off the map elsewhere."""
        if not all(map(self._layers.is_visible, self._on_map)):
            self._on_map = []
            self.action.setChecked(False)
            self._open(False)

    def _stretch(self) -> None:
        clipped = self.contrast.value() / 4
        for name in self._on_map:
            self._layers.set_stretch(name, clipped / 5, 100 - clipped)

    def _swipe(self) -> None:
        if len(self._on_map) > 1:
            self.handle.place()
            left, bottom, right, top = self._ws.canvas.bounds()
            self._layers.set_clip(
                self._on_map[1], (left, bottom, left + self.handle.share * (right - left), top)
            )
