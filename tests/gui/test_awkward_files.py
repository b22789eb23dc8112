"""One window takes all the files in turn, since opening a window takes longer than any import."""

from PySide6.QtWidgets import QComboBox

from engine.imports.options import ROLES
from gui import dialogs
from gui.panels import ImportPanel
from tests.awkward_files import ADDED, DEMS
from tests.gui.driving import click, panel, press, settle, texts


def answer(window, page, case, again):
    """Give each answer once it is asked for: by its button or in its list if it is offered, or else by typing."""
    for field, given in case.answers.items():
        error = page.form.error
        assert error.field == field
        if not error.choices:
            page.form.editor(field).setText(given)
            click(again)
        elif "Use this" in [
            button.text() for button in page.form.findChildren(type(again)) if button.isVisible()
        ]:
            lists = (box for box in page.form.findChildren(QComboBox) if box.isVisible())
            next(box for box in lists if box.findText(given) >= 0).setCurrentText(given)
            press(page, "Use this")
        else:
            press(page, f"Use {given or error.choices[0]}")
        settle(window)


def test_every_dem(window, tmp_path, monkeypatch, subtests):
    for number, (name, case) in enumerate(DEMS.items()):
        with subtests.test(name):
            files = case.files(tmp_path / str(number))
            monkeypatch.setattr(dialogs, "choose_files", lambda *_, files=files: files)
            window.close_project()
            window.new_project()
            page = window.new_page
            click(page.choose_button)
            click(page.create_button)
            settle(window)
            answer(window, page, case, page.create_button)
            if isinstance(case.right, str):
                assert case.right in texts(page) and window.ws is None
            else:
                case.check(window.ws.project)


def test_every_added_file(open_project, window, hills, tmp_path, monkeypatch, subtests):
    hills.close()
    ws = open_project(hills.folder)
    for number, (name, case) in enumerate(ADDED.items()):
        with subtests.test(name):
            files, before = case.files(tmp_path / str(number)), ws.project.items
            monkeypatch.setattr(dialogs, "choose_files", lambda *_, files=files: files)
            page = panel(ws, "inventory" if case.role == "inventory" else "factors", ImportPanel)
            page.role_box.setCurrentText(str(ROLES[case.role].title))
            click(page.choose_button)
            settle(window)
            answer(window, page, case, page.import_button)
            if isinstance(case.right, str):
                assert case.right in texts(page) and ws.project.items == before
            else:
                assert len(ws.project.items) == len(before) + 1
                case.check(ws.project)
