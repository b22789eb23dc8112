import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.example import project as example
from engine.project import Project
from gui import dialogs
from gui.shell import notices
from gui.shell.manual import contents
from gui.wizard.page import PAGES
from resources import manual_folder
from tests.gui.driving import click, cut_off, press, settle, texts, wait_until
from tests.gui.test_jobs import until_stopped
from tests.manual_pages import anchors

START = """
import sys
from PySide6.QtCore import QSettings, QTimer
from gui import app
from gui.shell import loading, window

QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[2])
loading.KERNELS = ()

class Watched(window.MainWindow):
    def showEvent(self, event):
        print(sorted({"geopandas", "numba", "matplotlib", "sklearn", "rasterio"} & set(sys.modules)))

    def show_project(self, project):
        super().show_project(project)
        print(self.windowTitle().split()[0])
        QTimer.singleShot(0, self.close)

window.MainWindow = Watched
sys.exit(app.run_window([sys.argv[1]]))
"""


def test_the_program_shows_itself_before_any_heavy_library_loads(example_folder, tmp_path):
    folder = shutil.copytree(example_folder, tmp_path / "example")
    command = [sys.executable, "-c", START, folder / "project.scarpline", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2], timeout=300)
    assert (done.returncode, done.stdout.split()) == (0, ["[]", "Example"]), done.stderr
    assert "Traceback" not in done.stderr


def test_the_example_is_made_once_and_then_reused(window, monkeypatch, tmp_path):
    monkeypatch.setattr(example, "create_example", partial(example.create_example, small=True))
    opened = []
    for _ in range(2):
        click(window.start_page.example_button)
        settle(window)
        opened.append((window.ws.project.folder, window.ws.project["dem"].id))
        assert "synthetic" in window.windowTitle()
        window.close_project()
    assert opened[0] == opened[1] and opened[0][0] == tmp_path / "projects" / "Example"


def test_a_recent_project_opens_as_it_was_left(ws, window):
    ws.canvas.layers.set_visible("geology", True)
    ws.canvas.view.zoom(3)
    ws.wizard.go("factors")
    settle(ws)
    left = ws.canvas.layers.stack.entries, ws.canvas.view.centre, ws.canvas.pixel(), "factors"
    entries = len(window.menus["view"].actions())
    QTest.keyClick(window, Qt.Key.Key_W, Qt.KeyboardModifier.ControlModifier)
    window.start_page.recent.setCurrentRow(0)
    QTest.keyClick(window.start_page.recent, Qt.Key.Key_Return)
    settle(window)
    ws = window.ws
    assert (ws.canvas.layers.stack.entries, ws.canvas.view.centre, ws.canvas.pixel(), ws.wizard.page) == left
    assert len(window.menus["view"].actions()) == entries


def test_a_project_that_cannot_be_opened_leaves_the_open_one(ws, window, example_folder, tmp_path):
    with Project.open(shutil.copytree(example_folder, tmp_path / "other")) as other:
        for folder, cause in ((other.folder, "open in another"), (tmp_path, "not a Scarpline project")):
            window.open_project(folder)
            settle(window)
            assert cause in texts(window.banner) and window.ws is ws


def test_missing_files_are_reported_and_the_window_lives_on(ws, window):
    for name in ("geology", "houses"):
        ws.project.path(ws.project[name]).unlink()
        ws.session.show(name)
        settle(ws)
        assert f"'{name}' is missing" in texts(window.banner)


def test_closing_during_a_job_asks_stops_it_and_frees_the_project(ws, window, monkeypatch):
    job, folder = ws.jobs.start("Endless", until_stopped), ws.project.folder
    monkeypatch.setattr(dialogs, "confirm", lambda *_: False)
    window.close()
    assert window.isVisible() and not job.cancelled
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    window.close()
    wait_until(lambda: not window.isVisible())
    assert not window.jobs.busy
    Project.open(folder).close()


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_shows_a_log_and_the_next_job_runs(window, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "excepthook", window.report_failure)
    monkeypatch.setattr(notices, "log_failure", lambda error: tmp_path / "errors.log")
    seen = []
    window.jobs.start("Faulty", lambda _: 1 / 0)
    window.jobs.start("Sound", lambda _: "ran", seen.append)
    settle(window)
    assert seen == ["ran"] and "Traceback" not in texts(window.failure)
    press(window.failure, "Copy the log")
    assert "ZeroDivisionError" in QApplication.clipboard().text()


def test_f1_opens_the_manual_at_the_current_step(ws, window):
    ws.wizard.go("factors")
    QTest.keyClick(window, Qt.Key.Key_F1)
    manual = window.manual
    heading = (manual_folder() / "terrain.md").read_text(encoding="utf-8").splitlines()[0]
    assert manual.isVisible() and manual.browser.toPlainText().startswith(heading.lstrip("# "))
    manual.browser.anchorClicked.emit(QUrl("window.md#keys"))
    assert manual.page == "window" and manual.browser.verticalScrollBar().value() > 0
    QTest.keyClicks(manual.search, "eigenvector")
    assert manual.page == "judgement" and manual.browser.textCursor().selectedText() == "eigenvector"
    entries = map(manual.pages.item, range(manual.pages.count()))
    assert [one.text().strip() for one in entries if not one.isHidden()][:2] == [
        "Reference",
        "Classes and overlays",
    ]


@pytest.fixture(params=[1.0, 1.2], ids=["usual font", "wider font"])
def font(request, qapp):
    usual, wider = qapp.font(), qapp.font()
    wider.setPointSizeF(usual.pointSizeF() * request.param)
    qapp.setFont(wider)
    yield
    qapp.setFont(usual)


def test_the_first_pages_and_the_manual_fit_a_narrow_screen(font, window):
    window.resize(700, 500)
    for show in (window.close_project, window.new_project):
        show()
        settle(window)
        assert not cut_off(window) and window.size().toTuple() == (700, 500)
    window.show_manual()
    screen = window.screen().availableSize()
    assert window.manual.size().boundedTo(screen) == window.manual.size()


@pytest.mark.parametrize("font", [1.2], indirect=True)
def test_every_page_fits_a_small_screen_and_has_its_page_in_the_manual(font, ws, window):
    pages = set()
    for spec in PAGES:
        for tab in ws.wizard.tabs(spec.key):
            ws.wizard.go(spec.key, tab)
            settle(ws)
            assert not cut_off(ws), tab
            pages.add(ws.wizard.manual)
    assert window.minimumSizeHint().width() <= 1024 and window.minimumSizeHint().height() <= 600
    for name, _, anchor in (page.partition("#") for page in pages):
        assert not anchor or anchor in anchors(manual_folder() / f"{name}.md")
        assert any(name in names for names in contents().values())


@pytest.mark.skipif(sys.platform != "linux", reason="hides the system's fonts through fontconfig")
def test_a_system_without_fonts_still_gets_letters(tmp_path):
    (configuration := tmp_path / "fonts.conf").write_text("<fontconfig></fontconfig>")
    script = "from gui.app import *; a = make_application(); print(QLabel().fontInfo().family())"
    environment = os.environ | {"FONTCONFIG_FILE": str(configuration)}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=Path(__file__).parents[2], env=environment, text=True
    )
    assert printed.strip() == "DejaVu Sans"


def test_back_while_the_libraries_load_creates_no_project(window, monkeypatch, tmp_path):
    waiting = []
    monkeypatch.setattr(window.loader, "when_ready", waiting.append)
    window.new_project()
    page = window.new_page
    page.offer([tmp_path / "dem.tif"])
    settle(window)
    press(page, "Create the project")
    assert page.create_button.text() == "Creating…"
    press(page, "Back")
    waiting[0]()
    assert window.jobs.running is None
    assert page.create_button.isEnabled() and page.create_button.text() == "Create the project"
