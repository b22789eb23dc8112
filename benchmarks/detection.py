"""Detection on images the size of a Sentinel-2 tile, and how soon the preview follows a stroke.

python -m benchmarks.detection [SIDE]
"""

import os
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import shapely

from benchmarks.driving import open_window, run_until, until_drawn
from benchmarks.measure import print_table, scarpline
from engine.editing.strokes import save_strokes
from engine.example import make_country
from engine.io.raster_writer import RasterWriter, write_raster


def make_inputs(folder: Path, side: int) -> None:
    """The synthetic example, mirrored to `side` cells of 10 m, as a deflated GeoTIFF a band."""
    country = make_country(seed=7)

    def mirrored(values: np.ndarray, cells: int) -> np.ndarray:
        values = values[:cells, :cells]
        return np.pad(values, [(0, cells - length) for length in values.shape], "symmetric")

    grid = replace(country.grid, cell=10, width=side, height=side)
    coarse = replace(grid, cell=20, width=side // 2, height=side // 2)
    write_raster(folder / "dem.tif", coarse, mirrored(2 * country.elevation, side // 2))
    for name, image in (("before", country.before), ("after", country.after)):
        for colour, band in zip(("red", "green", "blue", "nir"), image, strict=True):
            with RasterWriter(
                folder / f"{name}_{colour}.tif", grid, "uint16", compress="deflate", predictor=2
            ) as writer:
                writer.write(mirrored(band, side))


def stroke_seconds(project: Path, settings: Path) -> tuple[float, list[float]]:
    """Until the first preview of a view of 1,000 cells across, and from each of ten strokes until it has followed."""
    window = open_window(settings)
    run_until(lambda: window.loader.ready)
    until_drawn(window, lambda: window.open_project(project))
    ws = window.ws
    until_drawn(window, lambda: ws.wizard.go("inventory", "detect"))
    panel = ws.wizard.panels("inventory", "detect")[-1]
    panel.form.set_values({"before": None, "after": "after"})
    x, y = shapely.box(*ws.project.grid.bounds).centroid.coords[0]
    until_drawn(window, lambda: ws.canvas.zoom_to((x - 5000, y - 3000, x + 5000, y + 3000), 0))
    first, _ = until_drawn(window, lambda: panel.previewing.setChecked(True))
    places = shapely.points(np.random.default_rng(0).uniform(-3000, 3000, (10, 2)) + np.array([x, y]))
    seconds = [
        until_drawn(window, partial(panel.brushes.paint, number % 2 == 0, place.buffer(100)))[0]
        for number, place in enumerate(places)
    ]
    save_strokes(ws.project, "after", [])
    window.close()
    return first, seconds


def prepare(side: int) -> Path:
    folder = Path(tempfile.gettempdir()) / f"scarpline-detection-{side}"
    project = folder / "project"
    if not project.exists():
        folder.mkdir(exist_ok=True)
        make_inputs(folder, side)
        scarpline("new", project, "--dem", folder / "dem.tif")
        for name in ("before", "after"):
            scarpline("add", project, "image", *sorted(folder.glob(f"{name}_*.tif")), "--name", name)
    return project


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    side = int(sys.argv[1]) if len(sys.argv) > 1 else 10_980
    project = prepare(side)
    costs = {
        "A pair, by its loss of vegetation": scarpline("run", project, "detect", "--force", threads=2),
        "One image, with the network": scarpline(
            "run", project, "detect", "--after", "after", "--force", threads=2
        ),
    }
    print_table(
        [f"{side:,} × {side:,}", "Seconds", "Peak GiB"],
        [(name, f"{cost.seconds:.1f}", f"{cost.peak_gib:.2f}") for name, cost in costs.items()],
    )
    first, strokes = stroke_seconds(project, project.parent / "settings")
    print(
        f"First preview {first:.1f} s. A stroke: median {np.median(strokes):.2f} s, longest {max(strokes):.2f} s."
    )


if __name__ == "__main__":
    main()
