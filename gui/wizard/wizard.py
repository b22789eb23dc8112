"""The pane that leads through the pages."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from engine.text import Words, tr
from engine.workflow.kinds import INVENTORY
from gui.session import Session
from gui.session_panel import SessionPanel
from gui.widgets import button, column, for_font, framed, icon_button, label, row
from gui.wizard.page import MAIN_TAB, PAGES, PATH, Factory, WizardPage, WizardTab
from gui.wizard.steps import StepGrid

KEYS = [spec.key for spec in PATH]


class Wizard(QWidget):
    page_changed = Signal(str)
    help_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._pages = {spec.key: WizardPage(spec) for spec in PAGES}
        self._stack = QStackedWidget()
        for page in self._pages.values():
            self._stack.addWidget(page)
        self.steps, self._title = StepGrid(), label(role="title")
        self.steps.chosen.connect(self.go)
        self._step = KEYS[0]
        """The last page of the path that was shown."""
        self.back_button = button(tr("Back"), self.back, "left")
        self.next_button = button(tr("Next"), self.next, primary=True)
        read = icon_button("help", tr("Read about this step (F1)"), self.help_wanted.emit)
        head, foot = QWidget(), row(self.back_button, read, None, self.next_button)
        heading = column(head, spacing=10)
        heading.setContentsMargins(10, 8, 10, 4)
        heading.addWidget(self.steps)
        heading.addWidget(self._title)
        foot.setContentsMargins(12, 8, 12, 8)
        layout = column(self, spacing=0)
        for widget in (head, self._stack, framed("rule"), foot):
            layout.addWidget(widget, int(widget is self._stack))
        self.setMinimumWidth(for_font(self, 340))
        self.setFocusProxy(self.next_button)
        self.next_button.setAutoDefault(True)
        session.changed.connect(self._show_position)
        self._show_position()

    @property
    def page(self) -> str:
        return PAGES[self._stack.currentIndex()].key

    @property
    def manual(self) -> str:
        """The manual's page for the tab in view."""
        tab = self._pages[self.page].currentWidget()
        assert isinstance(tab, WizardTab)
        return tab.manual

    def add_tab(
        self, page: str, key: str, title: Words, manual: str | None = None, *, replaces_main: bool = False
    ) -> None:
        """A tab after those that the page has. `manual` is the page that F1 opens, if not the page's own.

        While a tab that `replaces_main` is in view, Next runs its sections and not the main tab's.
        """
        self._pages[page].add_tab(key, title, manual)
        self._pages[page].tabs[key].replaces_main = replaces_main

    def add(self, page: str, factory: Factory, tab: str = MAIN_TAB, order: int = 50) -> None:
        """Add a section to a tab. Sections stand in the order of `order`."""
        self._pages[page].tabs[tab].factories.append((order, factory))

    def tabs(self, page: str) -> list[str]:
        return list(self._pages[page].tabs)

    def panels(self, page: str, tab: str = MAIN_TAB) -> list[SessionPanel]:
        return self._pages[page].tabs[tab].panels

    def go(self, page: str, tab: str = MAIN_TAB) -> None:
        holder = self._pages[page]
        holder.setCurrentWidget(holder.tabs[tab])
        self._stack.setCurrentWidget(holder)
        self._show_position()
        self.page_changed.emit(page)

    def back(self) -> None:
        if before := self._neighbour(-1):
            self.go(before)

    def next(self) -> None:
        """Let each section of the main tab do what it must, and go on if all of them agree."""
        page = self.page
        tab = self._pages[page].currentWidget()
        waiting = list(tab.panels if isinstance(tab, WizardTab) and tab.replaces_main else self.panels(page))

        def proceed() -> None:
            if self.page != page:
                return
            if waiting:
                waiting.pop(0).advance(proceed)
            elif after := self._neighbour(1):
                self.go(after)

        proceed()

    def _neighbour(self, direction: int) -> str | None:
        if self.page not in KEYS:
            return self._step if direction < 0 else None
        index = KEYS.index(self.page) + direction
        inventory = self._session.latest(INVENTORY.name)
        record = INVENTORY.read(inventory) if inventory else None
        if index == KEYS.index("separation") and not (record and record.polygons):
            index += direction
        return KEYS[index] if 0 <= index < len(KEYS) else None

    def _show_position(self) -> None:
        page, session = self.page, self._session
        self._step = page if page in KEYS else self._step
        current = {item.kind for item in session.project.items if item.name not in session.stale}
        self.steps.show_position(page, {spec.key for spec in PATH if spec.kind and spec.kind.name in current})
        self._title.setText(str(self._pages[page].spec.title))
        self._title.setVisible(page not in KEYS)
        after = self._neighbour(1)
        self.back_button.setEnabled(page != KEYS[0])
        self.next_button.setVisible(after is not None)
        self.next_button.setText(tr("Next: {page}", page=self._pages[after].spec.title) if after else "")
