"""Make the small synthetic project that every later release must open: `python -m tests.saved_project`.

Run this once for each new project format, and never remake the archive of a format that was released.
"""

import shutil
import tarfile
import tempfile
from dataclasses import replace
from pathlib import Path

from engine.editing import Editor
from engine.editing.corrections import write_corrections
from engine.editing.decisions import save_decisions
from engine.editing.dismissals import set_dismissed
from engine.example.project import create_example
from engine.example.self_test import SETTINGS
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import AddOptions, DemOptions
from engine.io.raster import Raster
from engine.io.raster_writer import RasterWriter
from engine.io.vector import read_vectors
from engine.project.manifest import FORMAT
from engine.workflow.registry import STEP_NAMES
from engine.workflow.runner import run_step, update

SAVED = Path(__file__).parent / "saved"
ARCHIVES = {"format-1": "1.0.0", "release-1.1.0": "1.1.0"}
"""Those of an earlier format, each with the release that saved it."""
COARSER = 4


def unpacked(name, parent):
    with tarfile.open(SAVED / f"{name}.tar.xz") as archive:
        archive.extractall(parent / name, filter="data")
    return parent / name


def coarse_image(source, target):
    with Raster(source) as image:
        fine = image.grid
        grid = replace(
            fine, cell=fine.cell * COARSER, width=fine.width // COARSER, height=fine.height // COARSER
        )
        with RasterWriter(target, grid, "uint16", bands=image.dataset.count) as writer:
            writer.dataset.descriptions = image.dataset.descriptions
            for band in image.dataset.indexes:
                writer.write(image.read(band=band, shape=grid.shape), band=band)
    return target


def coarse_copy(example, folder):
    options = DemOptions(cell_size=example.grid.cell * COARSER)
    project = create_project(
        folder, example.path(example["dem"]), options, title=example.manifest.title, synthetic=True
    )
    for item in example.items[1:]:
        role, path = item.kind, example.path(item)
        if role == "image":
            path = coarse_image(path, folder.parent / f"{item.name}.tif")
        add_file(project, role, path, AddOptions(name=item.name))
    return project


def work_by_hand(project):
    editor = Editor(project, "inventory")
    editor.apply(editor.typed([1], "notes", "Трещина above the road"))
    write_corrections(project, "inventory", [(2, editor.features[2].shape.buffer(-3))])
    set_dismissed(project, "inventory", ["a doubt"])
    save_decisions(
        project, "after", read_vectors(project.path(project["detected"]))[:2].assign(accepted=[True, False])
    )
    project.amend(details={"office": "Synthetic survey"})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "project"
        with (
            create_example(Path(scratch) / "example", small=True) as example,
            coarse_copy(example, folder) as project,
        ):
            for step in STEP_NAMES:
                run_step(project, step, SETTINGS.get(step, {}) | ({"trees": 20} if step == "train" else {}))
            work_by_hand(project)
            update(project)
        (folder / ".lock").unlink(missing_ok=True)
        shutil.make_archive(str(SAVED / f"format-{FORMAT}"), "xztar", folder)
