"""What modelling kinds of movement apart does to the spatial score, and to the time.

No set at hand has a DEM and many landslides of stated kinds, so these stand in: a field that the Oregon surveyors
recorded, and the shapes of the outlines in Balakot. Kinds given at random show the cost where kinds do not differ.
Run with `python -m benchmarks.movement`.
"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import geopandas as gpd
import numpy as np
import shapely

from benchmarks.measure import print_table
from benchmarks.real_sets import real_project
from engine.io.vector import read_vectors
from engine.modelling.learners import Method
from engine.modelling.metrics import auroc
from engine.modelling.samples import Samples
from engine.modelling.validation import Plan, cross_validate
from engine.training.saved import load_model
from engine.workflow.runner import run_step

TREES, FOLDS = 100, 5


def second_kinds(name: str, landslides: gpd.GeoDataFrame) -> dict[str, np.ndarray]:
    """Ways to mark some of the landslides as of another kind."""
    if name == "Oregon":
        return {"field TYPE": (landslides["TYPE"] != "st").to_numpy()}
    shapes = landslides.geometry.to_numpy()
    length = shapely.minimum_bounding_radius(shapes) ** 2 / shapely.area(shapes)
    lots = np.random.default_rng(0).permutation(len(shapes))
    return {
        "the most elongated quarter": length > np.quantile(length, 0.75),
        "the largest twentieth": shapely.area(shapes) > np.quantile(shapely.area(shapes), 0.95),
        "a quarter at random": lots < len(shapes) / 4,
        "55 at random": lots < 55,
    }


def scores(samples: Samples) -> tuple[np.ndarray, float]:
    start = time.process_time()
    return cross_validate(Plan(Method("blend", trees=TREES)), samples), time.process_time() - start


def rows_of(folder: Path, name: str) -> list[tuple[object, ...]]:
    with real_project(name, folder / name, with_factors=False) as project:
        landslides = read_vectors(project.path(project["inventory"]))
        samples = load_model(project, run_step(project, "train", {"trees": 10, "folds": FOLDS})[0]).samples
    points, label = samples.points, samples.label
    nearest = landslides.sindex.nearest(shapely.points(points.x, points.y)[label], return_all=False)[1]
    (pooled, pooled_seconds), rows = scores(samples), list[tuple[object, ...]]()
    for way, marked in second_kinds(name, landslides).items():
        kinds = np.full(points.landslide.max() + 1, "slide")
        kinds[points.landslide[label][marked[nearest]]] = "flow"
        apart, seconds = scores(typed := replace(samples, kinds=kinds))
        both = [
            f"{auroc(label[own], pooled[own]):.3f} | {auroc(label[own], apart[own]):.3f}"
            for own in (slice(None), typed.of_kind("flow") | ~label)
        ]
        rows.append((f"{name}, {way}", *both, f"{pooled_seconds:.1f} | {seconds:.1f}"))
    return rows


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = [row for name in ("Oregon", "Balakot") for row in rows_of(Path(folder), name)]
    headings = "All, together", "apart", "Second kind, together", "apart", "CPU seconds, together", "apart"
    print_table(("Second kind", *headings), rows)


if __name__ == "__main__":
    main()
