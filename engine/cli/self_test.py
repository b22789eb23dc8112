import os
import platform
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

import psutil
from platformdirs import user_log_path

from engine import __version__
from engine.cli import INSPECT_WINDOW
from engine.cli.console import say
from engine.errors import Cancelled, InputError
from engine.example.self_test import WrongResult, checks
from engine.log import failure_report
from engine.parallel import thread_count
from engine.progress import Progress
from engine.text import tr, trn

WINDOW_PATIENCE = 300


def configure(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    parser.add_argument(
        "--report",
        type=Path,
        metavar="FILE",
        help=tr("a new file for the report; by default it goes beside the error log"),
    )


def run(parsed: Namespace, progress: Progress) -> int:
    report = (
        parsed.report
        or user_log_path("Scarpline", appauthor=False)
        / f"self-test-{datetime.now():%Y%m%d-%H%M%S}-{os.getpid()}.txt"
    )
    try:
        report.parent.mkdir(parents=True, exist_ok=True)
        file = report.open("x", encoding="utf-8", buffering=1)
    except OSError as error:
        raise InputError(
            tr("{path} cannot be written ({reason}).", path=report, reason=error.strerror),
            tr("Give the name of a new file."),
            field="report",
        ) from error

    def tell(line: str) -> None:
        say(line)
        print(line, file=file)

    failures = 0
    with (
        file,
        tempfile.TemporaryDirectory(prefix="Scarpline проверка ", ignore_cleanup_errors=True) as scratch,
    ):
        tell(
            tr(
                "Scarpline {version} self-test, {time}. All data are synthetic.",
                version=__version__,
                time=f"{datetime.now():%Y-%m-%d %H:%M}",
            )
        )
        memory = psutil.virtual_memory().total / 2**30
        threads = trn("{count} thread", "{count} threads", thread_count())
        tell(f"{platform.platform()}, Python {platform.python_version()}, {threads}, {memory:.0f} GiB\n")
        folder = Path(scratch) / "project"
        every = list(checks(folder, Path(scratch), Progress(stop=progress.stop)))
        every.append((tr("Window"), partial(_open_window, folder)))
        for title, check in every:
            start = time.perf_counter()
            try:
                state, found = tr("ok"), check()
            except Cancelled:
                raise
            except Exception as error:  # noqa: BLE001  Every failure belongs in the report.
                state, found, failures = tr("FAILED"), failure_report(error), failures + 1
            tell(f"{state:6} {title:32} {time.perf_counter() - start:5.1f} s  {found}")
        tell("")
        tell(
            trn("{count} check FAILED.", "{count} checks FAILED.", failures)
            if failures
            else tr("Every check passed.")
        )
    say(
        tr(
            "This report is in {path}. It contains none of your data. Send it to the person who supports you.",
            path=report.absolute(),
        )
    )
    return 1 if failures else 0


def _open_window(folder: Path) -> str:
    """In a process of its own: Qt aborts where it cannot start, and the report must say so."""
    program = (
        [sys.executable]
        if getattr(sys, "frozen", False)
        else [sys.executable, Path(__file__).parents[2] / "main.py"]
    )
    environment = os.environ.copy()
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        environment.setdefault("QT_QPA_PLATFORM", "offscreen")
    # Not a pipe: under Wine the desktop, which the window starts, would inherit it and hold it open.
    result, log = folder.with_name("window.txt"), folder.with_name("window-errors.txt")
    with result.open("wb") as output, log.open("wb") as errors:
        command = [*program, INSPECT_WINDOW, folder]
        status = subprocess.run(
            command,
            env=environment,
            input=b"",
            stdout=output,
            stderr=errors,
            timeout=WINDOW_PATIENCE,
            check=False,
        ).returncode
    found, complaints = (path.read_text("utf-8", "replace").strip() for path in (result, log))
    if status:
        raise WrongResult(
            tr("The window ended with status {status}.", status=status) + f"\n{complaints[-4000:]}\n{found}"
        )
    return found
