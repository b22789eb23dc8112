"""The legend, the scale bar and the north arrow, which lie over the map and let the mouse through."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import zip_longest

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetrics, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QLabel, QWidget

from engine.figures.colours import ramp_colours
from engine.figures.maps import length_text, round_down
from engine.north import compass_at
from engine.project import Style
from engine.text import Message, quantity, tr, trn
from gui.canvas.painting import as_image
from gui.canvas.runs import AREAS, LINES, POINTS
from gui.canvas.view import MapWidget
from gui.theme import colours
from gui.widgets import LEFT, RIGHT, for_font

MARGIN, PAD, SWATCH, LAYER_GAP = 8, 7, 14, 6
LEGEND_WIDTH, MOST_LINES = 164, 3
MOST_CLASSES = 10
LONGEST_BAR = 130
ARROW_RADIUS = 11
ARROW = ((0, -ARROW_RADIUS), (5, 10), (0, 5), (-5, 10))

Line = Callable[[QPainter, QRectF], None]


class _Card(QLabel):
    """Drawn once into a picture, so that a pan costs no Python."""

    def __init__(self, view: MapWidget) -> None:
        super().__init__(view)
        self.view = view
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.9)
        self.setFont(font)
        self.line = self.fontMetrics().height() + 1

    def draw(self, width: float, height: float, content: Callable[[QPainter], None]) -> None:
        ratio = self.devicePixelRatioF()
        picture = QPixmap(round(width * ratio), round(height * ratio))
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.transparent)
        paper = QColor(colours().paper)
        paper.setAlphaF(0.9)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self.font())
            painter.setPen(QColor(colours().line))
            painter.setBrush(paper)
            painter.drawRoundedRect(QRectF(0.5, 0.5, width - 1, height - 1), 4, 4)
            painter.setPen(QColor(colours().ink))
            content(painter)
        self.setPixmap(picture)
        self.resize(round(width), round(height))


class ScaleBar(_Card):
    """With the arrow to true north, which need not be the top of the grid."""

    metres = 0.0
    north_angle = 0
    """Degrees clockwise from the top."""

    def follow_north(self) -> None:
        """Near a pole, north turns as the map is panned."""
        if self._north() != self.north_angle:
            self.refresh()

    def refresh(self) -> None:
        self.metres, self.north_angle = round_down(LONGEST_BAR * self.view.pixel), self._north()
        letter, base = tr("N"), self.line + 11.0
        pivot = QPointF(
            PAD + self.fontMetrics().horizontalAdvance(letter) + ARROW_RADIUS + 2, (base + PAD) / 2
        )
        length, left = self.metres / self.view.pixel, pivot.x() + ARROW_RADIUS + PAD

        def content(painter: QPainter) -> None:
            painter.drawText(QRectF(PAD, 0, left, base + PAD), LEFT, letter)
            painter.drawText(
                QRectF(left, 4, length, self.line), Qt.AlignmentFlag.AlignCenter, length_text(self.metres)
            )
            painter.setPen(QPen(QColor(colours().ink), 1.4, j=Qt.PenJoinStyle.MiterJoin))
            ends = ((left, base - 5), (left, base), (left + length, base), (left + length, base - 5))
            painter.drawPolyline([QPointF(*point) for point in ends])
            painter.setBrush(QColor(colours().ink))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.translate(pivot)
            painter.rotate(self.north_angle)
            painter.drawPolygon([QPointF(*point) for point in ARROW])

        self.draw(left + length + PAD + 2, base + PAD, content)
        self.move(MARGIN, self.view.height() - self.height() - MARGIN)

    def _north(self) -> int:
        """At the middle of the view, or at the nearest place on the DEM."""
        grid, (x, y) = self.view.grid, self.view.centre
        left, bottom, right, top = grid.bounds
        return round(float(compass_at(grid, min(max(x, left), right), min(max(y, bottom), top)).north_angle))


class Legend(_Card):
    def __init__(self, view: MapWidget) -> None:
        super().__init__(view)
        self.wanted = True
        self._width = for_font(view, LEGEND_WIDTH)
        view.covered = self._width + MARGIN
        self.texts: list[str] = []
        self.keys: dict[Message, Style | None] = {}

    def refresh(self, layers: list[tuple[str, Style, int]]) -> None:
        """Each with the dimension of its shapes. The top layer comes first; what does not fit is left off."""
        self.texts = []
        lines: list[tuple[int, Line]] = []
        top, lowest = PAD, self.view.height() - 2 * MARGIN - PAD - self.line
        keys = [(str(title), style, AREAS) for title, style in self.keys.items() if style]
        entries = keys + layers
        for (title, style, dimension), below in zip_longest(entries, [style for _, style, _ in entries[1:]]):
            # Layers in the same colours share one list of them, under all their titles.
            shares_list = bool(style.classes) and style == below
            for line in self._title(title) if shares_list else self._lines(title, style, dimension):
                if top <= lowest:
                    lines.append((top, line))
                elif lines:
                    lines[-1] = lines[-1][0], partial(_write, "…")
                top += self.line
            top += LAYER_GAP * (not shares_list)

        def content(painter: QPainter) -> None:
            for top, line in lines:
                painter.save()
                line(painter, QRectF(PAD, top, self._width - 2 * PAD, self.line))
                painter.restore()

        self.draw(self._width, (lines[-1][0] if lines else 0) + self.line + PAD, content)
        self.move(self.view.width() - self._width - MARGIN, MARGIN)
        self.setVisible(self.wanted and bool(lines))

    def _lines(self, title: str, style: Style, dimension: int) -> Iterator[Line]:
        title = tr("{title} ({unit})", title=title, unit=style.unit) if style.unit else title
        if style.kind in ("shapes", "hatch") and not style.classes:
            yield from self._entry(title, style.colour, style, dimension)
            return
        yield from self._title(title)
        if style.kind == "ramp":
            yield partial(_ramp, style)
            low, high = style.ends or (quantity(style.low, ""), quantity(style.high, ""))
            yield partial(_ends, (str(low), str(high)))
        hidden = len(style.classes) - MOST_CLASSES
        for category in style.classes[: MOST_CLASSES + (hidden == 1)]:
            yield from self._entry(str(category.label), category.colour, style, dimension)
        if hidden > 1:
            yield partial(_write, trn("and {count:,} more", "and {count:,} more", hidden))

    def _title(self, title: str) -> Iterator[Line]:
        self.texts.append(title)
        yield from (partial(_write, text, bold=True) for text in self._wrapped(title, _bold(self.font())))

    def _entry(self, label: str, colour: str, style: Style, dimension: int) -> Iterator[Line]:
        self.texts.append(label)
        first, *rest = self._wrapped(label, self.font(), SWATCH + 6)
        yield partial(_swatch, first, colour, style, dimension)
        yield from (partial(_write, text, indent=SWATCH + 6) for text in rest)

    def _wrapped(self, text: str, font: QFont, indent: int = 0) -> list[str]:
        """The last line takes all that is left, and is cut when it is drawn."""
        room, width_of = self._width - 2 * PAD - indent, QFontMetrics(font).horizontalAdvance
        first, *words = text.split(" ")
        lines = [first]
        for word in words:
            if len(lines) < MOST_LINES and width_of(f"{lines[-1]} {word}") >= room:
                lines.append(word)
            else:
                lines[-1] += f" {word}"
        return lines


class Hint(QLabel):
    """What the tool in hand expects."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setProperty("role", "hint")
        self.setWordWrap(True)
        self.hide()

    def say(self, text: str, room: int) -> None:
        self.setText(text)
        width = min(self.fontMetrics().horizontalAdvance(text) + 28, room - 2 * MARGIN)
        self.setGeometry(MARGIN, MARGIN, width, self.heightForWidth(width))
        self.setVisible(bool(text))


def _bold(font: QFont) -> QFont:
    bold = QFont(font)
    bold.setWeight(QFont.Weight.DemiBold)
    return bold


def _write(text: str, painter: QPainter, box: QRectF, *, bold: bool = False, indent: int = 0) -> None:
    box = box.adjusted(indent, 0, 0, 0)
    if bold:
        painter.setFont(_bold(painter.font()))
    painter.drawText(
        box, LEFT, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    )


def _swatch(text: str, colour: str, style: Style, dimension: int, painter: QPainter, box: QRectF) -> None:
    _write(text, painter, box, indent=SWATCH + 6)
    wash = QColor(colour)
    wash.setAlphaF(style.fill if style.kind == "shapes" else 1.0)
    patch = QRectF(box.left() + 0.5, box.center().y() - 5, SWATCH, 10)
    if style.kind in ("shapes", "hatch"):
        painter.fillRect(patch, QColor("#e8e8e8"))  # the map's ground, which is light in either theme
    if dimension == LINES:
        painter.setPen(QPen(QColor(colour), 2, c=Qt.PenCapStyle.FlatCap))
        painter.drawLine(
            QPointF(patch.left(), patch.center().y()), QPointF(patch.right(), patch.center().y())
        )
        return
    if dimension == POINTS:
        painter.setPen(QColor(style.outline or "white"))
        painter.setBrush(QColor(colour))
        painter.drawEllipse(patch.center(), 4, 4)
        return
    painter.setPen(QColor(style.outline or colour))
    painter.setBrush(QBrush(wash, Qt.BrushStyle.BDiagPattern) if style.kind == "hatch" else wash)
    painter.drawRect(patch)


def _ramp(style: Style, painter: QPainter, box: QRectF) -> None:
    painter.drawImage(box.adjusted(0, 4, 0, -1), as_image(ramp_colours(style.ramp)[None]))


def _ends(ends: tuple[str, str], painter: QPainter, box: QRectF) -> None:
    painter.drawText(box, LEFT, ends[0])
    painter.drawText(box, RIGHT, ends[1])
