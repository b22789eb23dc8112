"""One open project: its tree, map, results and wizard. Features plug in here."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeySequence, QUndoGroup
from PySide6.QtWidgets import QMenu, QSplitter, QWidget

from engine.errors import ScarplineError
from engine.project import Project
from engine.project.items import digest
from engine.text import Words, tr, trn
from engine.workflow.kinds import INVENTORY, MAP, ZONING
from gui import theme
from gui.canvas import Canvas
from gui.commands import ItemCommands
from gui.forms import SettingsForm
from gui.jobs import Jobs
from gui.results import Results
from gui.session import Session
from gui.threads import Latest
from gui.tree import LayerOrder, ProjectTree
from gui.widgets import ItemBox, button, column, command, for_font, row
from gui.wizard import Wizard


class Workspace(QWidget):
    closing = Signal()

    def __init__(self, project: Project, jobs: Jobs, menus: Mapping[str, QMenu]) -> None:
        """Install the features, and then call `restore`."""
        super().__init__()
        self.project, self.jobs, self._menus = project, jobs, menus
        self.session = Session(project, self)
        self.undo = QUndoGroup(self)
        self.commands = ItemCommands(self.session, jobs, self)
        self.canvas = Canvas(self.session)
        self.tree = ProjectTree(self.session, self.canvas, self.commands)
        self.order = LayerOrder(self.session, self.canvas.layers, self.tree.restyle)
        self.results = Results(self.session, self.canvas, self.commands)
        self.wizard = Wizard(self.session)
        self.update_button = button("", self.commands.update, "refresh")
        self._update_row = row(self.update_button)
        self._update_row.setContentsMargins(8, 6, 8, 6)
        self.unsaved: list[Callable[[], bool]] = []
        """Asked before the project closes. Each is False if the user wants to keep work that is not saved."""
        self._beside_map: QWidget | None = None
        self._widths: list[int] = []
        self._large_before: bool | None = None
        self._is_restored = False
        self.bulk: list[object] = []
        """Plain data, listed when it closes, that would stall the window if it were all freed at once."""
        self._lay_out()
        self._add_actions()
        jobs.worked.connect(self.session.refresh)
        self.session.changed.connect(self._show_staleness)
        self.session.renamed.connect(self._follow_rename)
        self.canvas.layers.failed.connect(self._layer_failed)
        self._watch = QTimer(self, interval=500)
        self._watch.timeout.connect(self._follow_job)
        self._watch.start()
        self._show_staleness()

    def add_menu_action(
        self,
        menu: str,
        text: Words,
        act: Callable[[], object],
        shortcut: str | None = None,
        icon: str | None = None,
    ) -> QAction:
        """`menu` is `file`, `edit`, `view` or `tools`. The action leaves with the project."""
        self.put_in_menu(menu, action := command(self, text, act, shortcut, icon))
        return action

    def set_large_map(self, large: bool) -> None:
        """Hide the tree and the results, or bring them back. The wizard stays, since it holds the tools."""
        self.large_map.setChecked(large)
        for pane in (self._splitters["side"], self.results):
            pane.setVisible(not large)
        for name in ("whole", "middle"):  # At once, so that the next click meets the map as it will be.
            self._splitters[name].refresh()

    def show_beside_map(self, pane: QWidget | None) -> None:
        """Give half of a large map's room to a second view. None takes it away again."""
        whole = self._splitters["whole"]
        if self._beside_map:
            self._beside_map.setParent(self)
            whole.setSizes(self._widths)
        self._beside_map = pane
        self.set_large_map(False)
        self._widths = whole.sizes()
        if pane:
            side, middle, wizard = self._widths
            whole.insertWidget(1, pane)
            pane.show()
            self.set_large_map(True)
            whole.setSizes([side, (side + middle) // 2, (side + middle) // 2, wizard])

    def leave(self) -> None:
        """Remember the layout and let go of the project. No job may be running."""
        self.canvas.set_tool(None)
        self.closing.emit()
        self.hide()
        for timer in self.findChildren(QTimer):
            timer.stop()
        for task in self.findChildren(Latest):
            task.cancel()
        self.jobs.worked.disconnect(self.session.refresh)
        if self._is_restored:
            self._remember()
        for menu in self._menus.values():
            for action in menu.actions():
                if action.property("of_project"):
                    menu.removeAction(action)
        self.project.close()

    def _remember(self) -> None:
        settings, view = QSettings(), self.canvas.view
        self.show_beside_map(None)
        self._enlarge_results(False)
        for name, splitter in self._splitters.items():
            settings.setValue(f"layout/{name}", splitter.saveState())
        state = {
            "layers": self.canvas.layers.stack.state(),
            "view": None if view.shows_all else [*view.centre, view.pixel],
            "page": self.wizard.page,
            "current": self.session.current and self.session.current.name,
        }
        settings.setValue(self._memory, json.dumps(state))

    @property
    def _memory(self) -> str:
        """The view is this user's own, so it is kept with their settings and not in the project."""
        return f"views/{digest(str(self.project.folder), self.project['dem'].id)}"

    def _follow_job(self) -> None:
        """A job may make several results, and each shows as it is finished."""
        if self.jobs.busy and self.session.is_behind:
            self.session.refresh()

    def _follow_rename(self, old: str, new: str) -> None:
        holders: list[SettingsForm | ItemBox] = [
            *self.findChildren(SettingsForm),
            *self.findChildren(ItemBox),
        ]
        for holder in holders:
            holder.follow_rename(old, new)
        for history in self.undo.stacks():  # Their steps know items by name.
            history.clear()

    def _layer_failed(self, error: ScarplineError) -> None:
        if self.session.is_behind:  # The file was that of a result that has just been replaced.
            self.session.refresh()
        else:
            self.jobs.failed.emit(error)

    def _lay_out(self) -> None:
        contents = QWidget()
        layout = column(contents, spacing=0)
        layout.addWidget(self.tree)
        layout.addWidget(self._update_row)
        side = _splitter(Qt.Orientation.Vertical, {contents: 500, self.order: 180}, contents)
        side.setMinimumWidth(170)
        middle = _splitter(Qt.Orientation.Vertical, {self.canvas: 430, self.results: 260}, self.canvas)
        widths = {side: for_font(self, 220), middle: 600, self.wizard: for_font(self, 372)}
        whole = _splitter(Qt.Orientation.Horizontal, widths, middle)
        self._splitters = {"side": side, "middle": middle, "whole": whole}
        self._usual_sizes: list[int] | None = None
        column(self).addWidget(whole)
        self.results.enlarged.connect(self._enlarge_results)

    def _enlarge_results(self, enlarged: bool) -> None:
        middle = self._splitters["middle"]
        if enlarged:
            self._usual_sizes = middle.sizes()
            middle.setSizes([1, middle.height()])
        elif self._usual_sizes:
            middle.setSizes(self._usual_sizes)
            self._usual_sizes = None

    def _follow_tool(self) -> None:
        """Only the first drawing tool enlarges the map, and a map that the user enlarged stays so."""
        drawing = bool(self.canvas.tool and self.canvas.tool.wants_large_map)
        if drawing and self._large_before is None:
            self._large_before = self.large_map.isChecked()
            self.set_large_map(True)
        elif not drawing and self._large_before is not None:
            self.set_large_map(self._large_before and self.large_map.isChecked())
            self._large_before = None

    def _add_actions(self) -> None:
        for action, keys, icon in (
            (self.undo.createUndoAction(self, tr("&Undo")), ["Ctrl+Z"], "undo"),
            (self.undo.createRedoAction(self, tr("&Redo")), ["Ctrl+Y", "Ctrl+Shift+Z"], "redo"),
        ):
            action.setShortcuts([QKeySequence(key) for key in keys])
            action.setIcon(theme.icon(icon))
            self.put_in_menu("edit", action)
        self.add_menu_action("edit", tr("Select &nothing"), lambda: self.session.select(None), "Ctrl+Shift+A")
        for action in self.canvas.view_actions:
            self.put_in_menu("view", action)
        self.large_map = self.canvas.add_toggle("large-map", tr("Large map"), self.set_large_map, "Shift+F11")
        self.put_in_menu("view", self.large_map)
        self.canvas.tool_changed.connect(self._follow_tool)
        self.results.wanted.connect(lambda: self.set_large_map(False))
        self.add_menu_action("view", tr("Next &pane"), self._next_pane, "F6")
        self.add_menu_action("tools", tr("&Next step"), self.wizard.next, "Alt+Right", "right")
        self.add_menu_action("tools", tr("&Previous step"), self.wizard.back, "Alt+Left", "left")
        self._update_action = self.add_menu_action(
            "tools", tr("&Update all results"), self.commands.update, "F5", "refresh"
        )

    def put_in_menu(self, name: str, action: QAction) -> None:
        menu = self._menus[name]
        action.setProperty("of_project", True)
        # The window's own closing entries follow the menu's last separator.
        last = next((entry for entry in reversed(menu.actions()) if entry.isSeparator()), None)
        if last:
            menu.insertAction(last, action)
        else:
            menu.addAction(action)

    def _next_pane(self) -> None:
        panes = [pane for pane in (self.tree, self.canvas, self.results, self.wizard) if pane.isVisible()]
        focus = self.window().focusWidget()
        holding = next(
            (n for n, pane in enumerate(panes) if focus and (pane is focus or pane.isAncestorOf(focus))), -1
        )
        panes[(holding + 1) % len(panes)].setFocus(Qt.FocusReason.TabFocusReason)

    def _show_staleness(self) -> None:
        count = len(self.session.stale)
        self.update_button.setText(trn("Update {count:,} result", "Update {count:,} results", count))
        self._update_row.setVisible(count > 0)
        self._update_action.setEnabled(count > 0)

    def restore(self) -> None:
        """The layout and the view, as the user left them."""
        self._is_restored = True
        settings, layers = QSettings(), self.canvas.layers
        for name, splitter in self._splitters.items():
            if isinstance(saved := settings.value(f"layout/{name}"), QByteArray):
                splitter.restoreState(saved)
        with suppress(ValueError, TypeError, KeyError):
            state = json.loads(str(settings.value(self._memory)))
            for entry in state["layers"]:
                layers.stack.add(entry["name"], entry["file"], pinned=entry["pinned"])
            layers.sync()
            if state["view"]:
                self.canvas.view.look_at(*state["view"])
            self.session.set_current(state["current"])
            self.wizard.go(state["page"])
            return
        shown = next(
            filter(None, (self.session.latest(kind.name) for kind in (ZONING, MAP, INVENTORY))), None
        )
        if shown:
            layers.present(shown.name)
        layers.sync()
        self.session.set_current(shown.name if shown and shown.recipe else "dem")


def _splitter(orientation: Qt.Orientation, sizes: dict[QWidget, int], growing: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for index, widget in enumerate(sizes):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, int(widget is growing))
    splitter.setSizes(list(sizes.values()))
    return splitter
