"""The pane under the map."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.figures.content import Plot, Table
from engine.project import Item
from engine.text import Words, tr
from engine.workflow.registry import present
from gui import theme
from gui.canvas import Canvas
from gui.commands import ItemCommands
from gui.results.contents import Gallery, SummaryTab
from gui.results.identify import Identify
from gui.results.plots import PlotView
from gui.results.tables import TableView
from gui.session import Session
from gui.session_panel import SessionPanel
from gui.threads import Latest
from gui.widgets import ElidedLabel, TabWidget, column, icon_button, plain_caption, row

When = Callable[[Item | None], object]


class _Tab(QWidget):
    def __init__(self, build: Callable[[], SessionPanel], when: When) -> None:
        super().__init__()
        self._build, self.when = build, when
        self.built: SessionPanel | None = None
        self._layout = column(self)

    @property
    def panel(self) -> SessionPanel:
        if self.built is None:
            self.built = self._build()
            self._layout.addWidget(self.built)
            self.built.show()
        return self.built

    def showEvent(self, event: object) -> None:
        _ = self.panel


class Results(TabWidget):
    enlarged = Signal(bool)
    wanted = Signal()
    """A tab was opened for the user to see."""

    def __init__(self, session: Session, canvas: Canvas, commands: ItemCommands) -> None:
        super().__init__()
        self._session = session
        self._tabs: dict[str, _Tab] = {}
        self._reading = Latest(self)
        self._read_for: object = None
        self.summary_tab = SummaryTab(session, commands)
        self.tables, self.plots = Gallery(session, TableView()), Gallery(session, PlotView())
        self.add_tab("summary", tr("Summary"), lambda: self.summary_tab)
        self.add_tab("tables", tr("Tables"), lambda: self.tables, lambda _: self.tables.contents)
        self.add_tab("plots", tr("Plots"), lambda: self.plots, lambda _: self.plots.contents)
        self.add_tab("identify", tr("Identify"), lambda: Identify(session, canvas))
        for key in self._tabs:
            self.panel(key)
        self._name = ElidedLabel(role="heading")
        self._name.setMaximumWidth(180)
        self.enlarge_button = icon_button("up", tr("Give the results more room (F11)"), self._enlarge)
        self.enlarge_button.setCheckable(True)
        self.enlarge_button.setShortcut("F11")
        corner = row(self._name, self.enlarge_button)
        corner.setContentsMargins(6, 0, 6, 0)
        self.setCornerWidget(corner)
        self.setMinimumHeight(120)
        session.current_changed.connect(self._current_changed)
        session.changed.connect(self.refresh_tabs)
        session.shown.connect(self._result_shown)
        canvas.clicked.connect(self._map_clicked)

    def add_tab(
        self, key: str, title: Words, factory: Callable[[], SessionPanel], when: When = lambda item: True
    ) -> None:
        """`when` is asked, with the current item or None, whenever that or the project changes."""
        self._tabs[key] = tab = _Tab(factory, when)
        last = self.indexOf(self._tabs["identify"]) if "identify" in self._tabs else -1
        self.insertTab(last, tab, plain_caption(title))
        self.refresh_tabs()

    def open_tab(self, key: str) -> None:
        self.setTabVisible(self.indexOf(self._tabs[key]), True)
        self.setCurrentWidget(self._tabs[key])
        self.wanted.emit()

    def panel(self, key: str) -> SessionPanel:
        return self._tabs[key].panel

    def tabs(self) -> list[str]:
        """The keys of those on offer."""
        return [key for key, tab in self._tabs.items() if self.isTabVisible(self.indexOf(tab))]

    @property
    def current_tab(self) -> str:
        return next(key for key, tab in self._tabs.items() if tab is self.currentWidget())

    def refresh_tabs(self) -> None:
        for tab in self._tabs.values():
            wanted = bool(tab.when(self._session.current))
            if not wanted and tab is self.currentWidget():
                self.setCurrentIndex(0)
            if wanted != self.isTabVisible(self.indexOf(tab)):
                self.setTabVisible(self.indexOf(tab), wanted)

    def _current_changed(self) -> None:
        item, project = self._session.current, self._session.project
        self._name.setText(item.name if item else "")
        self.summary_tab.problem.clear()
        if self._read_for != item:
            self._read_for = item
            self._show([])
            self._reading.run(
                lambda _: present(project, item) if item else [],
                self._show,
                self.summary_tab.problem.show_error,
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
        if self.current_tab == "identify":
            self.setCurrentWidget(self._tabs["summary"])

    def _map_clicked(self) -> None:
        # Other tabs may follow the click themselves.
        if self.current_tab == "summary":
            self.setCurrentWidget(self._tabs["identify"])

    def _enlarge(self) -> None:
        self.enlarge_button.setIcon(theme.icon("down" if self.enlarge_button.isChecked() else "up"))
        self.enlarged.emit(self.enlarge_button.isChecked())
