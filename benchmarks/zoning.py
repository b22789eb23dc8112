"""The zoning: what its classes hold of landslides that it never saw, how steady it is, and its time.

`python -m benchmarks.zoning [later] [held] [usual]`; all by default.
"""

import sys
from pathlib import Path

import geopandas as gpd
import numpy as np

from benchmarks.landscape import landscape
from benchmarks.measure import DATA, print_table, run_parts, scarpline
from benchmarks.real_sets import SETS, real_project
from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.io.raster import read_raster
from engine.io.vector import read_vectors
from engine.project import Project
from engine.workflow.kinds import ZONING
from engine.workflow.kinds.zoning import ZONING_CELLS_FILE
from engine.workflow.runner import run_step

HEADINGS = ["Set", "Unseen landslides", "Low", "Moderate", "High", "Not assessed", "Polygons", "Zone is kept"]
KEPT_ASIDE = 0.3


def zoned_without(project: Project, unseen: np.ndarray, landslides: gpd.GeoDataFrame) -> list[object]:
    """A class's share of the area, and of the `unseen` landslides that touch no other, by a point within each."""
    known, path = landslides[~unseen], project.folder.parent / "known.gpkg"
    known.to_file(path)
    add_file(project, "inventory", path, AddOptions(replace=True))
    (item,) = run_step(project, "zoning")
    record, new = ZONING.read(item), landslides[unseen][["geometry"]]
    new = new.drop(new.sjoin(known[["geometry"]]).index.unique())
    points = gpd.GeoDataFrame(geometry=new.representative_point())
    zones = points.sjoin(read_vectors(project.path(item)))["zone"].groupby(level=0).max()
    shares = [
        f"{record.classes[zone].area_share:.0%} / {(zones == zone).mean():.0%}" for zone in (1, 2, 3, 0)
    ]
    return [len(zones), *shares, record.polygons, f"{record.stability:.0%}" if record.stability else ""]


def later(folder: Path) -> None:
    if not (DATA / SETS["Balakot"].folder).is_dir():
        return
    with real_project("Balakot", folder / "project") as project:
        landslides = read_vectors(project.path(project["inventory"]))
        row = zoned_without(project, (landslides["Year_obs"] > 2006).to_numpy(), landslides)
        first = read_raster(project.path(project["zoning"], ZONING_CELLS_FILE))
        for step in ("train", "map", "reach", "zoning"):
            run_step(project, step, seed=1)
        second = read_raster(project.path(project["zoning"], ZONING_CELLS_FILE))
    moved = (first != second)[~np.isnan(first)].mean()
    print_table([*HEADINGS, "Another seed moves"], [["Balakot after 2006", *row, f"{moved:.1%}"]])


def held(folder: Path) -> None:
    rows = []
    for number, (name, real) in enumerate(SETS.items()):
        if (DATA / real.folder).is_dir():
            (folder / str(number)).mkdir()
            with real_project(name, folder / str(number) / "project") as project:
                landslides = read_vectors(project.path(project["inventory"]))
                unseen = np.random.default_rng(0).random(len(landslides)) < KEPT_ASIDE
                rows.append([name, *zoned_without(project, unseen, landslides)])
                print(rows[-1], file=sys.stderr, flush=True)
    print_table(HEADINGS, rows)


def whole_command(folder: Path, millions: float = 13.9) -> None:
    for name, size in (("compiling", 0.3), ("project", millions)):
        files = landscape(size)
        scarpline("new", folder / name, "--dem", files.dem)
        scarpline("add", folder / name, "inventory", files.inventory)
        scarpline("run", folder / name, "reach")
        cost = scarpline("run", folder / name, "zoning", threads=2)
    count = ZONING.read(Project.open(folder / name, read_only=True)["zoning"]).polygons
    print_table(
        ["Million cells", "Polygons", "Time on two cores", "CPU time", "Peak memory"],
        [[millions, count, f"{cost.seconds:.1f} s", f"{cost.cpu_seconds:.1f} s", f"{cost.peak_gib:.2f} GiB"]],
    )


if __name__ == "__main__":
    run_parts(later=later, held=held, usual=whole_command)
