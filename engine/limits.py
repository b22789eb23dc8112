"""What is too large, known before any work starts."""

import math
import shutil
from pathlib import Path

import psutil

from engine.errors import LimitError
from engine.grid import Grid
from engine.text import msg, sentences, tr, trn

MAX_CELLS = 400_000_000
MAX_FEATURES = 2_000_000
MAX_VERTICES = 100_000_000
MAX_FILE_BYTES = 2 * 10**9
MAX_CLASSES = 5_000

# The terrain step is the hungriest for both.
MEMORY_PER_CELL = 32
DISK_PER_CELL = 30
# Of a file of shapes, while it is imported.
MEMORY_PER_BYTE = 6
# On a drive that holds fewer, coarser cells are no way on.
FEWEST_CELLS = 100_000
GIB = 2**30
EXTRACT = msg("Use an extract that covers only the study area.")


def require_features(name: str, features: int, vertices: int) -> None:
    if features > MAX_FEATURES:
        cause = trn(
            "{name} contains {count:,} feature; the limit is {limit:,}.",
            "{name} contains {count:,} features; the limit is {limit:,}.",
            features,
            name=name,
            limit=MAX_FEATURES,
        )
    elif vertices > MAX_VERTICES:
        cause = trn(
            "{name} contains {count:,} vertex; the limit is {limit:,}.",
            "{name} contains {count:,} vertices; the limit is {limit:,}.",
            vertices,
            name=name,
            limit=MAX_VERTICES,
        )
    else:
        return
    raise LimitError(cause, str(EXTRACT), field="file")


def require_bytes(name: str, size: int) -> None:
    """Vertices can be counted only once they are read, and by then they would have filled the memory."""
    most = min(MAX_FILE_BYTES, _spare_memory() / MEMORY_PER_BYTE)
    if size <= most:
        return
    facts = {"name": name, "size": size / 1e6, "most": most / 1e6}
    if most == MAX_FILE_BYTES:
        cause = tr("{name} contains {size:,.0f} MB of shapes; the limit is {most:,.0f} MB.", **facts)
    else:
        cause = tr(
            "{name} contains {size:,.0f} MB of shapes; this computer's memory allows {most:,.0f} MB.", **facts
        )
    raise LimitError(cause, str(EXTRACT), field="file")


def require_room(name: str, grid: Grid, folder: Path | None = None) -> None:
    """Refuse a grid that this machine could not take through to a map, and offer one that it could.

    Without the project's `folder`, only memory counts.
    """
    memory = _spare_memory()
    disk = math.inf
    if folder:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        disk = shutil.disk_usage(nearest).free
    most = min(MAX_CELLS, memory / MEMORY_PER_CELL, disk / DISK_PER_CELL)
    if grid.size <= most:
        return
    if lacks_disk := most == disk / DISK_PER_CELL:
        reason = tr(
            "They need {need:,} MB of disk, and {free:,.0f} MB is free.",
            need=math.ceil(grid.size * DISK_PER_CELL / 1e6),
            free=disk / 1e6,
        )
    elif most == MAX_CELLS:
        reason = tr("The limit is {limit:,}.", limit=MAX_CELLS)
    else:
        reason = tr(
            "They need {need:.1f} GiB of memory, and this computer has {spare:.1f} GiB available.",
            need=grid.size * MEMORY_PER_CELL / GIB,
            spare=memory / GIB,
        )
    size = trn(
        "{name} makes {count:,} cell of {cell:g} m.",
        "{name} makes {count:,} cells of {cell:g} m.",
        grid.size,
        name=name,
        cell=grid.cell,
    )
    cause = sentences(size, reason)
    if lacks_disk and most < FEWEST_CELLS:
        raise LimitError(
            cause, tr("Free some space on the drive, or choose a folder on another drive."), field="folder"
        )
    if folder is None:
        raise LimitError(cause, str(EXTRACT), field="file")
    cell = math.ceil(1.02 * grid.cell * math.sqrt(grid.size / most))
    if lacks_disk:
        remedy = tr(
            "Free some space on the drive, clip it to the study area, or choose a cell size of {cell} m or more.",
            cell=cell,
        )
    else:
        remedy = tr("Clip it to the study area, or choose a cell size of {cell} m or more.", cell=cell)
    raise LimitError(cause, remedy, field="cell_size", choices=(str(cell),))


def _spare_memory() -> float:
    return psutil.virtual_memory().total * 0.8
