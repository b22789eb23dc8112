"""The window: its start, and the map with 50,000 polygons.

`python -m benchmarks.window [start] [map]`, on a display or with QT_QPA_PLATFORM=offscreen.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.driving import milliseconds, open_window, run_until, until_drawn
from benchmarks.measure import ROOT, print_table

POLYGONS, MILLION_CELLS = 50_000, 13.9


def report_start(launched: float) -> None:
    """Runs in a process of its own."""
    with tempfile.TemporaryDirectory() as settings:
        window = open_window(Path(settings))
        run_until(lambda: window.windowHandle().isExposed())
        found = [(time.time() - launched, 0.0)]
        for finished in (lambda: window.loader.ready, lambda: not window.loader.busy):
            _, longest = run_until(finished)
            found.append((time.time() - launched, longest))
        print(json.dumps(found))
        window.close()


def time_start(scratch: Path) -> None:
    rows = []
    for title in ("First start, compiling", "Later starts"):
        code = f"from benchmarks.window import report_start; report_start({time.time()})"
        environment = os.environ | {"NUMBA_CACHE_DIR": str(scratch / "kernels")}
        printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=environment)
        (shown, _), (loaded, _), (compiled, longest) = json.loads(printed)
        rows.append((title, f"{shown:.2f} s", f"{loaded:.1f} s", f"{compiled:.1f} s", milliseconds(longest)))
    print_table(
        ("", "Start page", "A project can open", "Kernels ready", "Longest stall while compiling"), rows
    )


def time_map(window: Any, scratch: Path) -> None:
    import shapely

    from benchmarks.landscape import landscape
    from engine.imports.add import add_file
    from engine.imports.new import create_project
    from engine.io.vector import read_vectors

    files = landscape(MILLION_CELLS, POLYGONS)
    with create_project(scratch / "polygons", files.dem) as project:
        add_file(project, "inventory", files.inventory)
        features = read_vectors(project.path(project["inventory"]))
    seconds, longest = until_drawn(window, partial(window.open_project, project.folder))
    print(
        f"Opened and drew {len(features):,} polygons in {seconds:.2f} s; longest stall {milliseconds(longest)}.\n"
    )
    ws, rows = window.ws, []
    view, middle = ws.canvas.view, features.distance(shapely.box(*project.grid.bounds).centroid).nsmallest(9)
    for title, zoom in (("Whole area", 0), ("A tenth of it", 3), ("A hundredth", 6), ("A thousandth", 9)):
        until_drawn(window, lambda zoom=zoom: (ws.canvas.zoom_to_all(), view.zoom(zoom - 1)))
        times: list[list[float]] = [[until_drawn(window, partial(view.zoom, 1))[0]], [], [], []]
        for index in middle.index:
            one = features.loc[[index]]
            moved = one.set_geometry(one.translate(5, 5))
            times[2].append(until_drawn(window, partial(ws.session.select, "inventory", one.landslide_id))[0])
            times[3].append(until_drawn(window, partial(ws.canvas.layers.patch, "inventory", moved))[0])
        times[1] = [until_drawn(window, partial(view.pan, *by))[0] for by in ((170, 0), (0, 170), (-510, 0))]
        rows.append((title, *(milliseconds(median(taken)) for taken in times)))
    print_table(("In view", "Zoom", "Pan", "Selection", "Edit"), rows)


def main() -> None:
    wanted = sys.argv[1:] or ["start", "map"]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if "start" in wanted:
            time_start(scratch)
        if "map" in wanted:
            window = open_window(scratch)
            run_until(lambda: window.loader.ready and not window.loader.busy)
            time_map(window, scratch)
            window.close()


if __name__ == "__main__":
    main()
