"""The window's own parts in another language."""

from gettext import NullTranslations

import pandas as pd
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLineEdit

from engine.text import ENGLISH, Language, set_language
from gui import dialogs
from gui.results import TableView
from gui.wizard.page import PAGES
from tests.gui.driving import click, click_map, press, settle


class Bracketed(NullTranslations):
    def gettext(self, message):
        return f"‹{message}›"

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)


@pytest.fixture(autouse=True)
def other_language():
    """Set after the modules were imported, so whatever they translated then would stay English."""
    set_language(Language("de", Bracketed()))
    yield
    set_language(ENGLISH)


def test_tabs_groups_and_menus_work_under_other_titles(ws, window):
    groups = [ws.tree.topLevelItem(n) for n in range(ws.tree.topLevelItemCount())]
    groups[1].setExpanded(False)
    ws.tree.rebuild()
    assert [ws.tree.topLevelItem(n).isExpanded() for n in (0, 1)] == [True, False]
    assert ws.tree.topLevelItem(0).text(0) == "‹Terrain›"
    assert "‹&Next step›" in [action.text() for action in window.menus["tools"].actions()]
    assert ws.wizard.next_button.text() == "‹Next: ‹Inventory››"
    click(ws.wizard.next_button)
    assert ws.wizard.page == PAGES[1].key

    click_map(ws, *ws.project.grid.centres(96, 120))
    settle(ws)
    assert ws.results.tabText(ws.results.currentIndex()) == "‹Identify›"
    ws.session.show("geology")
    assert ws.results.current_tab == "summary"


def test_a_table_shows_the_readers_numbers_and_sorts_by_value(window):
    table = TableView()
    table.set_frame(pd.DataFrame({"a": [10.25, 9.5], "b": [True, 0.125]}))
    table.rows.sort(0)
    assert [[table.rows.text(row, column) for column in (0, 1)] for row in (0, 1)] == [
        ["9,50", "0,125"],
        ["10,25", "‹yes›"],
    ]


@pytest.mark.parametrize(
    ("choose", "typed", "action"),
    [
        (lambda parent: dialogs.choose_files(parent, "", dialogs.RASTERS)[0], "dem.tif", "‹&Open›"),
        (lambda parent: dialogs.choose_save_file(parent, "", "map.tif"), "new.tif", "‹&Save›"),
        (lambda parent: dialogs.choose_folder(parent, ""), "folder", "‹&Choose›"),
    ],
)
def test_file_dialogs_have_our_words_and_return_what_was_chosen(window, tmp_path, choose, typed, action):
    (tmp_path / "dem.tif").touch()
    (tmp_path / "folder").mkdir()

    def answer(button):
        dialog = QApplication.activeModalWidget()
        try:
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            field.setText(str(tmp_path / typed))
            press(dialog, button)
        finally:
            if dialog.isVisible():
                dialog.reject()

    QTimer.singleShot(0, lambda: answer(action))
    assert choose(window) == tmp_path / typed
    QTimer.singleShot(0, lambda: answer("‹Cancel›"))
    assert dialogs.choose_files(window, "") == []
