"""Loads the libraries and compiles the kernels while the start page shows.

Two threads that import one package at once can each see it half made. So one thread imports the whole
engine, and nothing else that needs it begins until it has.
"""

import gc
import pkgutil
import threading
from collections.abc import Callable
from functools import partial
from importlib import import_module

from PySide6.QtCore import QObject

import engine
import gui
from engine.log import log_failure
from gui.threads import in_turns, post

# What the engine's functions import only when they are called.
LIBRARIES = (
    "scipy.spatial.distance",
    "scipy.ndimage",
    "scipy.sparse.csgraph",
    "scipy.special",
    "filelock",
    "openpyxl",
)
# The packages that have kernels, in the order in which the example and the wizard need them.
KERNELS = (
    "distance",
    "separation",
    "terrain",
    "forest",
    "modelling",
    "reach",
    "zoning",
    "detection",
    "inventory.measures",
    "inventory.overlaps",
    "io.outlines",
    "io.patch_blobs",
    "io.pictures",
    "io.shape_texts",
)


class Loader(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.ready = False
        self._thread: threading.Thread | None = None
        self._waiting: list[Callable[[], object]] = []

    @property
    def busy(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def start(self, *, warm_up: bool = False) -> None:
        if self._thread is None:
            # This page can be opened while the thread is at work, so the two must not both import it.
            _attempt(import_module, "gui.shell.new_project")
            self._begin(partial(self._load, warm_up))

    def when_ready(self, act: Callable[[], object]) -> None:
        if self.ready:
            act()
        else:
            self.start()
            self._waiting.append(act)

    def _begin(self, work: Callable[[], None]) -> None:
        self._thread = threading.Thread(target=work, name="loader", daemon=True)
        self._thread.start()

    def _load(self, warm_up: bool) -> None:
        modules = (found.name for found in pkgutil.walk_packages(engine.__path__, "engine.", lambda _: None))
        for name in (*modules, *LIBRARIES):
            _attempt(import_module, name)
            # What the libraries hold is never garbage, and would make each collection a visible pause.
            gc.freeze()
        # Modules that define widgets are imported by the thread that owns widgets.
        found = pkgutil.iter_modules(gui.__path__, "gui.")
        imports = [
            partial(_attempt, import_module, name) for name in ("pyqtgraph", *(one.name for one in found))
        ]
        post(partial(in_turns, self, [*imports, partial(self._finish, warm_up)]))

    def _finish(self, warm_up: bool) -> None:
        gc.freeze()
        if warm_up:
            self._begin(_compile)
        self.ready, waiting, self._waiting = True, self._waiting, []
        for act in waiting:
            act()


def _compile() -> None:
    for package in KERNELS:
        _attempt(_warm_up, package)
        gc.freeze()


def _warm_up(package: str) -> None:
    import_module(f"engine.{package}").warm_up()


def _attempt(act: Callable[[str], object], name: str) -> None:
    try:
        act(name)
    except Exception as error:  # noqa: BLE001  The step that needs it fails again, in front of the user.
        log_failure(error)
