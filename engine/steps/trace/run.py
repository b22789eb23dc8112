"""Traced shapes go the way of a file in the same role, so both give the same result."""

import shutil
from typing import Any

from engine.errors import InputError
from engine.imports.distance import import_distance
from engine.imports.factors import import_category
from engine.imports.options import AddOptions
from engine.imports.placer import Placer
from engine.imports.places import import_assets
from engine.imports.request import Request
from engine.io.geopackage import settled
from engine.text import tr
from engine.workflow.kinds import ASSETS, CATEGORY, FACTOR, TRACING
from engine.workflow.kinds.drawings import UNIT_NAME
from engine.workflow.step import Run

IMPORTS = {
    "units": (CATEGORY.name, import_category),
    "faults": (FACTOR.name, import_distance),
    "houses": (ASSETS.name, import_assets),
}


def use_tracing(run: Run[Any]) -> None:
    tracing, source = run.item("tracing"), run.path("tracing")
    drawing = TRACING.read(tracing)
    if not drawing.count:
        raise InputError(tr("'{name}' is empty.", name=tracing.name), tr("Trace at least one shape."))
    with settled(source):
        copy = shutil.copyfile(source, run.change.scratch / source.name)
    kind, importer = IMPORTS[drawing.theme]
    draft, options = run.result(kind), AddOptions(field=UNIT_NAME if drawing.theme == "units" else None)
    draft.origin = tracing.name  # Messages name it.
    importer(
        Request(run.project, [copy], options, draft, run.progress, Placer(run.grid, options, run.progress))
    )
    draft.origin = ""
