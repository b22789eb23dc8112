from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QStackedWidget, QToolButton, QWidget

from engine.text import Words, tr
from engine.workflow.kinds import INVENTORY
from gui.session import Session
from gui.session_panel import SessionPanel
from gui.widgets import button, column, for_font, framed, icon_button, label, restyle, row
from gui.wizard.page import MAIN_TAB, PAGES, Factory, WizardPage, WizardTab

KEYS = [spec.key for spec in PAGES]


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
        self._steps = QButtonGroup(self)
        self._title = label(role="title")
        self.back_button = button(tr("Back"), self.back, "left")
        self.next_button = button(tr("Next"), self.next, primary=True)
        head, foot = QWidget(), row(self.back_button, None, self.next_button)
        heading = column(head, spacing=10)
        heading.setContentsMargins(12, 12, 12, 6)
        heading.addLayout(self._stepper())
        heading.addWidget(
            row(self._title, icon_button("help", tr("Read about this step (F1)"), self.help_wanted.emit))
        )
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
        return KEYS[self._stack.currentIndex()]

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
        index = KEYS.index(self.page) + direction
        inventory = self._session.latest(INVENTORY.name)
        record = INVENTORY.read(inventory) if inventory else None
        if index == KEYS.index("separation") and not (record and record.polygons):
            index += direction
        return KEYS[index] if 0 <= index < len(KEYS) else None

    def _stepper(self) -> QHBoxLayout:
        layout = QHBoxLayout()
        layout.setSpacing(2)
        for index, spec in enumerate(PAGES):
            step = QToolButton()
            step.setText(str(index + 1))
            step.setToolTip(tr("{page} (Ctrl+{number})", page=spec.title, number=index + 1))
            step.setAccessibleName(str(spec.title))
            step.setShortcut(f"Ctrl+{index + 1}")
            step.setProperty("role", "step")
            step.setCheckable(True)
            step.setFixedSize(28, 28)
            step.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            step.clicked.connect(partial(self._jump, spec.key))
            self._steps.addButton(step, index)
            if index:
                layout.addWidget(framed("rule"), 1)
            layout.addWidget(step)
        return layout

    def _jump(self, page: str, *_: object) -> None:
        self.go(page)

    def _show_position(self) -> None:
        index, session = self._stack.currentIndex(), self._session
        self._steps.button(index).setChecked(True)
        self._title.setText(str(PAGES[index].title))
        for number, spec in enumerate(PAGES):
            made = spec.kind.items(session.project) if spec.kind else []
            done = any(item.name not in session.stale for item in made)
            restyle(self._steps.button(number), "done", done)
        after = self._neighbour(1)
        self.back_button.setEnabled(index > 0)
        self.next_button.setVisible(after is not None)
        self.next_button.setText(tr("Next: {page}", page=self._pages[after].spec.title) if after else "")
