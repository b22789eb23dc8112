"""Write the edited factor, block by block."""

import numpy as np

from engine.errors import InputError
from engine.grid import Block
from engine.io.raster import read_raster
from engine.io.raster_writer import RasterWriter
from engine.parallel import in_threads
from engine.project import Category, Layer, Style
from engine.steps.classify.classes import EditedClasses
from engine.steps.classify.settings import ClassifySettings
from engine.text import tr
from engine.training.edited import edit_of
from engine.workflow.kinds import CATEGORY
from engine.workflow.kinds.terrain import EditedRecord, FactorRecord
from engine.workflow.step import Run

FILE = "factor.tif"
BLOCK = 1024, 1024


def classify(run: Run[ClassifySettings]) -> None:
    project, original, path = run.project, run.item("factor"), run.path("factor")
    if (other := edit_of(project, original.name)) and other.name != run.recipe.name:
        raise InputError(
            tr("'{name}' already has an edited version: '{edit}'.", name=original.name, edit=other.name),
            tr("To replace that version, give no name. Or remove it first."),
            field="name",
        )
    edited = EditedClasses.of(original, run.settings)
    classing, codes = edited.classing, np.array([*edited.codes, np.nan], np.float32)

    def recode(block: Block) -> tuple[np.ndarray, np.ndarray]:
        index = classing.index(read_raster(path, block))
        if classing.has_flat:
            index[np.isnan(read_raster(project.path(project["dem"]), block))] = len(classing.keys)
        return codes[index], np.bincount(index.ravel(), minlength=len(codes))[:-1]

    result, blocks, cells = run.result(CATEGORY.name), run.grid.blocks(*BLOCK), np.zeros(len(classing.keys))
    with RasterWriter(result.path(FILE), run.grid, "int32", overviews=True, progress=run.progress) as writer:
        for block, (values, counts) in zip(blocks, in_threads(recode, blocks, run.progress), strict=True):
            writer.write(values, block)
            cells += counts
    rows = list(zip(edited.codes, edited.labels, edited.colours, classing.keys, cells, strict=True))
    if len(rows) > 1 and len({code for code, *_, count in rows if count}) < 2:
        raise InputError(
            tr(
                "All of '{name}' would be in one class, which gives a model no information.",
                name=original.name,
            ),
            tr("Keep at least two classes that lie within the factor's values."),
            field="limits" if classing.limits else "classes",
        )
    classes = {code: Category(value=code, label=label, colour=colour) for code, label, colour, *_ in rows}
    result.supersedes = (original.name,)
    result.layers = [
        Layer(file=FILE, style=Style(kind="classes", classes=tuple(classes.values())), opacity=0.7)
    ]
    result.record = EditedRecord(
        coverage=original.read(FactorRecord).coverage,
        classes={code: label for code, label, *_ in rows},
        original=original.name,
        limits=classing.limits,
        members={code: tuple(key for own, _, _, key, _ in rows if own == code) for code in classes},
    )
