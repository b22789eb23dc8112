"""Small parts that every panel is made of. All of them show users' text as plain text."""

from __future__ import annotations

import html
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QColor, QFont, QIcon, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QTabWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from engine.text import Words, tr
from gui import theme

if TYPE_CHECKING:
    from engine.project import Project

SPACING, LABEL_WIDTH = 8, 119
LEFT, RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
USUAL_ALPHABET = 165
"""Pixels from a to z."""
# The size of each role's letters against the system's, and whether they are bold.
FONTS = {"heading": (1.0, True), "verdict": (1.15, False), "title": (1.3, True), "display": (2.4, True)}


def plain_tip(text: Words) -> str:
    """A tooltip that wraps, and in which no character is markup."""
    return f"<p style='white-space:pre-wrap'>{html.escape(str(text))}</p>" if text else ""


def plain_caption(text: Words) -> str:
    """For buttons, tabs and menus, where an ampersand would mark a shortcut."""
    return str(text).replace("&", "&&")


def label(text: Words = "", role: str = "body", *, wrap: bool = True) -> QLabel:
    """Roles: body, muted, warning, good, heading, verdict, title, display."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(str(text))
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    if wrap:
        made.setMinimumWidth(1)  # or one long word would widen the whole panel
    if role in FONTS:
        scale, bold = FONTS[role]
        font = made.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        made.setFont(font)
    return made


class ElidedLabel(QLabel):
    """One line that gives way, with an ellipsis, instead of widening its place."""

    def __init__(self, role: str = "body") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setFont(label(role=role).font())
        self.setProperty("role", role)
        self.setMinimumWidth(1)

    def paintEvent(self, event: object) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
            painter.drawText(self.rect(), self.alignment(), text)


def for_font(widget: QWidget, pixels: int) -> int:
    """A width that was chosen for the usual font, widened with the system's."""
    return round(pixels * max(1.0, widget.fontMetrics().horizontalAdvance(ascii_lowercase) / USUAL_ALPHABET))


def resize_on_screen(window: QWidget, size: QSize) -> None:
    """Leaves room for the window's frame."""
    window.resize(size.boundedTo(window.screen().availableSize() * 0.9))


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet selects by."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def button(
    text: Words, on_click: Callable[[], object], icon: str | None = None, primary: bool = False
) -> QPushButton:
    made = QPushButton(plain_caption(text))
    made.setProperty("primary", primary)
    if icon:
        made.setIcon(theme.icon(icon, "paper" if primary else "ink"))
    made.clicked.connect(lambda: on_click())
    return made


def icon_button(icon: str, tip: Words, on_click: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIcon(theme.icon(icon))
    made.setToolTip(plain_tip(tip))
    made.setAccessibleName(str(tip))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: on_click())
    return made


def command(
    owner: QWidget, text: Words, act: Callable[[], object], keys: str | None = None, icon: str | None = None
) -> QAction:
    """For a menu or a tool bar."""
    made = QAction(str(text), owner)
    made.setShortcut(keys or "")
    if icon:
        made.setIcon(theme.icon(icon))
    made.triggered.connect(lambda: act())
    return made


def untinted(picture: QPixmap) -> QIcon:
    """An icon that keeps its colours in a selected row."""
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon


def swatch(colour: str) -> QIcon:
    picture = QPixmap(14, 14)
    picture.fill(QColor(colour))
    return untinted(picture)


def row(*widgets: QWidget | None) -> QWidget:
    """Side by side; None stands for stretchable space."""
    made = QWidget()
    layout = QHBoxLayout(made)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    for widget in widgets:
        if widget is None:
            layout.addStretch(1)
        else:
            layout.addWidget(widget, int(isinstance(widget, QLabel) and widget.wordWrap()))
    return made


def labelled(caption: Words, field: QWidget, *after: QWidget) -> QWidget:
    """A row whose field lines up with those of every form."""
    text = label(caption)
    text.setFixedWidth(for_font(text, LABEL_WIDTH))
    field.setAccessibleName(str(caption))
    return row(text, field, *after)


def column(owner: QWidget, margin: int = 0, spacing: int = SPACING) -> QVBoxLayout:
    layout = QVBoxLayout(owner)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    return layout


def framed(role: str) -> QFrame:
    """A `card`, or a `rule` between sections."""
    made = QFrame()
    made.setProperty("role", role)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def clear_layout(layout: QLayout) -> None:
    while entry := layout.takeAt(0):
        if widget := entry.widget():
            widget.hide()
            widget.deleteLater()


class Expander(QWidget):
    """A heading that opens to show `body`."""

    def __init__(self, title: Words) -> None:
        super().__init__()
        self.header = QToolButton()
        self.header.setText(plain_caption(title))
        self.header.setCheckable(True)
        self.header.setProperty("role", "fold")
        self.header.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.header.setIconSize(QSize(14, 14))
        self.header.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.header.toggled.connect(self.set_open)
        self._content = QWidget()
        self.body = column(self._content)
        layout = column(self, spacing=4)
        layout.addWidget(self.header)
        layout.addWidget(self._content)
        self.set_open(False)

    def set_open(self, opened: bool) -> None:
        self.header.setChecked(opened)
        self.header.setIcon(theme.icon("down" if opened else "right", "muted"))
        self._content.setVisible(opened)


class TabWidget(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        for scroller in self.tabBar().findChildren(QToolButton):  # Qt names them in English.
            leftward = scroller.objectName() == "ScrollLeftButton"
            scroller.setAccessibleName(tr("Previous tabs") if leftward else tr("Next tabs"))


class ComboBox(QComboBox):
    """Shrinks to fit a narrow panel, and does not change as the panel scrolls under the pointer."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setMaxVisibleItems(16)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def set_choices(self, choices: Mapping[Any, Words], default: object = None) -> None:
        """Values and their texts. The choice is kept where it can be, and nothing is signalled."""
        texts = [(value, str(text)) for value, text in choices.items()]
        if texts != [(self.itemData(n), self.itemText(n)) for n in range(self.count())]:
            before = self.currentData()
            with QSignalBlocker(self):
                self.clear()
                for value, text in texts:
                    self.addItem(text, value)
                self.setCurrentIndex(max(0, self.findData(before if before in choices else default)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long choice off, and what remains could pass for all of it."""
        if self.isEditable() or self.currentIndex() < 0:
            super().paintEvent(event)
            return
        option: Any = QStyleOptionComboBox()
        self.initStyleOption(option)
        room = (
            self.style()
            .subControlRect(
                QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, self
            )
            .width()
        )
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, room
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 640))
        super().showPopup()


class ItemBox(ComboBox):
    """The project's items of some kinds. With `unset`, its first entry stands for none."""

    def __init__(self, kinds: Sequence[str], unset: Words | None = None) -> None:
        super().__init__()
        self.kinds, self._unset = tuple(kinds), unset

    def fill(self, project: Project) -> None:
        """Keeps the choice where it can, and signals only if it cannot."""
        before = self.name()
        unset: dict[str | None, Words] = {None: self._unset} if self._unset else {}
        self.set_choices({**unset, **{item.name: item.name for item in project.of_kind(*self.kinds)}})
        if self.name() != before:
            self.currentIndexChanged.emit(self.currentIndex())

    def follow_rename(self, old: str, new: str) -> None:
        if (index := self.findData(old)) >= 0:
            self.setItemData(index, new)
            self.setItemText(index, new)

    def name(self) -> str | None:
        return self.currentData()

    def set_name(self, name: str | None) -> None:
        self.setCurrentIndex(max(0, self.findData(name)))


def reveal(widget: QWidget) -> None:
    """Scroll a widget that has just appeared into view."""
    area = widget.parentWidget()
    while area and not isinstance(area, QScrollArea):
        area = area.parentWidget()
    if isinstance(area, QScrollArea):
        QTimer.singleShot(30, widget, partial(area.ensureWidgetVisible, widget, 0, 30))
