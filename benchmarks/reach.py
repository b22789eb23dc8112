"""Reach: its fit on real flows, its time against terrain and SAGA's GPP model, and the time of exposure.

`python -m benchmarks.reach [fit] [saga] [usual]`; all by default.
"""

import os
from pathlib import Path

import numpy as np

from benchmarks.landscape import CELL, CRS, landscape
from benchmarks.measure import DATA, best_seconds, print_table, run_command, run_parts, scarpline
from benchmarks.office_files import write_places
from benchmarks.real_sets import SETS, real_project
from engine.grid import Grid
from engine.io.raster import read_raster
from engine.io.raster_writer import write_raster
from engine.io.vector import read_vectors
from engine.project import Project
from engine.reach.calibration import calibrate, fit_of, mapped_flows
from engine.reach.rule import DEFAULT_RULE
from engine.reach.sources import at_every_grade, most_susceptible
from engine.reach.spreading import Hillsides
from engine.steps.reach.settings import ReachSettings
from engine.terrain.surface import derivatives
from engine.workflow.runner import run_step

CROP, WALKS = 200, (1000, 100)


def fit(folder: Path) -> None:
    rows = []
    for name in ("Olivares", "Balakot"):
        if not (DATA / SETS[name].folder).is_dir():
            continue
        with real_project(name, folder / name, with_factors=False) as project:
            run_step(project, "reach", {"from_": "parts"})
        summary = project["reach"].facts
        rows += [[f"{name}, half {n}", *_fit_row(half)] for n, half in enumerate(summary["halves"], 1)]
        rows += [[f"{name}, both", *_fit_row(summary | summary["held_out"])]]
        rows += [[f"{name}, 40 random halves", *_random_halves(project), "", "", ""]]
    print_table(["Tested on", "Angle, spread", "Covered", "Area", "Length error", "Bias", "Too short"], rows)


def _fit_row(fit: dict[str, float]) -> list[str]:
    return [
        f"{fit['angle']:g}°, {fit['spread']:g}°" + (f", {fit['length']:g} m" if fit["length"] else ""),
        f"{fit['coverage']:.0%}",
        f"{fit['area_ratio']:.1f}×",
        f"{fit['length_error_m']:.0f} m ({fit['length_error']:.0%})",
        f"{fit['length_bias']:+.0%}",
        f"{fit['too_short']:.0%}",
    ]


def _random_halves(project: Project) -> list[str]:
    hillsides = Hillsides(lambda: read_raster(project.path(project["dem"])), project.grid.cell)
    flows = mapped_flows(read_vectors(project.path(project["parts"])), project.grid, hillsides)
    fits = []
    for seed in range(20):
        shuffled = [flows[index] for index in np.random.default_rng(seed).permutation(len(flows))]
        tests = calibrate(shuffled, hillsides, ReachSettings().coverage / 100).held_out.query("grade == 1")
        fits += [fit_of(half) for _, half in tests.groupby("half")]
    covered, area = (np.array([fit[key] for fit in fits]) for key in ("coverage", "area_ratio"))
    return [
        f"{((covered >= 0.8) & (area <= 3)).sum()} cover 80% within 3×",
        f"{np.median(covered):.0%} ({covered.min():.0%} to {covered.max():.0%})",
        f"{np.median(area):.1f}× ({area.min():.1f} to {area.max():.1f})",
    ]


def saga(folder: Path) -> None:
    """Both read a DEM and the steepest tenth of its cells, and write the reach, on one thread."""
    os.environ["SCARPLINE_THREADS"] = "1"
    dem = read_raster(landscape().dem, np.s_[1000 : 1000 + CROP, 1000 : 1000 + CROP])
    grid, sources = Grid(0, 0, CELL, CROP, CROP, CRS), most_susceptible(derivatives(dem, CELL).slope, 0.1)[0]
    write_raster(folder / "dem.tif", grid, dem)
    write_raster(folder / "sources.tif", grid, np.where(sources, 1, np.nan), "uint8")

    def ours() -> None:
        hillsides = Hillsides(lambda: read_raster(folder / "dem.tif"), CELL)
        grades = hillsides.graded(at_every_grade(read_raster(folder / "sources.tif") > 0), DEFAULT_RULE)
        write_raster(folder / "reach.tif", grid, grades, "uint8")

    seconds, rows = best_seconds(ours), []
    for walks in WALKS:
        files = {"DEM": "dem.tif", "RELEASE_AREAS": "sources.tif", "PROCESS_AREA": "area.sgrd"}
        files |= {"STOP_POSITIONS": "stops.sgrd", "MAX_VELOCITY": "speed.sgrd"}
        options = [f"-{key}={folder / file}" for key, file in files.items()]
        options += ["-FRICTION_MODEL=2", f"-FRICTION_ANGLE={DEFAULT_RULE.angle}", f"-GPP_ITERATIONS={walks}"]
        theirs = run_command("saga_cmd", "-f=s", "-c=1", "sim_geomorphology", 0, *options, threads=1).seconds
        walked, reached = read_raster(folder / "area.sdat") > 0, read_raster(folder / "reach.tif") > 0
        overlap = (walked & reached).sum() / (walked | reached).sum()
        rows.append(
            [walks, f"{theirs:.1f} s", f"{seconds:.3f} s", f"{theirs / seconds:,.0f}×", f"{overlap:.0%}"]
        )
    print_table(["Walks a cell", "SAGA GPP", "Scarpline", "Ratio", "Shared area"], rows)
    del os.environ["SCARPLINE_THREADS"]


def whole_commands(folder: Path, millions: float = 13.9) -> None:
    files, project = landscape(millions), folder / "project"
    files.start_project(project, "geology")
    write_places(folder, Project.open(project, read_only=True).grid, 100_000, np.random.default_rng(0))
    scarpline("add", project, "assets", files.roads)
    scarpline("add", project, "assets", folder / "houses.gpkg")
    scarpline("add", project, "districts", folder / "villages.gpkg", "--field", "name")
    costs = {step: scarpline("run", project, step) for step in ("terrain", "map", "reach", "exposure")}
    print_table(
        [f"{millions:g} million cells", "Time", "Against terrain", "Peak memory"],
        (
            [
                step,
                f"{c.seconds:.1f} s",
                f"{c.seconds / costs['terrain'].seconds:.2f}",
                f"{c.peak_gib:.2f} GiB",
            ]
            for step, c in costs.items()
            if step != "map"
        ),
    )


if __name__ == "__main__":
    run_parts(fit=fit, saga=saga, usual=whole_commands)
