"""A whole analysis of a tiny synthetic project, as checks that show whether this installation works."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pyproj import Transformer
from rasterio.warp import transform

from engine.example.project import create_example
from engine.exports import export
from engine.exports.contents import FORMATS, SHAPES
from engine.io.raster import read_raster
from engine.io.user_vectors import read_user_vectors
from engine.progress import Progress
from engine.project import Project
from engine.workflow.registry import STEP_NAMES, describe, get_step
from engine.workflow.runner import run_step

Check = tuple[str, Callable[[], str]]

# What a step needs beyond its defaults on this project, and what keeps it short.
SETTINGS: dict[str, dict[str, Any]] = {
    "detect": {"before": "before", "after": "after"},
    "compare": {"trees": 10, "folds": 3, "factors": ["slope", "aspect", "geology"]},
    "test": {"date_field": "date"},
    "combine": {"inventories": ["inventory"], "where": "landslide_id > 5"},
}
EXPORTED = {
    ".tif": "susceptibility",
    ".kmz": "susceptibility",
    ".mbtiles": "susceptibility",
    ".docx": "report",
    ".pdf": "report",
}


class WrongResult(Exception):
    """A check ran, and what came out cannot be right."""


def checks(folder: Path, outputs: Path, progress: Progress) -> Iterator[Check]:
    """Each check returns a line for the report, or raises. The first makes the project in `folder`."""
    yield "Synthetic project", partial(_create, folder, progress)
    yield "Coordinate systems", _transform
    for name in STEP_NAMES:
        yield f"Step {name}", partial(_run, folder, name, SETTINGS.get(name, {}), progress)
    for learner in get_step("train").settings.declared()["learner"].choices:
        yield (
            f"Learner {learner}",
            partial(_run, folder, "train", {"learner": learner, "folds": 3}, progress, "trial"),
        )
    for suffix, title in FORMATS.items():
        name = "parts" if suffix in SHAPES else EXPORTED.get(suffix, "model")
        yield f"Export: {title}", partial(_export, folder, name, outputs / f"{name}{suffix}", progress)
    yield "Export: map sheet", partial(_export, folder, "sheet", outputs / "sheet.pdf", progress)


def _require(condition: object, claim: str) -> None:
    if not condition:
        raise WrongResult(f"It is not true that {claim}.")


def _create(folder: Path, progress: Progress) -> str:
    with create_example(folder, progress, small=True) as project:
        return describe(project, project["inventory"]).verdict


def _transform() -> str:
    """Both copies of PROJ must find their data: on its central meridian, a UTM zone's easting is 500 km."""
    by_pyproj = Transformer.from_crs(4326, 32643, always_xy=True).transform(75, 0)
    by_gdal = np.ravel(transform("EPSG:4326", "EPSG:32643", [75], [0]))
    _require(
        np.allclose(np.array([by_pyproj, by_gdal]), (500_000, 0), rtol=0, atol=1e-3),
        "75° E is at 500 km in UTM zone 43",
    )
    return "PROJ's data are found."


def _run(
    folder: Path, step: str, settings: dict[str, Any], progress: Progress, name: str | None = None
) -> str:
    with Project.open(folder) as project:
        result = run_step(project, step, settings, name=name, progress=progress)[0]
        if step == "train":
            _require(
                0.55 < result.summary["auroc"] < 1, f"an AUROC of {result.summary['auroc']:.2f} is plausible"
            )
        if name:
            project.remove(name)
        return describe(project, result).brief


def _export(folder: Path, name: str, path: Path, progress: Progress) -> str:
    project = Project.open(folder, read_only=True)
    export(project, name, path, progress=progress)
    if path.suffix == ".tif":
        stored = read_raster(project.path(project[name]))
        _require(np.array_equal(read_raster(path), stored, equal_nan=True), "the map reads back as it was")
    elif path.suffix in SHAPES:
        _require(
            set(read_user_vectors(path, "*")["part"].dropna()) == {"source", "runout"}, "the parts read back"
        )
    return f"{path.name}, {path.stat().st_size:,} bytes"
