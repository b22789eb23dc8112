"""The pane under the map."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from engine.figures.content import Plot, Table
from engine.project import Item
from engine.workflow.registry import present
from gui import theme
from gui.jobs import Latest
from gui.panels import Panel
from gui.results.contents import Gallery, Summary
from gui.results.identify import Identify
from gui.results.plots import PlotView
from gui.results.tables import TableView
from gui.widgets import ElidedLabel, column, icon_button, row

if TYPE_CHECKING:
    from gui.workspace import Workspace

When = Callable[[Item | None], object]


class _Tab(QWidget):
    def __init__(self, build: Callable[[], Panel], when: When) -> None:
        super().__init__()
        self._build, self.when = build, when
        self.built: Panel | None = None
        self._layout = column(self)

    @property
    def panel(self) -> Panel:
        if self.built is None:
            self.built = self._build()
            self._layout.addWidget(self.built)
            self.built.show()
        return self.built

    def showEvent(self, event: object) -> None:
        _ = self.panel


class Results(QTabWidget):
    enlarged = Signal(bool)

    def __init__(self, ws: Workspace) -> None:
        super().__init__()
        self._ws = ws
        self._tabs: dict[str, _Tab] = {}
        self._reading = Latest(self)
        self._read_for: object = None
        self.summary, self.tables, self.plots = Summary(ws), Gallery(ws, TableView()), Gallery(ws, PlotView())
        self.add_tab("Summary", lambda _: self.summary)
        self.add_tab("Tables", lambda _: self.tables, lambda _: self.tables.contents)
        self.add_tab("Plots", lambda _: self.plots, lambda _: self.plots.contents)
        self.add_tab("Identify", Identify)
        for title in self._tabs:
            self.panel(title)
        self._name = ElidedLabel(role="heading")
        self._name.setMaximumWidth(180)
        self.enlarge_button = icon_button("up", "Give the results more room (F11)", self._enlarge)
        self.enlarge_button.setCheckable(True)
        self.enlarge_button.setShortcut("F11")
        corner = row(self._name, self.enlarge_button)
        corner.setContentsMargins(6, 0, 6, 0)
        self.setCornerWidget(corner)
        self.setMinimumHeight(120)
        ws.session.current_changed.connect(self._current_changed)
        ws.session.changed.connect(self.refresh_tabs)
        ws.session.shown.connect(self._result_shown)
        ws.canvas.clicked.connect(self._map_clicked)

    def add_tab(
        self, title: str, factory: Callable[[Workspace], Panel], when: When = lambda item: True
    ) -> None:
        """`when` is asked, with the current item or None, whenever that or the project changes."""
        self._tabs[title] = tab = _Tab(lambda: factory(self._ws), when)
        last = self.indexOf(self._tabs["Identify"]) if "Identify" in self._tabs else -1
        self.insertTab(last, tab, title)
        self.refresh_tabs()

    def open_tab(self, title: str) -> None:
        self.setTabVisible(self.indexOf(self._tabs[title]), True)
        self.setCurrentWidget(self._tabs[title])

    def panel(self, title: str) -> Panel:
        return self._tabs[title].panel

    def titles(self) -> list[str]:
        return [self.tabText(index) for index in range(self.count()) if self.isTabVisible(index)]

    @property
    def title(self) -> str:
        return self.tabText(self.currentIndex())

    def refresh_tabs(self) -> None:
        for tab in self._tabs.values():
            wanted = bool(tab.when(self._ws.session.current))
            if not wanted and tab is self.currentWidget():
                self.setCurrentIndex(0)
            if wanted != self.isTabVisible(self.indexOf(tab)):
                self.setTabVisible(self.indexOf(tab), wanted)

    def _current_changed(self) -> None:
        item, project = self._ws.session.current, self._ws.project
        self._name.setText(item.name if item else "")
        self.summary.problem.clear()
        if self._read_for != (wanted := item and (item.id, item.identity)):
            self._read_for = wanted
            self._show([])
            self._reading.run(
                lambda _: present(project, item) if item else [], self._show, self.summary.problem.show_error
            )
        self.refresh_tabs()
        for tab in self._tabs.values():
            if tab.built:
                tab.built.refresh_if_shown()

    def _show(self, contents: list[Table | Plot]) -> None:
        self.tables.set_contents([content for content in contents if isinstance(content, Table)])
        self.plots.set_contents([content for content in contents if isinstance(content, Plot)])
        self.refresh_tabs()

    def _result_shown(self) -> None:
        if self.title == "Identify":
            self.open_tab("Summary")

    def _map_clicked(self) -> None:
        # Other tabs may follow the click themselves.
        if self.title == "Summary":
            self.open_tab("Identify")

    def _enlarge(self) -> None:
        self.enlarge_button.setIcon(theme.icon("down" if self.enlarge_button.isChecked() else "up"))
        self.enlarged.emit(self.enlarge_button.isChecked())
