"""The window's own menus. An open project adds its entries before each menu's last separator."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QMenuBar

from engine.text import msg
from gui import dialogs, theme
from gui.shell.notices import AboutDialog
from gui.shell.start import recent_projects
from gui.widgets import plain_caption

if TYPE_CHECKING:
    from gui.shell.window import MainWindow

MENUS = {
    "file": msg("&File"),
    "edit": msg("&Edit"),
    "view": msg("&View"),
    "tools": msg("&Tools"),
    "help": msg("&Help"),
}
THEME = "theme"
THEMES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


def chosen_theme() -> str:
    chosen = str(QSettings().value(THEME))
    return chosen if chosen in THEMES else "system"


class MenuBar(QMenuBar):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.menus = {key: self.addMenu(str(title)) for key, title in MENUS.items()}
        file, edit, view, tools, help_menu = self.menus.values()
        _add(file, "&New project…", window.new_project, "Ctrl+N", "add")
        _add(file, "&Open a project…", window.choose_project, "Ctrl+O", "open")
        self._recent = file.addMenu("Open &recent")
        self._recent.aboutToShow.connect(self._list_recent)
        _add(file, "Open the e&xample", window.open_example)
        file.addSeparator()
        adding = _add(file, "&Add a file…", self._choose_data, "Ctrl+I", "import")
        file.addSeparator()
        closing = _add(file, "&Close the project", window.leave_project, "Ctrl+W")
        _add(file, "&Quit", window.close, "Ctrl+Q")
        self._project_actions = [adding, closing, edit.menuAction(), tools.menuAction()]
        view.addSeparator()
        themes, group = view.addMenu("&Theme"), QActionGroup(self)
        for choice, text in THEMES.items():
            action = group.addAction(_add(themes, text, partial(window.choose_theme, choice)))
            action.setCheckable(True)
            action.setChecked(choice == chosen_theme())
        _add(help_menu, "Help on this &step", window.show_manual, "F1", "help")
        _add(help_menu, "&Tutorial", partial(window.show_manual, "tutorial"))
        _add(help_menu, "The window and its &keys", partial(window.show_manual, "window"))
        _add(help_menu, "&About Scarpline", lambda: AboutDialog(window).open(), icon="info")

    def offer_project_actions(self, offered: bool) -> None:
        for action in self._project_actions:
            action.setEnabled(offered)

    def _choose_data(self) -> None:
        if paths := dialogs.choose_files(self._window, "Add to the project"):
            self._window.take_files(paths)

    def _list_recent(self) -> None:
        self._recent.clear()
        for folder in recent_projects():
            _add(self._recent, plain_caption(str(folder)), partial(self._window.open_project, folder))
        if self._recent.isEmpty():
            self._recent.addAction("None yet").setEnabled(False)


def _add(
    menu: QMenu, text: str, act: Callable[[], object], keys: str = "", icon: str | None = None
) -> QAction:
    action = menu.addAction(text)
    action.setShortcut(keys)
    if icon:
        action.setIcon(theme.icon(icon))
    action.triggered.connect(lambda: act())
    return action
