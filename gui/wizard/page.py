"""One page of the wizard: tabs of sections, each built when it is first shown."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from engine.text import Message, Words, msg
from engine.workflow.kinds import DEM, INVENTORY, MAP, MODEL, PARTS, STREAMS, ZONING, Kind
from gui.session_panel import SessionPanel
from gui.widgets import TabWidget, column, framed, plain_caption

Factory = Callable[[], SessionPanel]
MAIN_TAB = "main"


@dataclass(frozen=True)
class PageSpec:
    key: str
    title: Message
    main_title: Message
    """Of the main tab, which Next runs."""
    manual: str
    kind: Kind[Any] | None
    """The kind of item that shows this page to be done."""


PATH = (
    PageSpec("area", msg("Study area"), msg("Area"), "inputs", DEM),
    PageSpec("inventory", msg("Inventory"), msg("Import"), "make-an-inventory", INVENTORY),
    PageSpec("separation", msg("Source and runout"), msg("Split"), "separation", PARTS),
    PageSpec("factors", msg("Factors"), msg("Factors"), "terrain", STREAMS),
    PageSpec("model", msg("Model"), msg("Train"), "models", MODEL),
    PageSpec("map", msg("Map"), msg("Map"), "maps", MAP),
    PageSpec("zoning", msg("Zoning"), msg("Zones"), "zoning", ZONING),
    PageSpec("export", msg("Export"), msg("Export"), "zone-a-district#make-the-documents", None),
)
STUDIES = (
    PageSpec("separation-study", msg("Study of source and runout"), msg("Study"), "separation", None),
    PageSpec("workflow-study", msg("Study of 24 workflows"), msg("Study"), "study", None),
)
"""Opened from a menu. Next and Back pass them by."""
PAGES = PATH + STUDIES


class WizardTab(QScrollArea):
    def __init__(self, manual: str) -> None:
        super().__init__()
        self.manual, self.replaces_main = manual, False
        self.factories: list[tuple[int, Factory]] = []
        self._panels: list[SessionPanel] | None = None
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFrameShape(QScrollArea.Shape.NoFrame)

    @property
    def panels(self) -> list[SessionPanel]:
        if self._panels is None:
            self._panels = []
            content = QWidget()
            layout = column(content, margin=12, spacing=12)
            for _, factory in sorted(self.factories, key=lambda entry: entry[0]):
                if self._panels:
                    layout.addWidget(framed("rule"))
                self._panels.append(factory())
                layout.addWidget(self._panels[-1])
            layout.addStretch(1)
            self.setWidget(content)
        return self._panels

    def showEvent(self, event: object) -> None:
        _ = self.panels


class WizardPage(TabWidget):
    def __init__(self, spec: PageSpec) -> None:
        super().__init__()
        self.spec = spec
        self.tabs: dict[str, WizardTab] = {}
        self.setTabBarAutoHide(True)
        self.add_tab(MAIN_TAB, spec.main_title)

    def add_tab(self, key: str, title: Words, manual: str | None = None) -> None:
        assert key not in self.tabs, f"the key {key} is taken"
        self.tabs[key] = WizardTab(manual or self.spec.manual)
        self.addTab(self.tabs[key], plain_caption(title))
