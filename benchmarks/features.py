"""Every feature through the command line and through the window, on inputs that no default was chosen on.

`python -m benchmarks.features [small] [large] [huge] [commands] [window]`; all but `huge` by default.
"""

import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.driving import milliseconds, open_window, run_until, until_drawn
from benchmarks.feature_list import TimedFeature, features
from benchmarks.landscape import landscape
from benchmarks.measure import print_table, scarpline
from benchmarks.office_files import office_files
from engine.imports.new import create_project
from engine.progress import Progress

# Millions of cells, and landslides.
SIZES = {"small": (0.6, 250), "large": (30, 40_000), "huge": (140, 100_000)}
# Each would take minutes there. The study has a benchmark of its own.
LEFT_OUT = {
    SIZES["large"]: ("`compare`",),
    SIZES["huge"]: ("`compare`", "`apply` a saved model", "Hand-over folder"),
}
NEW, OPEN = "New project", "`show`, or open it"

Row = tuple[str, dict[str, str]]


class WatchedCancel(threading.Event):
    """Knows the longest time for which no thread of the job looked whether it should stop."""

    def __init__(self) -> None:
        super().__init__()
        self.last, self.longest = time.perf_counter(), 0.0

    def is_set(self) -> bool:
        now = time.perf_counter()
        self.longest, self.last = max(self.longest, now - self.last), now
        return super().is_set()


def through_commands(size: tuple[float, int], out: Path) -> Iterator[Row]:
    def row(title: str, command: str, *arguments: object) -> Row:
        cost = scarpline(command, out / "project", *arguments)
        return title, {"Command": f"{cost.seconds:.1f} s", "Memory": f"{cost.peak_gib:.1f} GiB"}

    yield row(NEW, "new", "--dem", landscape(*size).dem)
    for feature in _features(size, out):
        yield row(feature.title, feature.command, *feature.arguments)
    yield row(OPEN, "show")


def through_window(window: Any, size: tuple[float, int], out: Path) -> Iterator[Row]:
    def row(
        title: str, work: Callable[[Progress], Any], done: Callable[[Any], object], stopping: float = 0
    ) -> Row:
        unwatched = 0.0
        Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far

        def watched(progress: Progress) -> Any:
            nonlocal unwatched
            result = work(replace(progress, stop=(cancel := WatchedCancel())))
            cancel.is_set()
            unwatched = cancel.longest
            return result

        seconds, stall = until_drawn(window, partial(window.jobs.start, title, watched, done, _give_up))
        return title, _window_cells(seconds, stall) | {
            "Cancel": f"{max(unwatched, stopping):.1f} s",
            "Window's memory": _peak(),
        }

    def show(item: Any) -> None:
        if item:
            window.ws.session.show(item.name)

    yield row(NEW, partial(create_project, out / "project", landscape(*size).dem, None), window.show_project)
    for feature in _features(size, out):
        until_drawn(window, partial(window.ws.wizard.go, *feature.page))
        work = partial(feature.work, window.ws.project)
        yield row(feature.title, work, show, _stopping(window, work) if feature.command == "run" else 0)
    until_drawn(window, partial(window.ws.session.show, "susceptibility"))
    until_drawn(window, window.close_project)
    yield OPEN, _window_cells(*until_drawn(window, partial(window.open_project, out / "project")))
    window.close_project()


def _features(size: tuple[float, int], out: Path) -> list[TimedFeature]:
    return [f for f in features(*size, out) if f.title not in LEFT_OUT.get(size, ())]


def _stopping(window: Any, work: Callable[[Progress], Any]) -> float:
    """Seconds from a Cancel, a third of the way through, until the job has ended and tidied up."""
    job = window.jobs.start("To be cancelled", work)
    run_until(lambda: job.fraction > 1 / 3 or not window.jobs.busy)
    job.cancel()
    return run_until(lambda: not window.jobs.busy)[0]


def _window_cells(seconds: float, stall: float) -> dict[str, str]:
    return {"Window": f"{seconds:.1f} s", "Stall": milliseconds(stall)}


def _peak() -> str:
    kib = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return f"{int(kib) / 2**20:.1f} GiB"


def _give_up(error: Exception) -> None:
    sys.exit(str(error))


def main(wanted: list[str]) -> None:
    sizes = [name for name in SIZES if name in wanted] or ["small", "large"]
    ways = [way for way in ("commands", "window") if way in wanted] or ["commands", "window"]
    table: dict[str, dict[str, str]] = {}

    def measure(way: Callable[[tuple[float, int], Path], Iterator[Row]]) -> None:
        for name in sizes:
            office_files(*SIZES[name])
            with tempfile.TemporaryDirectory() as out:
                for title, cells in way(SIZES[name], Path(out)):
                    print(name, title, *cells.values(), sep=" | ", file=sys.stderr, flush=True)
                    table.setdefault(title, {}).update({f"{k}, {name}": v for k, v in cells.items()})

    if "commands" in ways:
        measure(through_commands)
    if "window" in ways:
        with tempfile.TemporaryDirectory() as settings:
            window = open_window(Path(settings))
            run_until(lambda: window.loader.ready and not window.loader.busy)
            measure(partial(through_window, window))
            window.close()
    columns = list(table[NEW])
    print_table(["", *columns], ([title, *(row.get(c, "") for c in columns)] for title, row in table.items()))


if __name__ == "__main__":
    main(sys.argv[1:])
