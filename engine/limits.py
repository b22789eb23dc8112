"""What is too large, known before any work starts."""

import math
import shutil
from pathlib import Path

import psutil

from engine.errors import LimitError
from engine.grid import Grid

MAX_CELLS = 400_000_000
MAX_FEATURES = 2_000_000
MAX_VERTICES = 100_000_000
MAX_FILE_BYTES = 2 * 10**9
MAX_CLASSES = 5_000

# The terrain step is the hungriest for both.
MEMORY_PER_CELL = 32
DISK_PER_CELL = 70
# Of a file of shapes, while it is imported.
MEMORY_PER_BYTE = 6
# On a drive that holds fewer, coarser cells are no way on.
FEWEST_CELLS = 100_000
GIB = 2**30
EXTRACT = "Use an extract that covers only the study area."


def require_features(name: str, features: int, vertices: int) -> None:
    for count, limit, noun in ((features, MAX_FEATURES, "features"), (vertices, MAX_VERTICES, "vertices")):
        if count > limit:
            raise LimitError(f"{name} holds {count:,} {noun}; the limit is {limit:,}.", EXTRACT, field="file")


def require_bytes(name: str, size: int) -> None:
    """Vertices can be counted only once they are read, and by then they would have filled the memory."""
    most = min(MAX_FILE_BYTES, _spare_memory() / MEMORY_PER_BYTE)
    if size > most:
        limit = "the limit is" if most == MAX_FILE_BYTES else "this machine's memory allows"
        raise LimitError(
            f"{name} holds {size / 1e6:,.0f} MB of shapes; {limit} {most / 1e6:,.0f} MB.",
            EXTRACT,
            field="file",
        )


def require_room(name: str, grid: Grid, folder: Path | None = None) -> None:
    """Refuse a grid that this machine could not take through to a map, and offer one that it could.

    Without the project's `folder`, only memory counts.
    """
    memory = _spare_memory()
    disk = math.inf
    if folder:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        disk = shutil.disk_usage(nearest).free
    need_memory, need_disk = grid.size * MEMORY_PER_CELL / GIB, math.ceil(grid.size * DISK_PER_CELL / 1e6)
    most, reason = min(
        (MAX_CELLS, f"the limit is {MAX_CELLS:,}"),
        (
            memory / MEMORY_PER_CELL,
            f"they need {need_memory:.1f} GiB of memory, and this machine can spare {memory / GIB:.1f}",
        ),
        (disk / DISK_PER_CELL, f"they need {need_disk:,.0f} MB of disk, and {disk / 1e6:,.0f} MB is free"),
    )
    if grid.size <= most:
        return
    cause = f"{name} makes {grid.size:,} cells of {grid.cell:g} m: {reason}."
    if most == disk / DISK_PER_CELL and most < FEWEST_CELLS:
        raise LimitError(
            cause, "Free some space on the drive, or choose a folder on another.", field="folder"
        )
    if folder is None:
        raise LimitError(cause, EXTRACT, field="file")
    cell = math.ceil(1.02 * grid.cell * math.sqrt(grid.size / most))
    free = "Free some space on the drive, clip it" if most == disk / DISK_PER_CELL else "Clip it"
    raise LimitError(
        cause,
        f"{free} to the study area, or choose a cell size of {cell} m or more.",
        field="cell_size",
        choices=(str(cell),),
    )


def _spare_memory() -> float:
    return psutil.virtual_memory().total * 0.8
