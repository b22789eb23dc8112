"""What the importer of each role is handed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.grid import Grid
from engine.imports.options import AddOptions
from engine.imports.placer import Placer
from engine.progress import Progress
from engine.project import Draft, Project
from engine.workflow.kinds.shapes import ColumnRecord
from engine.workflow.kinds.terrain import DEM, DemRecord

OnFilter = Callable[[Any, Any], None]
"""Is told a file's rows, and those that the row filter kept."""


@dataclass
class Request:
    project: Project
    paths: list[Path]
    options: AddOptions
    draft: Draft
    progress: Progress
    placer: Placer
    columns: ColumnRecord | None = None
    """What the columns were taken for, once a table or a layer is read."""

    @property
    def grid(self) -> Grid:
        return self.placer.grid

    @property
    def dem(self) -> DemRecord:
        return DEM.read(self.project["dem"])

    @property
    def file_name(self) -> str:
        return str(self.draft.origin)
