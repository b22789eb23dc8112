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

# Other pages, such as those for programmers, follow in the order of their names.
ORDER = (
    "index", "tutorial", "window", "inputs", "inventory", "map-by-eye",
    "detection", "movement", "separation", "terrain", "models",
    "judgement", "study", "maps", "reach", "zoning", "site", "exports", "example", "installing", "reference",
    "glossary", "languages",
    "performance", "project-format", "architecture", "window-architecture",
)  # fmt: skip
PAGE = Qt.ItemDataRole.UserRole


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(tr("Scarpline manual"))
        resize_on_screen(self, QSize(1000, 660))
        paths = sorted(
            manual_folder().glob("*.md"), key=lambda path: ((*ORDER, path.stem).index(path.stem), path.stem)
        )
        self._texts = {path.stem: _in_readers_language(path) for path in paths}
        self.page = ""
        self._visited: list[str] = []
        self.search = QLineEdit(placeholderText=tr("Search the manual"), clearButtonEnabled=True)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find_next)
        self.pages = QListWidget()
        for name, text in self._texts.items():
            QListWidgetItem(text.partition("\n")[0].lstrip("# "), self.pages).setData(PAGE, name)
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

    def open_page(self, name: str, anchor: str = "") -> None:
        self.show()
        self.raise_()
        self.activateWindow()
        if self._texts:
            self.pages.setCurrentRow(list(self._texts).index(name) if name in self._texts else 0)
        for block in self._blocks() if anchor else ():
            if (
                block.blockFormat().headingLevel()
                and re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-") == anchor
            ):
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
            self.open_page(name, link.fragment())

    def _narrow(self, words: str) -> None:
        holding = [words.casefold() in text.casefold() for text in self._texts.values()]
        for index, holds in enumerate(holding):
            self.pages.item(index).setHidden(not holds)
        self.browser.moveCursor(QTextCursor.MoveOperation.Start)
        if any(holding) and not holding[self.pages.currentRow()]:
            self.pages.setCurrentRow(holding.index(True))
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
