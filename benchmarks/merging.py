"""Joining many landslides into one, and merging two copies of an inventory. `python -m benchmarks.merging`"""

import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import geopandas as gpd
import numpy as np
import shapely

from benchmarks.measure import print_table
from engine.editing import Editor
from engine.editing.merging import compare_copies
from engine.grid import Grid
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import DemOptions
from engine.inventory import edits
from engine.io.raster_writer import write_raster
from engine.io.vector import write_vectors
from engine.project import Project

GRID = Grid(0, 10_000, 100, 100, 100)
T = TypeVar("T")


def measure(scratch: Path, count: int) -> dict[str, float]:
    """CPU seconds. Every landslide has its own note, and the colleague has changed each."""
    seconds = {}

    def timed(title: str, work: Callable[[], T]) -> T:
        start, result = time.process_time(), work()
        seconds[title] = time.process_time() - start
        return result

    write_raster(scratch / "dem.tif", GRID, 5000 - 30.0 * np.indices(GRID.shape)[0])
    shapes = shapely.buffer(
        shapely.points(np.random.default_rng(1).uniform(50, 9950, (count, 2))), 12, quad_segs=4
    )
    notes = [f"Seen on visit {n}" for n in range(count)]
    write_vectors(scratch / "mapped.gpkg", gpd.GeoDataFrame({"notes": notes}, geometry=shapes))
    with create_project(scratch / "mine", scratch / "dem.tif", DemOptions(crs="local")) as project:
        add_file(project, "inventory", scratch / "mapped.gpkg")
        with Project.open(shutil.copytree(project.folder, scratch / "theirs")) as other:
            theirs = Editor(other, "inventory")
            theirs.apply(theirs.typed(theirs.features, "activity", "dormant"))
        merge = timed("Compare two copies", lambda: compare_copies(project, "inventory", other.folder))
        editor = merge.mine
        timed("Save their changes", lambda: editor.apply(merge.edit(editor, {})))
        joined = timed("Join all into one", lambda: edits.merge(editor.features, editor.features))
        timed("Save that", lambda: editor.apply(joined))
    return seconds


def main() -> None:
    columns = []
    for count in (5_000, 20_000):
        with tempfile.TemporaryDirectory() as scratch:
            columns.append(measure(Path(scratch), count))
    rows = [(title, *(f"{column[title]:.2f} s" for column in columns)) for title in columns[0]]
    print_table(("CPU time", "5,000 landslides", "20,000"), rows)


if __name__ == "__main__":
    main()
