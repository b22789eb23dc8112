"""The window's own menus. An open project adds its entries before each menu's last separator."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSettings, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from engine.text import msg, tr
from gui import dialogs
from gui.shell.language import language_choices
from gui.shell.notices import AboutDialog
from gui.shell.start import recent_projects
from gui.shell.translation import TranslationDialog
from gui.widgets import command, plain_caption

MENUS = {
    "file": msg("&File"),
    "edit": msg("&Edit"),
    "view": msg("&View"),
    "tools": msg("&Tools"),
    "help": msg("&Help"),
}
THEME = "theme"
THEMES = {"system": msg("Same as the &system"), "light": msg("&Light"), "dark": msg("&Dark")}


def chosen_theme() -> str:
    chosen = str(QSettings().value(THEME))
    return chosen if chosen in THEMES else "system"


class MenuBar(QMenuBar):
    new_wanted, open_wanted, example_wanted, close_wanted = Signal(), Signal(), Signal(), Signal()
    project_chosen, files_chosen, theme_chosen = Signal(object), Signal(object), Signal(str)
    language_chosen = Signal(str)
    manual_wanted = Signal(object)
    """A page, or None for the one that suits what is on show."""

    def __init__(self, window: QWidget, language: str) -> None:
        super().__init__(window)
        self.menus = {key: self.addMenu(str(title)) for key, title in MENUS.items()}
        file, edit, view, tools, help_menu = self.menus.values()
        _add(file, tr("&New project…"), self.new_wanted.emit, "Ctrl+N", "add")
        _add(file, tr("&Open a project…"), self.open_wanted.emit, "Ctrl+O", "open")
        self._recent = file.addMenu(tr("Open &recent"))
        self._recent.aboutToShow.connect(self._list_recent)
        _add(file, tr("Open the e&xample"), self.example_wanted.emit)
        file.addSeparator()
        adding = _add(file, tr("&Add a file…"), self._choose_data, "Ctrl+I", "import")
        file.addSeparator()
        closing = _add(file, tr("&Close the project"), self.close_wanted.emit, "Ctrl+W")
        _add(file, tr("&Quit"), window.close, "Ctrl+Q")
        self._project_actions = [adding, closing, edit.menuAction(), tools.menuAction()]
        view.addSeparator()
        themes, group = view.addMenu(tr("&Theme")), QActionGroup(self)
        for choice, text in THEMES.items():
            action = group.addAction(_add(themes, str(text), partial(self.theme_chosen.emit, choice)))
            action.setCheckable(True)
            action.setChecked(choice == chosen_theme())
        self.languages = view.addMenu(tr("&Language"))
        for choice, name in language_choices().items():
            action = _add(self.languages, name, partial(self.language_chosen.emit, choice))
            action.setCheckable(choice == language)
            action.setChecked(choice == language)
        self.languages.addSeparator()
        _add(self.languages, tr("Correct or add a translation…"), lambda: TranslationDialog(window).open())
        _add(help_menu, tr("Help on this &step"), partial(self.manual_wanted.emit, None), "F1", "help")
        _add(help_menu, tr("&Tutorial"), partial(self.manual_wanted.emit, "tutorial"))
        _add(help_menu, tr("The window and its &keys"), partial(self.manual_wanted.emit, "window"))
        _add(help_menu, tr("&About Scarpline"), lambda: AboutDialog(window).open(), icon="info")

    def offer_project_actions(self, offered: bool) -> None:
        for action in self._project_actions:
            action.setEnabled(offered)

    def _choose_data(self) -> None:
        if paths := dialogs.choose_files(self.window(), tr("Add to the project")):
            self.files_chosen.emit(paths)

    def _list_recent(self) -> None:
        self._recent.clear()
        for folder in recent_projects():
            _add(self._recent, plain_caption(str(folder)), partial(self.project_chosen.emit, folder))
        if self._recent.isEmpty():
            self._recent.addAction(tr("None yet")).setEnabled(False)


def _add(
    menu: QMenu, text: str, act: Callable[[], object], keys: str = "", icon: str | None = None
) -> QAction:
    menu.addAction(action := command(menu, text, act, keys, icon))
    return action
