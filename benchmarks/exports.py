"""Exports of a 13.9 million cell map, beside GDAL's own programs.

Run with `python -m benchmarks.exports [MILLION_CELLS [FILE ...]]`. The project is made once and kept.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.landscape import landscape
from benchmarks.measure import print_table, run_command, scarpline
from engine.project import MANIFEST_NAME, Project

# A title, and the name, file and options of the export.
CASES: tuple[tuple[str, str, str, dict[str, str]], ...] = (
    ("Map as GeoTIFF", "susceptibility", "map.tif", {}),
    ("Zones as polygons", "susceptibility", "zones.gpkg", {"content": "zones"}),
    ("Zones as KMZ", "susceptibility", "zones.kmz", {"content": "zones"}),
    ("Zones as MBTiles", "susceptibility", "zones.mbtiles", {"content": "zones"}),
)


def mapped_project(million_cells: float) -> Project:
    files = landscape(million_cells, 743)
    folder = files.dem.parent / "exports-project"
    if not (folder / MANIFEST_NAME).exists():
        files.start_project(folder, "geology")
    scarpline("run", folder, "map")
    return Project.open(folder, read_only=True)


def gdal_seconds(project: Project, file: str, out: Path) -> float | None:
    """The usual route to the same file. GDAL's KMZ and MBTiles get neither legend nor hillshade."""
    item = project["susceptibility"]
    values, zones, target = project.path(item), project.path(item, "zones.tif"), out / f"gdal-{file}"
    table, coloured, warped = out / "colours.txt", out / "coloured.vrt", out / "warped.vrt"
    classes = item.layers[1].style.classes
    table.write_text(
        "".join(f"{c.value} {' '.join(map(str, bytes.fromhex(c.colour[1:])))}\n" for c in classes)
    )
    colour = ("gdaldem", "color-relief", "-alpha", "-of", "VRT", zones, table, coloured)
    threads = ("-co", "NUM_THREADS=ALL_CPUS")
    routes: dict[str, list[tuple[object, ...]]] = {
        "map.tif": [("gdal_translate", "-of", "COG", "-co", "COMPRESS=DEFLATE", *threads, values, target)],
        "zones.gpkg": [("gdal_polygonize.py", zones, "-f", "GPKG", target)],
        "zones.kmz": [
            colour,
            ("gdalwarp", "-overwrite", "-t_srs", "EPSG:4326", "-of", "VRT", coloured, warped),
            ("gdal_translate", "-of", "KMLSUPEROVERLAY", "-co", "FORMAT=PNG", warped, target),
        ],
        "zones.mbtiles": [
            colour,
            ("gdal_translate", "-of", "MBTILES", "-co", "ZOOM_LEVEL_STRATEGY=UPPER", coloured, target),
            ("gdaladdo", "-r", "average", target),
        ],
    }
    if not all(shutil.which(str(command[0])) for command in routes[file]):
        return None
    return sum(run_command(*command).seconds for command in routes[file])


def main(million_cells: str = "13.9", *only: str) -> None:
    project, rows = mapped_project(float(million_cells)), []
    with tempfile.TemporaryDirectory() as temporary:
        out = Path(temporary)
        for title, name, file, options in CASES:
            if only and file not in only:
                continue
            words = [word for key, value in options.items() for word in (f"--{key}", value)]
            cost = scarpline("export", project.folder, name, out / file, *words)
            size = (out / file).stat().st_size / 1e6
            peer = gdal_seconds(project, file, out)
            against = (f"{peer:.1f} s", f"{peer / cost.seconds:.1f}×") if peer else ("", "")
            rows.append(
                (title, f"{cost.seconds:.1f} s", *against, f"{cost.peak_gib:.2f} GiB", f"{size:.0f} MB")
            )
    print_table(("Export", "Scarpline", "GDAL", "Ratio", "Memory", "Size"), rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
