"""The time of a site's answer, and of a list of roads.

`python -m benchmarks.site [PROJECT]`; by default on a synthetic project of 13.9 million cells.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import shapely

from benchmarks.landscape import landscape
from benchmarks.measure import print_table, scarpline
from engine.project import Project
from engine.sites.answer import SiteFinder
from engine.sites.places import Site
from engine.sites.roads import ranked_stretches
from engine.sites.wording import findings
from engine.sites.zone import chosen_zoning

PLACES = 20


def make_project(folder: Path) -> Path:
    landscape().start_project(folder, "geology")
    scarpline("run", folder, "zoning", threads=2)
    return folder


def measure(folder: Path) -> None:
    project = Project.open(folder, read_only=True)
    zoning, bounds = chosen_zoning(project), project.grid.bounds
    points = shapely.points(np.random.default_rng(0).uniform(bounds[:2], bounds[2:], (PLACES, 2)))
    times: dict[str, list[tuple[float, float]]] = {}
    clock = time.perf_counter(), time.process_time()

    def lap(name: str) -> None:
        nonlocal clock
        before, clock = clock, (time.perf_counter(), time.process_time())
        times.setdefault(name, []).append((clock[0] - before[0], clock[1] - before[1]))

    finder = SiteFinder.of(project, zoning)
    findings(finder.answer(Site(points[0])))
    lap("The first answer, with loading the model")
    for name, shapes in (
        ("A point", points),
        ("A plot of 1 ha", shapely.buffer(points, 50, cap_style="square")),
    ):
        for shape in shapes:
            findings(finder.answer(Site(shape)))
            lap(name)
    road = shapely.LineString(shapely.get_coordinates(points))
    ranked_stretches(project, zoning, [Site(road, "road")])
    lap(f"{road.length / 1000:.0f} km of road")
    print_table(
        [f"{project.grid.size / 1e6:.1f} million cells", "Median", "Slowest", "Median CPU", "Slowest CPU"],
        [
            [name, *(f"{of(column):.2f} s" for column in np.transpose(laps) for of in (np.median, np.max))]
            for name, laps in times.items()
        ],
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(sys.argv[1]) if sys.argv[1:] else make_project(Path(scratch) / "project"))
