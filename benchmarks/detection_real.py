"""F1 by area of detected outlines on the real sets. Each is searched by a detector that was fitted without it.

python -m benchmarks.detection_real
"""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import geopandas as gpd
import numpy as np
import shapely

from benchmarks import ready_made_detector as fitting
from benchmarks.measure import DATA, print_table
from engine.detection.agreement import compare_outlines
from engine.editing.strokes import save_strokes
from engine.grid import Grid
from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.io.raster import Raster
from engine.io.vector import read_vectors
from engine.project import Project
from engine.steps.detect import search
from engine.steps.detect.record import DetectionRecord
from engine.workflow.runner import run_step

DRAWS = 3
NOWHERE = shapely.Polygon()


@dataclass(frozen=True)
class TeachingTrial:
    title: str
    examples: np.ndarray
    surveyed: shapely.Geometry
    unscored: shapely.Geometry
    """What the detector was shown does not count."""


def trials(truth: np.ndarray, grid: Grid) -> Iterator[TeachingTrial]:
    cell = max(grid.cell, 2)
    for draw in range(DRAWS):
        ten = np.random.default_rng(draw).choice(
            truth[shapely.area(truth) >= 10 * cell**2], 10, replace=False
        )
        yield TeachingTrial(
            "Ten examples", ten, NOWHERE, shapely.union_all(ten).simplify(cell).buffer(6 * cell)
        )
        near = shapely.union_all(ten).simplify(cell).buffer(60 * cell)
        yield TeachingTrial(
            "Ten, and the ground around them surveyed", truth[shapely.intersects(truth, near)], near, near
        )
    side = 264 * cell
    for colour in (0, 1):
        rows, columns = np.nonzero(np.indices((12, 12)).sum(axis=0) % 2 == colour)
        left, top = grid.left + side * columns, grid.top - side * rows
        half = shapely.union_all(shapely.box(left, top - side, left + side, top)) & shapely.box(*grid.bounds)
        yield TeachingTrial("Half surveyed", truth[shapely.intersects(truth, half)], half, half)


def f1(found: np.ndarray, truth: np.ndarray, unscored: shapely.Geometry = NOWHERE) -> float:
    def rest(shapes: np.ndarray) -> np.ndarray:
        shapes, touched = shapes.copy(), shapely.intersects(unscored, shapes)
        shapes[touched] = shapely.difference(shapes[touched], unscored)
        return shapes[shapely.area(shapes) > 0]

    shapely.prepare(unscored)
    return compare_outlines(rest(found), rest(truth), 0).by_area.f1


def corrections(found: np.ndarray, truth: np.ndarray, cell: float) -> list[tuple[shapely.Geometry, bool]]:
    """A dab on each of the five largest misses and the five largest false outlines."""
    ours, theirs = shapely.union_all(found), shapely.union_all(truth)
    strokes = []
    for wrong, is_landslide in ((theirs - ours, True), (ours - theirs, False)):
        parts = shapely.get_parts(wrong.simplify(cell / 2).buffer(-cell))
        for part in parts[np.argsort(-shapely.area(parts))[:5]]:
            strokes.append((part & part.point_on_surface().buffer(12 * cell), is_landslide))
    return strokes


def scores(project: Project, truth: np.ndarray, settings: dict, folder: Path) -> Iterator[tuple[str, float]]:
    def detect(**more) -> np.ndarray:
        item = run_step(project, "detect", settings | more, force=True)[0]
        return read_vectors(project.path(item)).geometry.to_numpy()

    def add(role: str, shapes) -> None:
        path = folder / f"{role}.gpkg"
        gpd.GeoDataFrame(geometry=shapes, crs=project.grid.crs).to_file(path)
        add_file(project, role, path, AddOptions(replace=True))

    yield "Loss of vegetation alone", f1(detect(method="vegetation"), truth)
    with mock.patch.dict(os.environ, SCARPLINE_WEIGHTS=str(folder)):
        yield "No examples, without the network", f1(detect(), truth)
    untaught = detect()
    yield "No examples", f1(untaught, truth)
    with Raster(project.path(project["after"])) as image:
        grid = image.grid
    strokes = corrections(untaught, truth, max(grid.cell, 2))
    painted = shapely.union_all([shape for shape, _ in strokes])
    save_strokes(project, "after", strokes)
    yield "Ten strokes", f1(detect(), truth, painted)
    yield (
        "Ten strokes: gain",
        f1(read_vectors(project.path(project["detected"])).geometry.to_numpy(), truth, painted)
        - f1(untaught, truth, painted),
    )
    save_strokes(project, "after", [])
    for trial in sorted(trials(truth, grid), key=lambda trial: trial.title != "Ten examples"):
        add("inventory", trial.examples)
        if trial.surveyed is not NOWHERE:
            add("area", [trial.surveyed])
        score = f1(detect(examples="inventory"), truth, trial.unscored)
        yield trial.title, score
        yield f"{trial.title}: gain", score - f1(untaught, truth, trial.unscored)
        if stated := project["detected"].read(DetectionRecord).teaching.left_out.surveyed:
            yield f"{trial.title}: as stated by the result", stated.f1


def main() -> None:
    samples = {name: fitting.sample(name) for name in fitting.REAL_SETS}
    found: dict[str, dict[str, list[float]]] = {}
    for name, (source, dem) in fitting.REAL_SETS.items():
        with (
            tempfile.TemporaryDirectory() as scratch,
            fitting.real_project(DATA / source, dem, Path(scratch)) as project,
        ):
            folder = Path(scratch)
            fitting.write(
                [sample for other, sample in samples.items() if other != name], folder / "others.json"
            )
            # A level placeholder for a DEM needs the slope mask off.
            settings = {"min_slope": 0} if dem == "flat_dem.tif" else {}
            with mock.patch.object(search, "READY_MADE", folder / "others.json"):
                for title, score in scores(project, fitting.mapped(DATA / source), settings, folder):
                    found.setdefault(title, {}).setdefault(name, []).append(score)
                    print(name, title, f"{score:.3f}", flush=True)
    means = {title: [np.mean(runs) for runs in sets.values()] for title, sets in found.items()}
    print_table(
        ["F1 by area", *fitting.REAL_SETS, "Mean"],
        [(title, *(f"{value:.3f}" for value in (*row, np.mean(row)))) for title, row in means.items()],
    )


if __name__ == "__main__":
    main()
