"""Every feature, once as a command and once as the window's job, in the order in which they can run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from benchmarks.landscape import landscape
from benchmarks.office_files import office_files
from engine.exports import ExportOptions, export
from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.progress import Progress
from engine.project import Project
from engine.steps.map.transfer import apply_model
from engine.steps.overlay.scheme_file import scheme_text
from engine.steps.overlay.settings import OverlaySettings
from engine.workflow.runner import run_step

SCHEME = {"ratings": [{"factor": "slope", "rating": 1}, {"factor": "slope", "from_": 25, "rating": 2}]}


@dataclass(frozen=True)
class TimedFeature:
    title: str
    command: str
    arguments: tuple[object, ...]
    """What follows the project on the command line."""
    work: Callable[[Project, Progress], Any]
    page: tuple[str, str]
    """Where the wizard stands meanwhile."""


def features(million_cells: float, landslides: int, out: Path) -> Iterator[TimedFeature]:
    ground, office = landscape(million_cells, landslides), office_files(million_cells, landslides)
    yield _add("Add landslides, shapefile", "inventory", "inventory", office / "landslides.shp")
    yield _run("check", "inventory", "check")
    yield _run("describe", "inventory", "describe")
    yield _run("separate", "separation")
    yield _add("Add classes, raster", "factors", "category", ground.geology)
    yield _add("Add classes, polygons", "factors", "category", office / "villages.gpkg", field="soil")
    yield _add("Add a factor in degrees", "factors", "factor", office / "rainfall.tif")
    yield _add("Add distance to roads", "factors", "distance", ground.roads)
    yield _run("terrain", "factors")
    yield _run("train", "model")
    yield _run("map", "map")
    yield _run("test", "map", "test", date_field="date")
    yield _run("reach", "map", "reach")
    yield _run("units", "zoning")
    yield _run("zoning", "zoning")
    yield _add("Add houses", "map", "assets", office / "houses.gpkg")
    yield _add("Add districts", "map", "districts", office / "villages.gpkg", field="name")
    yield _run("exposure", "zoning", "exposure")
    yield _export("Map as GeoTIFF", "susceptibility", out / "map.tif")
    yield _export("Zones as polygons", "susceptibility", out / "zones.gpkg", content="zones")
    yield _export("Zones as KMZ", "susceptibility", out / "zones.kmz", content="zones")
    yield _export("Zones as MBTiles", "susceptibility", out / "zones.mbtiles", content="zones")
    for title, suffix in (("shapefile", "shp"), ("GeoJSON", "geojson"), ("KMZ", "kmz"), ("Excel", "xlsx")):
        yield _export(f"Landslides as {title}", "inventory", out / f"landslides.{suffix}")
    yield _export("Map sheet", "sheet", out / "sheet.pdf")
    yield _export("Atlas at 1:200,000", "atlas", out / "atlas.pdf", pages="tiles", scale=200_000)
    yield _export("Site report", "site", out / "site.pdf", at="502000,9148000")
    yield _export("Hillshade", "hillshade", out / "hillshade.tif")
    yield _export("Report as PDF", "report", out / "report.pdf")
    yield _export("Report for Word", "report", out / "report.docx")
    yield _export("Hand-over folder", "handover", out / "handover")
    (scheme := out / "scheme.toml").write_text(scheme_text(OverlaySettings.parse(SCHEME)), "utf-8")
    yield replace(_run("overlay", "model", "overlay", **SCHEME), arguments=("overlay", "--scheme", scheme))
    yield _run("compare-maps", "map", "test")
    yield _run("compare", "workflow-study", trees=10, folds=3)
    yield TimedFeature(
        "`apply` a saved model",
        "apply",
        (out / "project",),
        lambda project, progress: apply_model(project, project.folder, progress=progress),
        ("model", "reuse"),
    )
    yield _add("Add mapped sources", "separation", "sources", office / "sources.gpkg")
    yield _run("separation-study", "separation-study")
    yield _add("Add an image", "inventory", "image", office / "before.tif")
    yield _add("Add a second image", "inventory", "image", office / "after.tif")
    yield _run("detect", "inventory", "detect")
    yield _add("Add landslides, CSV", "inventory", "inventory", office / "points.csv")
    yield _add("Add landslides, GeoJSON", "inventory", "inventory", office / "outlines.geojson")
    yield _add("Add landslides, raster", "inventory", "inventory", office / "mask.tif")
    yield _run("combine", "inventory")
    yield _run("classify", "factors", "classes", factor="slope", limits=[25])


def _add(title: str, page: str, role: str, path: Path, **options: object) -> TimedFeature:
    def work(project: Project, progress: Progress) -> Any:
        return add_file(project, role, path, AddOptions.parse(options), progress)

    return TimedFeature(title, "add", (role, path, *_words(options)), work, (page, "main"))


def _run(step: str, page: str, tab: str = "main", **settings: object) -> TimedFeature:
    def work(project: Project, progress: Progress) -> Any:
        return run_step(project, step, settings, progress=progress, force=True)[0]

    return TimedFeature(f"`{step}`", "run", (step, *_words(settings)), work, (page, tab))


def _export(title: str, name: str, path: Path, **options: object) -> TimedFeature:
    def work(project: Project, progress: Progress) -> None:
        export(project, name, path, ExportOptions.parse(options), progress=progress)

    return TimedFeature(title, "export", (name, path, *_words(options)), work, ("export", "main"))


def _words(options: dict[str, object]) -> list[object]:
    return [
        word
        for key, value in options.items()
        for word in (f"--{key.replace('_', '-')}", *(value if isinstance(value, list) else [value]))
    ]
