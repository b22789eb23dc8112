"""Open the window."""

import os
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetrics
from PySide6.QtWidgets import QApplication, QLabel

from engine import __version__
from engine.text.languages import wanted_choice
from gui import theme
from gui.shell.language import use_language

EXAMPLE = "--example"


def make_application() -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    if _under_wine():
        QApplication.setDesktopSettingsAware(False)
    application = QApplication(sys.argv[:1])
    if _under_wine():
        application.setFont(QFont(["Tahoma", "DejaVu Sans"], 9))
    if not QFontMetrics(application.font()).inFont("a"):
        _use_own_font(application)
    application.setOrganizationName("Scarpline")
    application.setApplicationName("Scarpline")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("scarpline")
    application.setWindowIcon(theme.application_icon())
    return application


def keep_settings_in(folder: Path) -> None:
    """So that the user's own layout and recent projects stay as they are."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))


def run_window(arguments: Sequence[str]) -> int:
    """`arguments` holds nothing, a project's path, or `--example`."""
    application = make_application()
    # QSplashScreen itself can wait a whole second to be shown.
    splash = QLabel(None, Qt.WindowType.SplashScreen)
    splash.setPixmap(application.windowIcon().pixmap(128, 128))
    splash.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
    splash.adjustSize()
    splash.move(splash.screen().availableGeometry().center() - splash.rect().center())
    splash.show()
    application.processEvents()
    from gui.shell.window import MainWindow  # takes seconds from a cold disk

    window = MainWindow(use_language(wanted_choice()))
    sys.excepthook = window.report_failure
    window.show()
    splash.close()
    application.processEvents()
    window.loader.start(warm_up=True)
    if EXAMPLE in arguments:
        window.open_example()
    elif arguments:
        window.open_project(Path(arguments[0]))
    status = application.exec()
    if window.loader.busy:
        # Everything is saved, and the compiler can be neither interrupted nor safely unloaded.
        os._exit(status)
    return status


def _use_own_font(application: QApplication) -> None:
    """A minimal system has none. This one comes with matplotlib, which is too slow to import yet."""
    found = find_spec("matplotlib")
    assert found and found.origin
    for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"):
        QFontDatabase.addApplicationFont(str(Path(found.origin).parent / "mpl-data" / "fonts" / "ttf" / name))
    application.setFont(QFont("DejaVu Sans", 9))


def _under_wine() -> bool:
    """Wine lacks the service that Qt asks for the desktop's colours, and the font that Qt expects."""
    if sys.platform != "win32":
        return False
    import ctypes

    return hasattr(ctypes.windll.ntdll, "wine_get_version")
