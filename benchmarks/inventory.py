"""Editing 50,000 polygons in the window, and checking and describing inventories.

`python -m benchmarks.inventory [editing] [many] [steps]`, on a display or with QT_QPA_PLATFORM=offscreen.
"""

import shutil
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import shapely

from benchmarks.driving import milliseconds, open_window, run_until, until_drawn
from benchmarks.landscape import landscape
from benchmarks.measure import DATA, best_seconds, print_table, run_command, run_parts, scarpline
from benchmarks.real_sets import SETS, real_project
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.inventory import edits, outlines
from engine.io.raster import read_raster
from engine.io.raster_writer import write_raster
from engine.io.vector import read_vectors, write_vectors
from engine.workflow.runner import run_step

MILLION_CELLS = 13.9
MANY = (5_000, 20_000)


def _window_with_landslides(folder: Path) -> Any:
    files = landscape(MILLION_CELLS, 50_000)
    with create_project(folder, files.dem) as project:
        add_file(project, "inventory", files.inventory)
    window = open_window(folder.parent)
    run_until(lambda: window.loader.ready and not window.loader.busy)
    until_drawn(window, partial(window.open_project, project.folder))
    return window


def time_editing(scratch: Path) -> None:
    """With the Draw tab, its form and the attribute table open. An edit includes saving it."""
    from gui.inventory.attributes import ATTRIBUTES_TAB

    window = _window_with_landslides(scratch / "edited")
    ws = window.ws

    def begin() -> None:
        ws.session.show("inventory")
        ws.wizard.go("inventory", "draw")
        ws.results.open_tab(ATTRIBUTES_TAB)

    print(f"The table opens in {until_drawn(window, begin)[0]:.2f} s.\n")
    tools, table = ws.wizard.panels("inventory", "draw")[0], ws.results.panel(ATTRIBUTES_TAB)
    features, middle = tools.editor.features, shapely.box(*ws.project.grid.bounds).centroid
    ids = sorted(features, key=lambda id_: features[id_].shape.distance(middle))[:9]
    times = defaultdict(lambda: defaultdict(list))
    for view, zoom in (("Drawing scale", 9), ("Whole area", 0)):
        until_drawn(window, lambda zoom=zoom: (ws.canvas.zoom_to_all(), ws.canvas.view.zoom(zoom)))
        for turn, id_ in enumerate(ids):
            shape = features[id_].shape
            across = shapely.LineString([shape.buffer(5).bounds[:2], shape.buffer(5).bounds[2:]])
            moved = outlines.with_vertex_moved(shape, 0, shape.centroid.coords[0])
            changes = {
                "Move a vertex": edits.set_shape(features, id_, moved, "Move"),
                "Fill in a field": tools.editor.typed([id_], "origin", "changed"),
                "Draw": edits.draw(shape.buffer(9)),
                "Split": edits.split(features, [id_], across),
            }
            acts = [("Select", partial(ws.session.select, "inventory", [id_]))]
            for title, edit in changes.items():
                acts += [(title, partial(tools.change, lambda _, edit=edit: edit)), ("Undo", ws.undo.undo)]
            acts.append(("Pan", partial(ws.canvas.view.pan, 60 if turn < 5 else -60, 0)))
            for title, act in acts:
                before = ws.project["inventory"].identity
                times[title][view].append(1000 * until_drawn(window, act)[0])
                assert (ws.project["inventory"].identity != before) == (title not in ("Select", "Pan")), title
    rows = [
        (title, *(f"{median(taken):.0f} ms" for taken in views.values())) for title, views in times.items()
    ]
    print_table(("Until it is on the screen", "Drawing scale", "Whole area"), rows)
    sorting = until_drawn(
        window, partial(table.view.sortByColumn, 1, table.view.horizontalHeader().sortIndicatorOrder())
    )
    selecting = until_drawn(window, table.view.selectAll)
    print(f"Sorting: {sorting[0]:.2f} s. Selecting every row: {selecting[0]:.2f} s.\n")
    window.close()


def time_many(scratch: Path) -> None:
    """Edits of many of 50,000 landslides, with the form and the attribute table open."""
    from gui.inventory.attributes import ATTRIBUTES_TAB
    from gui.inventory.record import RecordPanel

    window = _window_with_landslides(scratch / "many")
    ws = window.ws
    ws.session.show("inventory")
    ws.results.open_tab(ATTRIBUTES_TAB)
    until_drawn(window, partial(ws.wizard.go, "inventory", "draw"))
    panels = ws.wizard.panels("inventory", "draw")
    tools, form = panels[0], next(panel for panel in panels if isinstance(panel, RecordPanel))

    def write_notes() -> None:
        form.fields["notes"].setText(f"Seen from the road, with {count:,} others.")
        form.leave()

    rows = defaultdict(list)
    acts = {
        "Set a field": write_notes,
        "Join": tools.commands["merge"].trigger,
        "Delete": tools.commands["remove"].trigger,
    }
    for count in MANY:
        ids = sorted(tools.editor.features)[:count]
        for title, act in acts.items():
            until_drawn(window, partial(ws.session.select, "inventory", ids))
            turns = {title: act, f"{title}, undo": ws.undo.undo}
            for turn, doing in (
                turns | ({f"{title}, redo": ws.undo.redo} if act is write_notes else {})
            ).items():
                before = ws.project["inventory"].identity
                seconds, stall = until_drawn(window, doing)
                assert ws.project["inventory"].identity != before, turn
                rows[turn] += [f"{seconds:.1f} s", milliseconds(stall)]
    headings = (heading for count in MANY for heading in (f"{count:,} landslides", "Stall"))
    print_table(("", *headings), ((title, *cells) for title, cells in rows.items()))
    window.close()


def time_steps(scratch: Path, title: str = "Wenchuan") -> None:
    if not (DATA / SETS[title].folder).is_dir():
        return
    with real_project(title, scratch / title) as project:
        landslides = read_vectors(project.path(project["inventory"]))
        for step in ("check", "describe"):
            run_step(project, step)
        inside = {
            step: best_seconds(partial(run_step, project, step, force=True), 2)
            for step in ("check", "describe")
        }
        shapes, heights, slope = scratch / f"{title}.shp", scratch / "heights.tif", scratch / "slope.sgrd"
        write_vectors(shapes, landslides[["geometry"]])
        write_raster(heights, project.grid, read_raster(project.path(project["dem"])), compress="none")
    saga = {
        "check": [("shapes_polygons", 12, "-POLYGONS", shapes, "-INTERSECT", scratch / "cut.shp")],
        "describe": [
            ("ta_morphometry", 0, "-ELEVATION", heights, "-SLOPE", slope),
            (
                "shapes_grid",
                2,
                "-GRIDS",
                f"{heights};{slope}",
                "-POLYGONS",
                shapes,
                "-METHOD",
                1,
                "-RESULT",
                scratch / "zonal.shp",
            ),
        ],
    }
    rows = []
    for step, commands in saga.items():
        ours, theirs = scarpline("run", project.folder, step, "--force"), ("", "")
        if shutil.which("saga_cmd"):
            seconds = sum(run_command("saga_cmd", "-f=q", *command).seconds for command in commands)
            theirs = f"{seconds:.1f} s", f"{seconds / ours.seconds:.1f}"
        rows.append(
            (step, f"{inside[step]:.2f} s", f"{ours.seconds:.1f} s", f"{ours.peak_gib:.2f} GiB", *theirs)
        )
    print_table(
        (f"{title}, {len(landslides):,} polygons", "Step", "Command", "Memory", "SAGA", "Ratio"), rows
    )


if __name__ == "__main__":
    run_parts(steps=time_steps, editing=time_editing, many=time_many)
