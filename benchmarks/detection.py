"""Detection on a pair the size of a Sentinel-2 tile, against only reading its bands.

python -m benchmarks.detection [SIDE]
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.measure import print_table, run_command, scarpline
from engine.example import make_country
from engine.io.raster_writer import RasterWriter, write_raster
from engine.project import Project
from engine.workflow.registry import describe

READ_BANDS = """
import sys, rasterio
for path in sys.argv[1:]:
    with rasterio.open(path) as image:
        for band in image.indexes:
            image.read(band)
"""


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
        for colour, band in (("red", image[0]), ("nir", image[3])):
            with RasterWriter(
                folder / f"{name}_{colour}.tif", grid, "uint16", compress="deflate", predictor=2
            ) as writer:
                writer.write(mirrored(band, side))


def main() -> None:
    side = int(sys.argv[1]) if len(sys.argv) > 1 else 10_980
    folder = Path(tempfile.gettempdir()) / f"scarpline-detection-{side}"
    project = folder / "project"
    bands = {
        name: [folder / f"{name}_{colour}.tif" for colour in ("red", "nir")] for name in ("before", "after")
    }
    if not project.exists():
        folder.mkdir(exist_ok=True)
        make_inputs(folder, side)
        scarpline("new", project, "--dem", folder / "dem.tif")
    imports = [
        scarpline("add", project, "image", *files, "--name", name, "--replace")
        for name, files in bands.items()
    ]

    def best(measure):
        return min((measure() for _ in range(3)), key=lambda cost: cost.seconds)

    with Project.open(project, read_only=True) as opened:
        stored = [opened.path(opened[name]) for name in bands]
    costs = {
        "Read the four files with rasterio": best(
            lambda: run_command(sys.executable, "-c", READ_BANDS, *bands["before"], *bands["after"])
        ),
        "Read the project's copies": best(lambda: run_command(sys.executable, "-c", READ_BANDS, *stored)),
        "detect, one thread": best(lambda: scarpline("run", project, "detect", "--force", threads=1)),
        "detect, two threads": best(lambda: scarpline("run", project, "detect", "--force", threads=2)),
        "Import one image": min(imports, key=lambda cost: cost.seconds),
    }
    reading = next(iter(costs.values())).seconds
    print_table(
        [f"{side:,} × {side:,}", "Seconds", "Against reading", "Peak GiB"],
        [
            (name, f"{cost.seconds:.1f}", f"{cost.seconds / reading:.1f}×", f"{cost.peak_gib:.2f}")
            for name, cost in costs.items()
        ],
    )
    with Project.open(project, read_only=True) as opened:
        print(describe(opened, opened["detected"]).verdict)


if __name__ == "__main__":
    main()
