"""The real window, and how long it keeps its user waiting."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any


def run_until(finished: Callable[[], object]) -> tuple[float, float]:
    """Seconds until `finished`, and the longest for which the window could not have answered a click."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    start = last = time.perf_counter()
    longest = 0.0

    def tick() -> None:
        nonlocal last, longest
        now = time.perf_counter()
        last, longest = now, max(longest, now - last)
        if finished():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return last - start, longest


def open_window(settings: Path) -> Any:
    from gui.app import keep_settings_in, make_application
    from gui.shell.window import MainWindow

    make_application()
    keep_settings_in(settings)
    window = MainWindow()
    window.showNormal()
    window.resize(1366, 768)
    window.loader.start(warm_up=True)
    return window


def until_drawn(window: Any, act: Callable[[], object]) -> tuple[float, float]:
    """Seconds from `act` until all that follows from it is on the screen, and the longest stall."""
    start = time.perf_counter()
    act()
    acting = time.perf_counter() - start
    calm = 0

    def is_calm() -> bool:
        nonlocal calm
        calm = 0 if window.busy else calm + 1
        return calm > 1

    _, longest = run_until(is_calm)
    return time.perf_counter() - start, max(longest, acting)


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms"
