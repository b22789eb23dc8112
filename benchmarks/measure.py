"""Timing and printing that every benchmark shares."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("SCARPLINE_DATA", ROOT.parent / "shared" / "data"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_gib: float


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_command(*command: object, threads: int | None = None) -> Cost:
    """Run a program to its end. GNU time reads its memory: a child of ours would inherit our peak."""
    names = ("SCARPLINE_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS") if threads else ()
    environment = os.environ | dict.fromkeys(names, str(threads))
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is not compiled at each start
    with tempfile.NamedTemporaryFile("r") as usage:
        timed = ["/usr/bin/time", "-f", "%e %U %S %M", "-o", usage.name, *map(str, command)]
        done = subprocess.run(timed, env=environment, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr[-2000:]}")
        seconds, user, system, kib = map(float, usage.read().split())
    return Cost(seconds, user + system, kib / 2**20)


def scarpline(*arguments: object, threads: int | None = None) -> Cost:
    return run_command(sys.executable, ROOT / "main.py", *arguments, threads=threads)


def run_parts(**parts: Callable[[Path], object]) -> None:
    """Those that the command line names, or else all. Each gets a scratch folder of its own."""
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
