"""What an import would make of a table or a layer. Nothing is written."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.errors import InputError
from engine.imports.columns import with_date_and_type, with_presence
from engine.imports.options import AddOptions
from engine.imports.placer import Placer
from engine.imports.shapes import Reading
from engine.progress import SILENT, Progress
from engine.project import Project
from engine.text import Phrase
from engine.workflow.kinds.shapes import ColumnRecord

FIRST_ROWS, MOST_SHAPES = 50, 2000


@dataclass
class ImportPreview:
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The first, without their shapes."""
    is_table: bool = False
    columns: ColumnRecord = field(default_factory=ColumnRecord)
    shapes: np.ndarray = field(default_factory=lambda: np.empty(0, object))
    """An even sample of those within the DEM's bounds."""
    count: int = 0
    on_dem: int = 0
    notices: list[Phrase] = field(default_factory=list)
    problem: InputError | None = None
    """What must be answered first. All that was found before it is still here."""


class Previewer:
    """Reads the file again only when its layer or its encoding changes."""

    def __init__(self, project: Project, role: str, path: Path) -> None:
        self._project, self._role, self._path = project, role, path
        self._read: tuple[object, pd.DataFrame, list[Phrase]] | None = None

    def preview(self, options: AddOptions, progress: Progress = SILENT) -> ImportPreview:
        found, grid = ImportPreview(), self._project.grid
        progress = replace(progress, on_notice=found.notices.append)
        margin = max(grid.shape) * grid.cell if self._role == "distance" else 0
        reading = Reading(Placer(grid, options, progress), self._project.items, margin)
        try:
            rows = self._rows(reading)
            found.is_table = not isinstance(rows, gpd.GeoDataFrame)
            found.rows = pd.DataFrame(rows[:FIRST_ROWS]).drop(columns="geometry", errors="ignore")
            features = reading.placed(self._path, rows)
            inside = features.geometry.to_numpy()[features.intersects(shapely.box(*grid.bounds))]
            found.count, found.on_dem = len(features), len(inside)
            found.shapes = inside[:: len(inside) // MOST_SHAPES + 1]
            if self._role == "inventory":
                name, where = self._path.name, options.where
                reading.columns = with_date_and_type(features, reading.columns, progress)
                reading.columns = with_presence(
                    self._project, name, features, reading.columns, where, progress
                )
        except InputError as problem:
            found.problem = problem
        found.columns = reading.columns
        return found

    def _rows(self, reading: Reading) -> pd.DataFrame:
        options, progress = reading.placer.options, reading.placer.progress
        key, notices = (options.layer, options.encoding), list[Phrase]()
        if not self._read or self._read[0] != key:
            rows = reading.rows(self._path, replace(progress, on_notice=notices.append))
            self._read = key, rows, notices
        for notice in self._read[2]:
            progress.notice(notice)
        return self._read[1]
