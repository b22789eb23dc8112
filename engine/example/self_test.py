"""A whole analysis of a tiny synthetic project, as checks that show whether this installation works."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

import numpy as np
from pyproj import Transformer
from rasterio.warp import transform

from engine.detection.clues import Clue
from engine.example.project import create_example
from engine.exports import ExportOptions, export
from engine.exports.contents import FORMATS, SHAPES
from engine.grid import Grid
from engine.io.raster import Raster, read_raster
from engine.io.raster_writer import write_raster
from engine.io.user_vectors import read_user_vectors
from engine.progress import Progress
from engine.project import Project
from engine.steps.detect.record import DetectionRecord
from engine.steps.detect.weights import weights_file
from engine.text import number, phrases, speaking, tr, trn
from engine.text.languages import language_name, load_language
from engine.text.messages import load_phrases
from engine.workflow.kinds.scores import Score
from engine.workflow.registry import STEP_NAMES, describe, get_step
from engine.workflow.runner import run_step

Check = tuple[str, Callable[[], str]]

# What a step needs beyond its defaults on this project, and what keeps it short.
SETTINGS: dict[str, dict[str, Any]] = {
    "detect": {"before": "before", "after": "after"},
    "compare": {"trees": 10, "folds": 3, "factors": ["slope", "aspect", "geology"]},
    "classify": {"factor": "northness", "limits": [0]},
    "overlay": {"ratings": [{"factor": "slope", "rating": 1}, {"factor": "slope", "from_": 25, "rating": 2}]},
    "test": {"date_field": "date"},
    "combine": {"inventories": ["inventory"], "where": "landslide_id > 5"},
}
EXPORTED = {
    ".tif": "susceptibility",
    ".kmz": "susceptibility",
    ".mbtiles": "susceptibility",
    ".toml": "overlay",
    ".docx": "report",
    ".pdf": "report",
}
DOCUMENTS = {"atlas": ExportOptions(scale=25_000), "site": ExportOptions(at="75.012,-25.325")}
LANGUAGES = ("es", "id")


class WrongResult(Exception):
    """A check ran, and what came out cannot be right."""


def checks(folder: Path, outputs: Path, progress: Progress) -> Iterator[Check]:
    """Each check returns a line for the report, or raises. The first makes the project in `folder`."""
    yield tr("Synthetic project"), partial(_create, folder, progress)
    yield tr("Coordinate systems"), _transform
    yield tr("Large rasters"), partial(_overviews, outputs / "overviews.tif")
    yield tr("Stored words"), _phrases
    yield tr("Export: {format}", format="handover"), partial(_hand_over, folder, outputs, progress)
    yield tr("Neural network"), partial(_network, folder, progress)
    for name in STEP_NAMES:
        yield tr("Step {name}", name=name), partial(_run, folder, name, SETTINGS.get(name, {}), progress)
    for learner in get_step("train").settings.declared()["learner"].choices:
        yield (
            tr("Learner {name}", name=learner),
            partial(_run, folder, "train", {"learner": learner, "folds": 3}, progress, "trial"),
        )
    for suffix, title in FORMATS.items():
        name = "parts" if suffix in SHAPES else EXPORTED.get(suffix, "model")
        yield (
            tr("Export: {format}", format=title),
            partial(_export, folder, name, outputs / f"{name}{suffix}", progress),
        )
    yield tr("Export: map sheet"), partial(_export, folder, "sheet", outputs / "sheet.pdf", progress)
    for name, options in DOCUMENTS.items():
        yield (
            tr("Export: {format}", format=name),
            partial(_export, folder, name, outputs / f"{name}.pdf", progress, options),
        )
    for code in LANGUAGES:
        yield tr("Language {name}", name=code), partial(_speak, code, folder, outputs, progress)


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise WrongResult(otherwise)


def _create(folder: Path, progress: Progress) -> str:
    with create_example(folder, progress, small=True) as project:
        return describe(project, project["inventory"]).verdict


def _transform() -> str:
    """Both copies of PROJ must find their data: on its central meridian, a UTM zone's easting is 500 km."""
    by_pyproj = Transformer.from_crs(4326, 32643, always_xy=True).transform(75, 0)
    by_gdal = np.ravel(transform("EPSG:4326", "EPSG:32643", [75], [0]))
    _require(
        np.allclose(np.array([by_pyproj, by_gdal]), (500_000, 0), rtol=0, atol=1e-3),
        tr("75° E is not at 500 km in UTM zone 43."),
    )
    return tr("PROJ's data are found.")


def _overviews(path: Path) -> str:
    """The example is too small for them, and they are written by calls straight into GDAL's library."""
    grid = Grid(0, 0, 10, 1024, 4)
    write_raster(path, grid, np.indices(grid.shape, np.float32)[1], overviews=True)
    with Raster(path) as raster:
        _require(
            np.array_equal(raster.read(shape=(1, 256))[0], np.arange(1.5, 1024, 4)),
            tr("The map changed when it was saved and read again."),
        )
    return _listed(path)


def _phrases() -> str:
    """A frozen program too must find their modules by listing the package."""
    _require(list(iter_modules(phrases.__path__)), tr("The words of stored notices are missing."))
    return trn("{count:,} phrase is found.", "{count:,} phrases are found.", len(load_phrases()))


def _network(folder: Path, progress: Progress) -> str:
    """The weights are optional in a checkout. A frozen program must carry them."""
    if not weights_file():
        lacking = tr(
            "The weights of the neural network were not found. Without them, detection is less accurate."
        )
        _require(not getattr(sys, "frozen", False), lacking)
        return lacking
    with Project.open(folder) as project:
        settings = {"after": "after", "examples": "inventory", "reference": "inventory"}
        result = run_step(project, "detect", settings, name="trial", progress=progress)[0]
        record, words = result.read(DetectionRecord), describe(project, result).brief
        project.remove("trial")
    is_right = Clue.NETWORK in record.clues and record.by_area and record.by_area.f1 > 0.6
    _require(is_right, tr("Detection missed the landslides of the example."))
    return words


def _run(
    folder: Path, step: str, settings: dict[str, Any], progress: Progress, name: str | None = None
) -> str:
    with Project.open(folder) as project:
        result = run_step(project, step, settings, name=name, progress=progress)[0]
        if step == "train":
            _require(
                0.55 < result.read(Score).auroc < 1,
                tr("An AUROC of {auroc:.2f} is not plausible.", auroc=result.read(Score).auroc),
            )
        if name:
            project.remove(name)
        return describe(project, result).brief


def _speak(code: str, folder: Path, outputs: Path, progress: Progress) -> str:
    problems: list[str] = []
    language = load_language(code, problems.append)
    _require(not problems, " ".join(problems))
    with speaking(language):
        sample, half = tr("Synthetic project"), number(0.5)
    _require(half == "0,5", tr("The number formats of this language are missing."))
    project = Project.open(folder, read_only=True)
    export(project, "model", outputs / f"model-{code}.svg", language=language, progress=progress)
    return f"{language_name(code)}: {sample}"


def _hand_over(folder: Path, outputs: Path, progress: Progress) -> str:
    """It is written by further processes, which a frozen program starts in a way of its own."""
    target = outputs / "handover"
    files = export(Project.open(folder, read_only=True), "handover", target, progress=progress)
    return trn(
        "Wrote {count} file to {folder}.", "Wrote {count} files to {folder}.", len(files), folder=target.name
    )


def _export(
    folder: Path, name: str, path: Path, progress: Progress, options: ExportOptions | None = None
) -> str:
    project = Project.open(folder, read_only=True)
    export(project, name, path, options, progress=progress)
    if path.suffix == ".tif":
        stored = read_raster(project.path(project[name]))
        _require(
            np.array_equal(read_raster(path), stored, equal_nan=True),
            tr("The map changed when it was saved and read again."),
        )
    elif path.suffix in SHAPES:
        _require(
            set(read_user_vectors(path, "*")["part"].dropna()) == {"source", "runout"},
            tr("The sources and runouts cannot be read again."),
        )
    return _listed(path)


def _listed(path: Path) -> str:
    return trn("{file}, {count:,} byte", "{file}, {count:,} bytes", path.stat().st_size, file=path.name)
