"""Slope units: their fit against r.slopeunits', their sizes on real DEMs, and their time.

`python -m benchmarks.units [fit] [usual]`; all by default.
"""

from pathlib import Path

import numpy as np

from benchmarks.landscape import landscape
from benchmarks.measure import DATA, print_table, run_parts, scarpline
from engine.io.raster import read_raster
from engine.project import Project
from engine.terrain.slope_units import Totals
from engine.workflow.kinds import UNITS
from engine.workflow.kinds.units import UNIT_NUMBERS_FILE

OREGON = "usa-oregon-scottsburg/elev_scottsburg.tif"
BY_GRASS = "usa-oregon-scottsburg/slope_units_grass.tif"
REAL = OREGON, "pakistan-balakot/AW3D30.tif", "chile-olivares/dem_25m.tif"


def fit(folder: Path) -> None:
    rows = []
    for number, name in enumerate(REAL):
        if not (DATA / name).is_file():
            continue
        scarpline("new", folder / str(number), "--dem", DATA / name)
        scarpline("run", folder / str(number), "units")
        project = Project.open(folder / str(number), read_only=True)
        files = {"Scarpline": project.path(project["units"], UNIT_NUMBERS_FILE)}
        if name == OREGON:
            files["r.slopeunits"] = DATA / BY_GRASS
        dem, cell = read_raster(project.path(project["dem"])), project.grid.cell
        for program, file in files.items():
            totals = Totals.of(np.nan_to_num(read_raster(file)).astype(np.int32), dem, cell)
            hectares = totals.cells[totals.cells > 0] * cell**2 / 1e4
            sizes = (f"{size:.1f} ha" for size in np.percentile(hectares, (5, 50, 95)))
            rows.append(
                [Path(name).parent, program, len(hectares), *sizes, f"{totals.circular_variance:.3f}"]
            )
    print_table(["DEM", "Program", "Units", "5%", "Median", "95%", "Circular variance"], rows)


def whole_command(folder: Path, millions: float = 13.9) -> None:
    for name, size in (("compiling", 0.1), ("project", millions)):
        scarpline("new", folder / name, "--dem", landscape(size).dem)
        cost = scarpline("run", folder / name, "units", threads=2)
    count = UNITS.read(Project.open(folder / name, read_only=True)["units"]).count
    print_table(
        ["Million cells", "Units", "Time on two cores", "CPU time", "Peak memory"],
        [[millions, count, f"{cost.seconds:.1f} s", f"{cost.cpu_seconds:.1f} s", f"{cost.peak_gib:.2f} GiB"]],
    )


if __name__ == "__main__":
    run_parts(fit=fit, usual=whole_command)
