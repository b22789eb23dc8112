"""One window takes all the files in turn, since opening a window takes longer than any import."""

from PySide6.QtWidgets import QComboBox

from engine.imports.new import create_project
from engine.imports.options import ROLES
from gui import dialogs
from gui.panels import ImportPanel
from tests.awkward_files import ADDED, DEMS
from tests.gui.driving import accept_preview, click, panel, press, settle, texts
from tests.shared_cases import SHARED, needs_shared_cases


def answer(window, page, case, again):
    """Give each answer once it is asked for: by its button or in its list if it is offered, or else by typing."""
    for field, given in case.answers.items():
        preview = getattr(page, "preview", None)
        form = preview.form if preview and preview.form.error else page.form
        error = form.error
        assert error.field == field
        if not error.choices:
            form.editor(field).setText(given)
            if not preview:
                click(again)
        elif "Use this" in [button.text() for button in form.findChildren(type(again)) if button.isVisible()]:
            lists = (box for box in form.findChildren(QComboBox) if box.isVisible())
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
            accept_preview(page)
            if isinstance(case.right, str):
                assert case.right in texts(page) and ws.project.items == before
                if page.preview:
                    press(page.preview, "Cancel")
            else:
                assert len(ws.project.items) == len(before) + 1
                case.check(ws.project)


@needs_shared_cases
def test_every_shared_case(open_project, window, tmp_path, monkeypatch, subtests):
    dem = None
    for number, case in enumerate(
        sorted(SHARED, key=lambda case: case.path.with_name("dem.tif").read_bytes())
    ):
        with subtests.test(case.file):
            if dem != (dem := case.path.with_name("dem.tif").read_bytes()):
                create_project(tmp_path / str(number), case.path.with_name("dem.tif")).close()
                ws = open_project(tmp_path / str(number))
            monkeypatch.setattr(dialogs, "choose_files", lambda *_, case=case: [case.path])
            page = panel(ws, "inventory" if case.role == "inventory" else "factors", ImportPanel)
            page.role_box.setCurrentText(str(ROLES[case.role].title))
            click(page.choose_button)
            settle(window)
            answer(window, page, case, page.import_button)
            accept_preview(page)
            assert not page.paths
            case.check(ws.project)
