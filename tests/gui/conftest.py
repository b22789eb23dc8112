import gc
import shutil
from importlib import import_module

import pytest
from PySide6.QtCore import QEvent

from engine.example.project import create_example
from gui import dialogs
from gui.app import keep_settings_in
from gui.shell import new_project
from gui.shell import window as main_window
from gui.shell.window import MainWindow
from tests.gui.driving import settle, wait_until


@pytest.fixture(scope="session")
def libraries(qapp):
    """As at the program's start, so that collecting after each test takes no time."""
    import_module("gui.features")
    gc.collect()
    gc.freeze()


@pytest.fixture
def window(libraries, qapp, qtbot, tmp_path, monkeypatch):
    """The main window at 1366 x 768, with settings and a projects folder of its own."""
    qapp.setOrganizationName("Scarpline tests")
    keep_settings_in(tmp_path / "settings")
    for module in (new_project, main_window):
        monkeypatch.setattr(module, "projects_folder", lambda: tmp_path / "projects")
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    window = MainWindow()
    window.loader.ready = True  # Tests import what they need as they go.
    window.showNormal()
    window.resize(1366, 768)
    window.activateWindow()
    yield window
    window.jobs.cancel_all()
    settle(window)
    window.close()
    wait_until(lambda: not window.isVisible())
    window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()


@pytest.fixture
def open_project(window):
    """Open a project's folder in the window, and return its workspace."""

    def open_folder(folder):
        window.open_project(folder)
        settle(window)
        assert window.ws, window.banner.problem.text()
        return window.ws

    return open_folder


@pytest.fixture(scope="session")
def example_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example") / "example"
    create_example(folder, small=True).close()
    return folder


@pytest.fixture
def ws(open_project, example_folder, tmp_path):
    """A copy of the small example, open in the window."""
    return open_project(shutil.copytree(example_folder, tmp_path / "example"))
