"""The self-test's look at the window: open a project, and visit every page and result."""

import faulthandler
import sys
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication

from engine.text import tr, trn
from engine.text.languages import wanted_choice
from gui.app import keep_settings_in, make_application
from gui.shell.language import use_language
from gui.shell.window import MainWindow
from gui.wizard.page import PAGES

SHORT_TIMER_MS = 500
STUCK_SECONDS = 60
"""After this long, the self-test's report gets where each thread is, should the window then fail."""
# Shaded relief under a colour ramp has thousands; a canvas with only its furniture has far fewer.
MAP_COLOURS = 1000


def settle(window: MainWindow, seconds: float = 300) -> None:
    """Handle events until jobs, background reads, drawing and short delays are over."""
    deadline, calm = time.monotonic() + seconds, 0
    while calm <= 3:
        if time.monotonic() > deadline:
            raise TimeoutError("The window never came to rest.")
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.002)
        delays = (
            timer.isSingleShot() and timer.isActive() and timer.interval() <= SHORT_TIMER_MS
            for timer in window.findChildren(QTimer)
        )
        calm = 0 if window.busy or any(delays) else calm + 1


def inspect_window(folder: Path) -> int:
    failures: list[BaseException] = []

    def note(kind: type[BaseException], error: BaseException, _: object) -> None:
        failures.append(error)
        sys.__excepthook__(kind, error, error.__traceback__)

    faulthandler.dump_traceback_later(STUCK_SECONDS)
    application = make_application()
    keep_settings_in(folder.parent)
    sys.excepthook = note
    window = MainWindow(use_language(wanted_choice()))
    window.jobs.failed.connect(lambda error: note(type(error), error, None))
    window.show()
    if not window.fontMetrics().inFont("a"):
        failures.append(LookupError("no font"))
        print(tr("The window has no font to write with."), file=sys.stderr)
    window.open_project(folder)
    settle(window)
    if (ws := window.ws) is None:
        return 1
    picture = ws.canvas.viewport.grab().toImage()
    colours = len(np.unique(np.frombuffer(picture.constBits(), np.uint32)))
    if colours < MAP_COLOURS:
        print(
            trn(
                "The map is blank: it has {count} colour.",
                "The map is blank: it has {count} colours.",
                colours,
            ),
            file=sys.stderr,
        )
    for page in PAGES:
        for tab in ws.wizard.tabs(page.key):
            ws.wizard.go(page.key, tab)
            settle(window)
    kinds = {item.kind: item.name for item in ws.project.items}
    for name in kinds.values():
        ws.session.show(name)
        settle(window)
    window.show_manual("tutorial")
    settle(window)
    window.close()
    print(
        trn(
            "Showed the map, every page and {count} kind of result on '{platform}'.",
            "Showed the map, every page and {count} kinds of result on '{platform}'.",
            len(kinds),
            platform=application.platformName(),
        )
    )
    return 1 if failures or colours < MAP_COLOURS else 0
