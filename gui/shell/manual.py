"""The manual, read from the Markdown that ships with the program."""

import re
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QShortcut,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QSplitter, QTextBrowser, QWidget

from engine.text import tr
from engine.text.language import current_language
from gui import theme
from gui.widgets import column, for_font, icon_button, resize_on_screen, row
from resources import manual_folder

PAGE = Qt.ItemDataRole.UserRole


def contents() -> dict[str, list[str]]:
    """The groups of the index, and the names of their pages."""
    _, *groups = (manual_folder() / "index.md").read_text("utf-8").split("\n## ")
    return {group.partition("\n")[0]: re.findall(r"\]\(([\w-]+)\.md\)", group) for group in groups}


def anchor_of(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(tr("Scarpline manual"))
        resize_on_screen(self, QSize(1000, 660))
        self._texts: dict[str, str] = {}
        self._entries: dict[str, QListWidgetItem] = {}
        self.page = ""
        self._visited: list[str] = []
        self.search = QLineEdit(placeholderText=tr("Search the manual"), clearButtonEnabled=True)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find_next)
        self.pages = QListWidget()
        self._groups = [self._add_group(title, names) for title, names in contents().items()]
        self.pages.currentItemChanged.connect(self._chosen)
        self.browser = QTextBrowser(openLinks=False)
        self.browser.setProperty("role", "plain")
        self.browser.setSearchPaths([str(manual_folder())])
        self.browser.document().setDocumentMargin(24)
        self.browser.anchorClicked.connect(self._follow)
        side = QWidget()
        layout = column(side, margin=8)
        layout.addWidget(row(icon_button("left", tr("Back (Alt+Left)"), self._back), self.search))
        layout.addWidget(self.pages)
        splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        splitter.addWidget(side)
        splitter.addWidget(self.browser)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([for_font(self, 240), self.width() - for_font(self, 240)])
        column(self).addWidget(splitter)
        for keys, act in (("Esc", self.close), ("Ctrl+F", self.search.setFocus), ("Alt+Left", self._back)):
            QShortcut(keys, self, act)
        self.setFocusProxy(self.browser)
        self.browser.setFocus()
        theme.theme_changed().connect(self._render)

    def _add_group(self, title: str, names: list[str]) -> tuple[QListWidgetItem, list[str]]:
        heading, bold = QListWidgetItem(title, self.pages), self.pages.font()
        bold.setBold(True)
        heading.setFont(bold)
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        heading.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
        heading.setSizeHint(QSize(0, 2 * self.fontMetrics().height()))
        for name in names:
            text = self._texts[name] = _in_readers_language(manual_folder() / f"{name}.md")
            self._entries[name] = QListWidgetItem("   " + text.partition("\n")[0].lstrip("# "), self.pages)
            self._entries[name].setData(PAGE, name)
        return heading, names

    def open_page(self, address: str) -> None:
        """A page's name, or `name#heading`. An unknown one gives the first page."""
        name, _, anchor = address.partition("#")
        self.show()
        self.raise_()
        self.activateWindow()
        self.pages.setCurrentItem(self._entries.get(name) or next(iter(self._entries.values())))
        for block in self._blocks() if anchor else ():
            if block.blockFormat().headingLevel() and anchor_of(block.text()) == anchor:
                top = self.browser.document().documentLayout().blockBoundingRect(block).top()
                self.browser.verticalScrollBar().setValue(round(top) - 12)
                break

    def _chosen(self, entry: QListWidgetItem | None) -> None:
        if entry:
            self.page = entry.data(PAGE)
            self._visited.append(self.page)
            self._render()
            self._find_next()

    def _back(self) -> None:
        if len(self._visited) > 1:
            self._visited.pop()
            self.open_page(self._visited.pop())

    def _follow(self, link: QUrl) -> None:
        """Only links within the manual lead anywhere: the program never uses the network."""
        name = Path(link.path()).stem or self.page
        if link.isRelative() and name in self._texts:
            self.open_page(f"{name}#{link.fragment()}")

    def _narrow(self, words: str) -> None:
        holding = [name for name, text in self._texts.items() if words.casefold() in text.casefold()]
        for name, entry in self._entries.items():
            entry.setHidden(name not in holding)
        for heading, names in self._groups:
            heading.setHidden(set(names).isdisjoint(holding))
        self.browser.moveCursor(QTextCursor.MoveOperation.Start)
        if holding and self.page not in holding:
            self.pages.setCurrentItem(self._entries[holding[0]])
        else:
            self._find_next()

    def _find_next(self) -> None:
        if self.search.text() and not self.browser.find(self.search.text()):
            self.browser.moveCursor(QTextCursor.MoveOperation.Start)
            self.browser.find(self.search.text())

    def _blocks(self) -> list[QTextBlock]:
        document = self.browser.document()
        return [document.findBlockByNumber(number) for number in range(document.blockCount())]

    def _render(self) -> None:
        for heading, _ in self._groups:
            heading.setForeground(QColor(theme.colours().muted))
        document, features = self.browser.document(), QTextDocument.MarkdownFeature
        document.setMarkdown(
            self._texts.get(self.page, ""), features.MarkdownDialectGitHub | features.MarkdownNoHTML
        )
        editing = QTextCursor(document)
        editing.beginEditBlock()
        for block in self._blocks():
            _space(block)
            _fit_pictures(block, self.browser.viewport().width() - 70, self.devicePixelRatioF())
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _rule(frame)
        editing.endEditBlock()
        self.browser.moveCursor(QTextCursor.MoveOperation.Start)


def _in_readers_language(page: Path) -> str:
    """A translated page lies one folder down, and its links lead back up."""
    translated = page.parent / current_language().code.partition("_")[0] / page.name
    return (translated if translated.is_file() else page).read_text("utf-8").replace("](../", "](")


def _space(block: QTextBlock) -> None:
    look = block.blockFormat()
    if look.headingLevel():
        look.setTopMargin(18 * (look.headingLevel() > 1))
        look.setBottomMargin(6)
    if look.hasProperty(QTextFormat.Property.BlockCodeFence):
        look.setBackground(QColor(theme.colours().panel))
        look.setNonBreakableLines(False)
    QTextCursor(block).setBlockFormat(look)


def _fit_pictures(block: QTextBlock, room: int, ratio: float) -> None:
    spans: list[Any] = block.textFormats()
    for span in spans:
        if span.format.isImageFormat():
            picture = span.format.toImageFormat()
            image = QImage(str(manual_folder() / picture.name()))
            picture.setWidth(min(image.width(), room))
            if image.width() > room * ratio:  # The browser's own scaling drops pixels.
                smaller = image.scaledToWidth(round(room * ratio), Qt.TransformationMode.SmoothTransformation)
                block.document().addResource(
                    QTextDocument.ResourceType.ImageResource, QUrl(picture.name()), smaller
                )
            cursor = QTextCursor(block)
            cursor.setPosition(block.position() + span.start)
            cursor.setPosition(block.position() + span.start + span.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(picture)


def _rule(table: QTextTable) -> None:
    look = table.format()
    look.setBorderCollapse(True)
    look.setBorder(1)
    look.setBorderBrush(QColor(theme.colours().line))
    look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    look.setCellPadding(5)
    look.setTopMargin(6)
    look.setBottomMargin(10)
    table.setFormat(look)
