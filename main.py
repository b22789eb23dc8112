"""Scarpline's entry point: a command runs it, anything else opens the window."""

import atexit
import gc
import multiprocessing
import sys
from collections.abc import Sequence
from pathlib import Path

from engine.cli import INSPECT_WINDOW, is_command, run_command


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if len(arguments) == 2 and arguments[0] == INSPECT_WINDOW:
        from gui.inspection import inspect_window

        return inspect_window(Path(arguments[1]))
    if is_command(arguments):
        # By default, the collector walks the libraries' objects again and again: a seventh of a short command.
        gc.set_threshold(1_000_000)
        atexit.register(gc.freeze)
        return run_command(arguments)
    from gui.app import run_window  # commands must work without Qt

    return run_window(arguments)


if __name__ == "__main__":
    multiprocessing.freeze_support()
    sys.exit(main())
