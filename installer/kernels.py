"""Compile the kernels that a build ships, for each level of processor."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from installer.bootstrap import PYTHON, ROOT, run
from installer.common import BUILD, LEVELS, emptied, relative

Runner = Callable[[list[str], dict[str, str]], object]
"""Runs the Python of the system that is built for, with these arguments and variables."""


def own_python(arguments: list[str], variables: dict[str, str]) -> None:
    run(PYTHON, *arguments, env=os.environ | variables)


def signatures() -> Path:
    """The types that each kernel is called with. They are the same on every system, so both builds share them."""
    sources = b"".join(path.read_bytes() for path in sorted((ROOT / "engine").rglob("*.py")))
    listing = BUILD / "signatures" / hashlib.sha256(sources).hexdigest()[:16]
    if not listing.exists():
        listing.parent.mkdir(parents=True, exist_ok=True)
        own_python(["-m", "installer.signatures", "record", relative(listing)], {})
    return listing


def freeze_with_kernels(
    freeze: Callable[[], object], bundle: Path, python: Runner, levels: Iterable[str | None] = LEVELS
) -> None:
    """The two take about as long, so they run side by side. A level of `None` is this processor's."""
    folder = emptied(bundle.with_name("kernels"))
    with ThreadPoolExecutor(max(2, os.cpu_count() or 1)) as pool:
        jobs = [pool.submit(freeze)]
        arguments = ["-m", "installer.signatures", "compile", relative(signatures()), relative(folder)]
        jobs += [pool.submit(python, arguments, LEVELS.get(level, {})) for level in levels]
        for job in jobs:
            job.result()
    shutil.move(folder, bundle / "_internal" / "resources")
