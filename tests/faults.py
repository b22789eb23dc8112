"""Kill a small synthetic project from its start to its exports, cancel and starve its steps, and check what is left.

`python -m tests.faults --kills 200` is the full run; the tests keep a seeded share of it. Victims are
forked from this process, which spares each the time to start, so it needs a POSIX system.
"""

import argparse
import itertools
import os
import random
import re
import resource
import shutil
import signal
import tempfile
import threading
import time
import traceback
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import shapely

from engine import parallel
from engine.editing import Editor
from engine.errors import Cancelled, ProjectError
from engine.example.project import create_example
from engine.example.self_test import SETTINGS
from engine.exports import export, rasters
from engine.imports import cells
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import AddOptions
from engine.inventory import ID, edits
from engine.io.vector import read_vectors, write_vectors
from engine.progress import SILENT, Progress
from engine.project import MANIFEST_NAME, Project
from engine.workflow.registry import STEP_NAMES
from engine.workflow.runner import run_step

FINISHED, REFUSED, CRASHED = 0, 3, 4
EDITS, HUNG_SECONDS = 30, 120
EXPORTS = ("dem.tif", "inventory.shp", "inventory.gpkg", "sheet.pdf", "report.docx", "handover")
EARLIER = b"an earlier export"
FOLDER_ID = re.compile(rb"-[0-9a-f]{8}(?=/)")
"""A derived factor names the folders of its sources, and every run has new ones."""


@dataclass
class Action:
    name: str
    act: object
    start: Path
    seconds: float
    flushes: int
    before: dict
    after: dict


def state(folder):
    """Every item's identity and the bytes of its files. Opening must work as for a writer."""
    with Project.open(folder) as project:
        return {
            item.name: (
                item.identity,
                {
                    path.name: FOLDER_ID.sub(b"", path.read_bytes())
                    for path in (folder / "items" / item.id).iterdir()
                },
            )
            for item in project.items
        }


def perform(act, folder, progress=SILENT):
    with Project.open(folder) as project:
        act(project, progress=progress)


def counting_flushes(on_flush):
    counter, flush = itertools.count(1), os.fsync

    def counted(descriptor):
        on_flush(next(counter))
        flush(descriptor)

    os.fsync = counted
    return flush


def rehearse(scratch, steps):
    """Do everything once undisturbed, each action starting from what those before it left."""
    folder = scratch / "project"
    with create_example(folder, small=True) as project:
        write_vectors(scratch / "roads.gpkg", read_vectors(project.path(project["road network"])))
    acts = {
        "import": partial(
            add_file,
            role="distance",
            files=scratch / "roads.gpkg",
            options=AddOptions(name="tracks", replace=True),
        )
    }
    acts |= {step: partial(run_step, step_name=step, values=SETTINGS.get(step)) for step in steps}
    for name, act in acts.items():
        start = shutil.copytree(folder, scratch / name)
        # The first time also loads kernels, which would draw the moments of the kills out past the end.
        perform(act, folder)
        effort = measured(partial(perform, act, fresh_copy(start)))
        yield Action(name, act, start, *effort, state(start), state(folder))


def fresh_copy(folder):
    shutil.rmtree(trial := folder.parent / "trial", ignore_errors=True)
    return shutil.copytree(folder, trial)


def in_victim(work, kill_after=None):
    """Return the exit status of a child that does `work`: negative if it was killed."""
    if not (child := os.fork()):
        status = FINISHED
        parallel._idle_pools.clear()  # their threads stayed in the parent
        signal.alarm(HUNG_SECONDS)
        try:
            work()
        except (ProjectError, Cancelled):
            status = REFUSED
        except BaseException:  # noqa: BLE001  The child must never return into the parent's code.
            traceback.print_exc()
            status = CRASHED
        os._exit(status)
    if kill_after is not None:
        time.sleep(kill_after)
        os.kill(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def measured(work):
    """The seconds that `work` takes, and how often it waits for the disk."""
    flushes = []
    flush, began = counting_flushes(flushes.append), time.perf_counter()
    work()
    os.fsync = flush
    return time.perf_counter() - began, len(flushes)


def killed(work, seconds, flushes, chance):
    """Saving is brief and is where harm is done, so half of the kills are aimed at it."""
    if chance.random() < 0.5:
        status = in_victim(work, chance.uniform(0, seconds))
    else:
        flush = chance.randint(1, flushes)
        status = in_victim(lambda: (die_at_flush(flush), work()))
    assert status in (FINISHED, -signal.SIGKILL), f"a victim ended with {status}"
    return status


def die_at_flush(flush):
    counting_flushes(lambda count: count == flush and os.kill(os.getpid(), signal.SIGKILL))


def kill_while_starting(start, chance):
    project, folder = Project.open(start, read_only=True), start.parent / "new"

    def work():
        create_project(folder, project.path(project["dem"])).close()

    shutil.rmtree(folder, ignore_errors=True)
    effort, whole = measured(work), state(folder)
    shutil.rmtree(folder)
    status = killed(work, *effort, chance)
    if status != FINISHED and not (folder / MANIFEST_NAME).exists():
        work()
    assert state(folder) == whole, "a kill left a new project damaged, or its folder of no use"
    return status


def delivered(folder):
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {file: (folder / file).read_bytes() for file in files if ".scarpline-" not in str(file)}


def exporting(start, file):
    out = start.parent / "exported"
    return out, partial(
        perform, partial(export, name=Path(file).stem, target=out / file, overwrite=True), start
    )


@cache
def rehearse_export(start, file):
    out, work = exporting(start, file)
    shutil.rmtree(out, ignore_errors=True)
    work()
    return measured(work), delivered(out)


def kill_while_exporting(start, files, chance):
    file = next(files)
    (out, work), (effort, whole) = exporting(start, file), rehearse_export(start, file)

    def is_new(name, data):
        # A document holds the time of its making, which shifts its length by a few bytes.
        exact = name.suffix in (".tif", ".shp", ".shx", ".prj")
        return data == whole[name] if exact else abs(len(data) - len(whole[name])) < 100 and data != EARLIER

    shutil.rmtree(out)
    for name in whole:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(EARLIER)
    before, status = state(start), killed(work, *effort, chance)
    left = delivered(out)
    assert state(start) == before, f"a kill while exporting {file} changed the project"
    assert all(data == EARLIER or is_new(name, data) for name, data in left.items()), (
        f"{file} was left in part"
    )
    assert len(whole) > 1 or left, f"the earlier {file} was lost"
    work()
    again = delivered(out)
    assert all(is_new(name, again[name]) for name in whole), f"after a kill, {file} came out otherwise"
    return status


def disturb(action, fault, chance):
    folder = fresh_copy(action.start)
    moment, flush = chance.uniform(0, action.seconds), chance.randint(1, action.flushes)
    largest = max(
        len(data)
        for name, (_, files) in action.after.items()
        if name not in action.before
        for data in files.values()
    )
    room = chance.randrange(largest)

    def work():
        progress = Progress()
        if fault == "kill while saving":
            die_at_flush(flush)
        elif fault == "cancel":
            threading.Timer(moment / 2, progress.stop.set).start()
        elif fault == "full disk":
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        perform(action.act, folder, progress)

    status = in_victim(work, moment if fault == "kill" else None)
    where = f"{fault} during {action.name}"
    assert status in (FINISHED, -signal.SIGKILL if "kill" in fault else REFUSED), (
        f"{where} ended with {status}"
    )
    left = state(folder)
    assert all(left.get(name) == kept for name, kept in action.before.items()), f"{where} lost an item"
    assert all(action.after.get(name) == found for name, found in left.items()), (
        f"{where} left a damaged item"
    )
    assert status != FINISHED or left == action.after, f"{where} lost a finished result"
    perform(action.act, folder)
    assert state(folder) == action.after, f"after {where}, a rerun gave another result"
    return status


def edit(editor, n, taken_back):
    """The nth of a run of edits of every kind. Return what takes it back."""
    left, _, _, top = editor.project.grid.bounds
    shape, last = shapely.box(left + 40 * n, top - 30, left + 40 * n + 30, top), max(editor.features)
    cut = shapely.LineString([(x := editor.features[last].shape.centroid.x, top + 9), (x, top - 39)])
    kinds = (
        lambda: edits.draw(shape),
        lambda: editor.typed([last], f"field {n}", "text"),
        lambda: edits.split(editor.features, [last], cut),
        lambda: edits.set_shape(editor.features, last, shape, "Move"),
        lambda: edits.delete([min(editor.features)]),
        lambda: taken_back,
    )
    return editor.apply(kinds[n % len(kinds)]())


def edit_all(folder, after_each):
    with Project.open(folder) as project:
        editor, taken_back = Editor(project, "inventory"), None
        for n in range(EDITS):
            taken_back = edit(editor, n, taken_back)
            after_each(editor)


def landslides(editor):
    return {id_: (feature.shape.wkb, dict(feature.values)) for id_, feature in editor.features.items()}


@cache
def rehearse_edits(start):
    """The landslides before and after each edit, and the time that all take."""
    project = Project.open(start, read_only=True)
    stages, folder = [landslides(Editor(project, "inventory"))], fresh_copy(start)
    began = time.perf_counter()
    edit_all(folder, lambda editor: stages.append(landslides(editor)))
    return stages, time.perf_counter() - began, project["inventory"].identity


def kill_while_editing(start, chance):
    stages, seconds, identity = rehearse_edits(start)
    folder, (reading, writing) = fresh_copy(start), os.pipe()
    status = in_victim(
        lambda: edit_all(folder, lambda _: os.write(writing, b".")), chance.uniform(0, seconds)
    )
    assert status in (FINISHED, -signal.SIGKILL), f"editing ended with {status}"
    os.close(writing)
    finished = len(os.read(reading, EDITS))
    os.close(reading)
    with Project.open(folder) as reopened:
        ids = read_vectors(reopened.path(reopened["inventory"]))[ID]
        editor = Editor(reopened, "inventory")
        assert landslides(editor) in stages[finished : finished + 2], "an edit was lost or left half done"
        assert sorted(ids) == sorted(editor.features), "GDAL reads other landslides than the editor"
        assert landslides(editor) == stages[0] or editor.item.identity != identity, "an edit outdated nothing"
        edit(editor, 0, None)
    return status


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200, help="how many kills must hit a running program")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", nargs="+", default=STEP_NAMES)
    parser.add_argument("--exports", nargs="+", default=EXPORTS)
    parsed = parser.parse_args()
    # GDAL's pool of threads does not live through a fork, and a victim would wait for it for ever.
    rasters.thread_count = cells.thread_count = lambda: 1
    chance, hits = random.Random(parsed.seed), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        actions = list(rehearse(Path(scratch), parsed.steps))
        for action, fault in itertools.product(actions, ("cancel", "full disk")):
            hits[fault] += disturb(action, fault, chance) != FINISHED
        first, last, files = actions[0].start, Path(scratch) / "project", itertools.cycle(parsed.exports)
        faults = itertools.cycle(
            [
                *[("kill while starting", partial(kill_while_starting, first))] * 2,
                *[("kill while exporting", partial(kill_while_exporting, last, files))] * len(parsed.exports),
                *[("kill while editing", partial(kill_while_editing, first))] * (len(actions) // 2),
                *(
                    (fault, partial(disturb, action, fault))
                    for action, fault in itertools.product(actions, ("kill", "kill while saving"))
                ),
            ]
        )
        while sum(count for fault, count in hits.items() if "kill" in fault) < parsed.kills:
            fault, strike = next(faults)
            hits[fault] += strike(chance) < 0
    print("Survived:", ", ".join(f"{count} × {fault}" for fault, count in hits.items()))


if __name__ == "__main__":
    main()
