"""A table or a layer before its import: its first rows, its places on the DEM, and what each column is taken for."""

from pathlib import Path
from typing import Any

import numpy as np
import shapely
from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QDialog, QHBoxLayout, QWidget

from engine.errors import ScarplineError
from engine.figures.painting import painter
from engine.figures.palette import VERMILION
from engine.grid import Grid
from engine.imports.options import AddOptions, FieldOptions
from engine.imports.preview import ImportPreview, Previewer
from engine.project import Project
from engine.text import tr, trn
from gui.canvas.overlays import RasterOverlay, ShapeOverlay
from gui.canvas.view import MapWidget
from gui.forms import SettingsForm
from gui.panels.columns import ColumnForm
from gui.problems import ProblemBox
from gui.results.tables import TableView
from gui.threads import Latest
from gui.widgets import button, column, for_font, label, resize_on_screen, row, scrolling

WIDTH, HEIGHT, SIDE_WIDTH = 1120, 660, 400
MAP_PIXELS = 600
SMALLEST_OUTLINE = 1 / 100
"""As a share of the map's side. A smaller outline is shown as a point."""
OF_TABLES = "x", "y", "shape", "zone"
OF_RASTERS = "band", "band_order"
WITH_A_FIELD = "factor", "category", "districts"
OF_LANDSLIDES = (*FieldOptions.model_fields, "presence_field")


class PreviewDialog(QDialog):
    """It borrows `options`, the form of the other import options, while it is open."""

    confirmed = Signal()

    def __init__(
        self, parent: QWidget, project: Project, role: str, paths: list[Path], options: SettingsForm
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Preview of {file}", file=paths[0].name))
        resize_on_screen(self, QSize(for_font(self, WIDTH), HEIGHT))
        self._role, self._options, self._previewer = role, options, Previewer(project, role, paths[0])
        self._reading, self._is_open = Latest(self), True
        self.found = ImportPreview()
        self.form, self.problem, self.table = ColumnForm(), ProblemBox(), TableView()
        self.table.setAccessibleName(tr("First rows"))
        self.form.set_irrelevant((*OF_TABLES, *OF_LANDSLIDES))
        options.set_irrelevant(OF_RASTERS if role in WITH_A_FIELD else (*OF_RASTERS, "field"))
        self._count, self._notes = label(tr("Reading the file…"), "heading"), label(role="muted")
        self.import_button = button(tr("Import"), self.confirmed.emit, "import", primary=True)
        self.import_button.setDefault(True)
        self._lay_out(self._map(project), len(paths))
        for form in (self.form, options):
            form.changed.connect(self.refresh)
        self.refresh()

    def values(self) -> dict[str, Any]:
        return self._options.values() | self.form.values()

    def refresh(self) -> None:
        values, previewer = self.values(), self._previewer
        self.import_button.setEnabled(False)
        self._reading.run(
            lambda progress: previewer.preview(AddOptions.parse(values), progress),
            self._show,
            self.show_error,
        )

    def show_error(self, error: ScarplineError) -> None:
        if not self._is_open:
            return
        shown = (self.form.error, self._options.error, self.problem.error)
        if any(str(error) == str(other) for other in shown):
            return
        # A problem that follows from typing must not take the keyboard away.
        typing = self.focusWidget() if self._options.isAncestorOf(self.focusWidget() or self) else None
        self._clear_errors()
        if not (self.form.show_error(error) or self._options.show_error(error)):
            self.problem.show_error(error)
        if typing and typing.isVisible() and typing.inherits("QLineEdit"):
            typing.setFocus()

    def let_go(self) -> None:
        """Call it before taking the borrowed form back."""
        self._is_open = False
        self._reading.cancel()
        self._options.set_irrelevant(())
        self._options.changed.disconnect(self.refresh)
        self.hide()
        self.deleteLater()

    def _lay_out(self, view: MapWidget, files: int) -> None:
        side = QWidget()
        choices = column(side, margin=4)
        choices.addWidget(label(tr("Check how the file is read. Change what is wrong."), "muted"))
        for widget in (self.problem, self.form, self._options, self._notes):
            choices.addWidget(widget)
        choices.addStretch(1)
        left, right = scrolling(side), QWidget()
        left.setFixedWidth(for_font(self, SIDE_WIDTH))
        shown = column(right)
        shown.addWidget(self._count)
        shown.addWidget(view, 3)
        shown.addWidget(self.table, 2)
        halves = QHBoxLayout()
        halves.addWidget(left)
        halves.addWidget(right, 1)
        several = tr("This is the first of {count} files. All are read in the same way.", count=files)
        layout = column(self, margin=12)
        layout.addLayout(halves, 1)
        cancel = button(tr("Cancel"), self.reject)
        layout.addWidget(row(label(several if files > 1 else "", "muted"), self.import_button, cancel))

    def _map(self, project: Project) -> MapWidget:
        grid, view = project.grid, MapWidget(project.grid)
        view.setBackground(None)
        relief, self._places = RasterOverlay(view), ShapeOverlay(view, VERMILION, fill=0.4, width=1)
        side = max(grid.shape) * grid.cell
        self._smallest, cell = side * SMALLEST_OUTLINE, side / MAP_PIXELS
        height, width = (max(1, round(cells * grid.cell / cell)) for cells in grid.shape)
        frame = Grid(grid.bounds[0], grid.bounds[3], cell, width, height, grid.crs)
        dem = project.path(project["dem"])
        Latest(self).run(lambda _: painter([], dem)(frame), lambda rgba: relief.set(rgba, frame.bounds))
        return view

    def _show(self, found: ImportPreview) -> None:
        if not self._is_open:
            return
        self.found, taken = found, found.columns
        unused = set() if found.is_table else set(OF_TABLES)
        unused |= set() if self._role == "inventory" and found.rows.shape[1] else set(OF_LANDSLIDES)
        self.form.set_irrelevant(unused if taken.date_field else {*unused, "date_order"})
        if len(found.rows):
            self.form.show_columns(list(found.rows), taken)
        self.table.set_frame(self.form.headed(found.rows, taken))
        bounds = shapely.bounds(found.shapes)
        is_small = (bounds[:, 2:] - bounds[:, :2]).max(axis=1) < self._smallest
        self._places.set(np.where(is_small, shapely.centroid(found.shapes), found.shapes))
        counted = trn(
            "{count:,} row. On the DEM: {inside:,}.",
            "{count:,} rows. On the DEM: {inside:,}.",
            found.count,
            inside=found.on_dem,
        )
        self._count.setText(counted if found.count else tr("The file cannot be placed on the map yet."))
        self._notes.setText("\n".join(dict.fromkeys(map(str, found.notices))))
        self.import_button.setEnabled(not found.problem)
        if found.problem:
            self.show_error(found.problem)
        else:
            self._clear_errors()

    def _clear_errors(self) -> None:
        self.form.clear_error()
        self._options.clear_error()
        self.problem.clear()
