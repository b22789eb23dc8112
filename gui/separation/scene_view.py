"""A 3D view that is turned by dragging or with the arrow keys."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.separation.scene import Scene, view_axes
from engine.text import tr
from gui import theme

DEGREES_A_PIXEL, DEGREES_A_KEY = 0.5, 10
SMALL_PIXELS = 300_000
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
ZOOM_KEYS = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}


class SceneView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self.bearing, self.tilt, self.zoom = 0.0, 25.0, 1.0
        self._held = QPointF()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 100)
        self.setAccessibleName(tr("3D view of the landslide. The arrow keys turn it."))

    def set_scene(self, scene: Scene | None) -> None:
        """The view stays as it was turned while the ground is the same."""
        before, self.scene = self.scene, scene
        if scene and not (before and np.array_equal(before.nodes, scene.nodes, equal_nan=True)):
            self.face_slope()
        self.update()

    def face_slope(self) -> None:
        self.bearing, self.tilt, self.zoom = (self.scene.facing if self.scene else 0) + 25, 32.0, 1.0
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.scene:
            return
        # A small picture is drawn twice as fine and scaled down, which smooths its edges.
        size = self.size() * max(
            self.devicePixelRatioF(), 2 if self.width() * self.height() < SMALL_PIXELS else 1
        )
        pixels = self.scene.picture(self.bearing, self.tilt, size.width(), size.height(), self.zoom)
        image = QImage(pixels.data, size.width(), size.height(), QImage.Format.Format_RGBA8888_Premultiplied)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.rect(), image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.colours().ink), 1.5))
            right, up, _ = view_axes(self.bearing - self.scene.north, self.tilt)[:, 1]
            middle, north = QPointF(self.width() - 34, self.height() - 34), QPointF(right, -up)
            painter.drawEllipse(middle, 16, 16 * np.sin(np.radians(self.tilt)))
            painter.drawLine(middle, middle + north * 16)
            letter = middle + north * 16 + north * (9 / max(np.hypot(right, up), 1e-6))
            painter.drawText(
                QRectF(letter.x() - 10, letter.y() - 10, 20, 20), Qt.AlignmentFlag.AlignCenter, tr("N")
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._held = (event.position() - self._held) * DEGREES_A_PIXEL, event.position()
        self._turn(moved.x(), moved.y())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.face_slope()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._magnify(event.angleDelta().y() / 120)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in ARROWS:
            self._turn(*(DEGREES_A_KEY * step for step in ARROWS[key]))
        elif key in ZOOM_KEYS:
            self._magnify(ZOOM_KEYS[key])
        else:
            super().keyPressEvent(event)

    def _turn(self, sideways: float, upwards: float) -> None:
        self.bearing, self.tilt = (self.bearing + sideways) % 360, min(max(self.tilt + upwards, 2), 90)
        self.update()

    def _magnify(self, steps: float) -> None:
        self.zoom = min(max(self.zoom * 1.15**steps, 0.5), 5)
        self.update()
