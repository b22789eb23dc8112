"""Terrain against SAGA. `python -m benchmarks.terrain [small] [usual] [huge]`; the first two by default."""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.landscape import CELL, landscape
from benchmarks.measure import best_seconds, print_table, run_command, scarpline
from engine.grid import Grid
from engine.io.raster import read_raster
from engine.parallel import in_threads
from engine.terrain import warm_up
from engine.terrain.flow import drain
from engine.terrain.frame import framed
from engine.terrain.surface import derivatives

MILLIONS = {"small": 1.0, "usual": 13.9}


def saga_terrain(dem: Path, folder: Path, threads: int) -> float:
    """Seconds for SAGA's derivatives, its faster fill, and multiple-direction flow, in its own format."""
    names = ("SLOPE", "ASPECT", "C_GENE", "C_PROF", "C_PLAN")
    outputs = [f"-{name}={folder / name}.sgrd" for name in names]
    filled, flow = folder / "filled.sgrd", folder / "flow.sgrd"
    tools = (
        ("ta_morphometry", 0, f"-ELEVATION={dem}", "-METHOD=6", "-UNIT_SLOPE=1", "-UNIT_ASPECT=1", *outputs),
        ("ta_preprocessor", 5, f"-ELEV={dem}", f"-FILLED={filled}"),
        ("ta_hydrology", 0, f"-ELEVATION={filled}", f"-FLOW={flow}", "-METHOD=4", "-CONVERGENCE=1.1"),
    )
    return sum(
        run_command("saga_cmd", "-f=s", f"-c={threads}", *tool, threads=threads).seconds for tool in tools
    )


def same_work(path: Path, folder: Path) -> None:
    """What SAGA is timed for: read the DEM, and write seven uncompressed grids."""
    dem = read_raster(path)
    strips = Grid(0, 0, CELL, *dem.shape[::-1]).blocks(64)
    with (folder / "grids.raw").open("wb") as file:
        for found in in_threads(lambda strip: derivatives(framed(dem, strip), CELL), strips):
            for grid in (
                found.slope,
                found.aspect,
                found.curvature,
                found.profile_curvature,
                found.plan_curvature,
            ):
                file.write(grid)
        catchment = drain(dem, in_strips=True).cells.copy()
        file.write(catchment)
        file.write(dem)


def against_saga(millions: float, threads: int) -> list[str]:
    dem = landscape(millions).dem
    os.environ["SCARPLINE_THREADS"] = str(threads)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        saga = saga_terrain(dem, folder, threads)
        ours = best_seconds(partial(same_work, dem, folder), 2)
        scarpline("new", folder / "project", "--dem", dem)
        runs = [scarpline("run", folder / "project", "terrain", "--force", threads=threads) for _ in range(2)]
    whole = min(run.seconds for run in runs)
    timed = [f"{seconds:.2f} s ({saga / seconds:.1f}×)" for seconds in (ours, whole)]
    return [f"{millions:g} million", str(threads), f"{saga:.1f} s", *timed]


def growth(millions: float) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch) / "project"
        scarpline("new", project, "--dem", landscape(millions).dem)
        cost = scarpline("run", project, "terrain", threads=2)
        size = sum(path.stat().st_size for path in project.rglob("*.tif"))
    return [
        f"{millions:g} million",
        f"{cost.seconds:.1f} s",
        f"{cost.peak_gib:.2f} GiB",
        f"{size / 1e9:.2f} GB",
    ]


def main(sizes: tuple[str, ...] = ("small", "usual")) -> None:
    warm_up()
    if compared := [MILLIONS[size] for size in sizes if size in MILLIONS]:
        print_table(
            ["Cells", "Threads", "SAGA", "The same work", "The whole `terrain` command"],
            (against_saga(millions, threads) for millions in compared for threads in (1, 2)),
        )
    if "huge" in sizes:
        print_table(["Cells", "Time", "Peak memory", "Project on disk"], map(growth, (13.9, 140)))


if __name__ == "__main__":
    main(*([tuple(sys.argv[1:])] if sys.argv[1:] else []))
