"""The start page."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from engine import __version__
from engine.text import tr
from gui import theme
from gui.shell.language import language_choices
from gui.widgets import ComboBox, column, for_font, icon_button, label, plain_tip, row

RECENT, MOST_RECENT = "files/recent", 8
PAGE_WIDTH = 780


def recent_projects() -> list[Path]:
    return [Path(text) for text in str(QSettings().value(RECENT, "")).splitlines()]


def remember_project(folder: Path, *, keep: bool = True) -> None:
    folders = [folder] * keep + [other for other in recent_projects() if other != folder]
    QSettings().setValue(RECENT, "\n".join(map(str, folders[:MOST_RECENT])))


class CentredPage(QScrollArea):
    """Fill `body`. It hangs from the top, so that no button moves away as a message appears below it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        sheet, content = QWidget(), QWidget()
        content.setMaximumWidth(for_font(self, width))
        self.body = column(content)
        across = QHBoxLayout()
        across.addStretch(1)
        across.addWidget(content, 100)
        across.addStretch(1)
        layout = column(sheet, margin=20)
        layout.addSpacing(self.screen().availableSize().height() // 14)
        layout.addLayout(across)
        layout.addStretch(1)
        self.setWidget(sheet)
        self.setWidgetResizable(True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)


class StartPage(CentredPage):
    example_wanted, new_wanted, open_wanted = Signal(), Signal(), Signal()
    project_chosen, language_chosen = Signal(object), Signal(str)

    def __init__(self, language: str) -> None:
        super().__init__(PAGE_WIDTH)
        layout = self.body
        logo = QLabel()
        logo.setPixmap(theme.application_icon().pixmap(64, 64))
        logo.setContentsMargins(0, 0, 10, 0)
        names = QWidget()
        heading = column(names, spacing=0)
        heading.addWidget(label("Scarpline", "display", wrap=False))
        heading.addWidget(
            label(tr("Map landslides, test a susceptibility model, and zone your area."), "muted")
        )
        heads = QHBoxLayout()
        heads.addWidget(logo)
        heads.addWidget(names, 1)
        layout.addLayout(heads)
        layout.addSpacing(18)
        self.example_button = _card(
            "map",
            tr("Open the example"),
            tr("A synthetic valley with all its data. Press Next on each page to make a map."),
            self.example_wanted.emit,
        )
        self.new_button = _card(
            "add",
            tr("New project"),
            tr("Begin with a DEM of your study area. You can also drop one on this window."),
            self.new_wanted.emit,
        )
        self.open_button = _card(
            "open",
            tr("Open a project"),
            tr("Continue your work, or a colleague's. A project is one folder."),
            self.open_wanted.emit,
        )
        layout.addWidget(row(self.example_button, self.new_button, self.open_button))
        layout.addSpacing(14)
        layout.addWidget(label(tr("Recent projects"), "heading"))
        self.recent = QListWidget()
        self.recent.setAccessibleName(tr("Recent projects"))
        self.recent.setProperty("role", "roomy")
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.itemActivated.connect(self._choose)
        self.recent.itemClicked.connect(self._choose)
        self.recent.addAction(tr("Remove from this list"), self._forget)
        self.recent.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._none = label(tr("None yet. Projects that you open will be listed here."), "muted")
        for widget in (self.recent, self._none):
            layout.addWidget(widget)
        layout.addSpacing(10)
        self.language = ComboBox()
        self.language.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        self.language.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.language.setAccessibleName(tr("Language"))
        self.language.set_choices(language_choices(), language)
        self.language.activated.connect(lambda: self.language_chosen.emit(self.language.currentData()))
        version = tr(
            "Version {version}. Press F1 for the manual. Scarpline never uses the network.",
            version=__version__,
        )
        layout.addWidget(row(label(version, "muted"), self.language))

    def showEvent(self, event: object) -> None:
        self._list_recent()

    def _list_recent(self) -> None:
        folders = recent_projects()
        self.recent.clear()
        for folder in folders:
            entry = QListWidgetItem(f"{folder.name}      {folder.parent}", self.recent)
            entry.setData(Qt.ItemDataRole.UserRole, str(folder))
            entry.setToolTip(plain_tip(str(folder)))
        self.recent.setFixedHeight(max(self.recent.sizeHintForRow(0), 0) * len(folders) + 2)
        self.recent.setVisible(bool(folders))
        self._none.setVisible(not folders)

    def _choose(self, entry: QListWidgetItem) -> None:
        self.project_chosen.emit(Path(entry.data(Qt.ItemDataRole.UserRole)))

    def _forget(self) -> None:
        if entry := self.recent.currentItem():
            remember_project(Path(entry.data(Qt.ItemDataRole.UserRole)), keep=False)
            self._list_recent()


def _card(icon: str, title: str, about: str, act: Callable[[], object]) -> QPushButton:
    card = QPushButton()
    card.setProperty("role", "card")
    card.setAccessibleName(title)
    card.setAutoDefault(True)
    card.setCursor(Qt.CursorShape.PointingHandCursor)
    card.clicked.connect(lambda: act())
    picture = icon_button(icon, "", act)
    picture.setIcon(theme.icon(icon, "accent"))
    picture.setIconSize(picture.iconSize() * 2)
    picture.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    picture.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    layout = column(card, margin=14, spacing=4)
    for widget in (picture, label(title, "verdict"), label(about, "muted")):
        layout.addWidget(widget)
    layout.addStretch(1)
    # A button's own policy would keep it from growing with its wrapped text.
    card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return card
