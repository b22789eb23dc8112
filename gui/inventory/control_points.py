"""Pairs of clicks on a scan and on the map, with their errors."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem

from engine.errors import ScarplineError
from engine.georeferencing import FEWEST_POINTS, ControlPoint
from engine.imports.scans import SHEET_REACH, place_scan, placement_on, scan_record
from engine.progress import Progress
from engine.project import Item
from engine.sites.places import OffTheMapError, typed_shape
from engine.text import number, sentences, tr
from engine.workflow.kinds import SCAN
from engine.workflow.kinds.drawings import describe_placement, metres_text
from gui import dialogs
from gui.canvas import MapEvent
from gui.canvas.sketch import ClickTool
from gui.inventory.captions import Captions
from gui.inventory.scan_view import ScanView
from gui.panels import Panel
from gui.widgets import button, label, plain_tip, row
from gui.workspace import Workspace

LISTED_POINTS = 8


class ControlPoints(Panel):
    ended = Signal(object)
    """The scan's item, if there is one."""

    def __init__(self, ws: Workspace, path: Path, levels: list[Image.Image], item: Item | None) -> None:
        super().__init__(ws)
        self._path, self._item = path, item
        self.points = [ControlPoint(*point) for point in SCAN.read(item).points] if item else []
        self._saved, self._is_open = list(self.points), False
        self._pixel: tuple[float, float] | None = None
        """The click on the scan that still needs its place on the map."""
        self.scan = ScanView(ws, item.name if item else path.name, levels)
        self.scan.view.clicked.connect(self._scan_clicked)
        self.marks = Captions(ws.canvas.view, crosses=True)
        self._tool = ClickTool(
            tr("Click the same place on the map."), lambda event: self._pair(event.x, event.y)
        )
        self._step, self._verdict, self._warning = label(), label(), label(role="warning")
        self.typed = QLineEdit(placeholderText=tr("Or type its coordinate, and press Enter"))
        self.typed.setAccessibleName(tr("Coordinate"))
        self.typed.setToolTip(plain_tip(tr("Degrees of WGS 84, or the project's own coordinates.")))
        self.typed.returnPressed.connect(self._take_typed)
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self._remove = button(tr("Remove point"), self._remove_point, "remove")
        self.table.setHeaderLabels([tr("Point"), "X", "Y", tr("Error")])
        self.table.setAccessibleName(tr("Control points"))
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.header().setStretchLastSection(False)
        self.table.setFixedHeight(round((LISTED_POINTS + 1) * 1.4 * self.fontMetrics().height()))
        self.table.itemSelectionChanged.connect(
            lambda: self._remove.setEnabled(bool(self.table.selectedItems()))
        )
        self.table.itemDoubleClicked.connect(self._look_at_point)
        self._save = button(tr("Save"), self._place, primary=True)
        buttons = row(self._remove, None, button(tr("Cancel"), self.discard), self._save)
        for widget in (self._step, self.typed, self.table, self._verdict, self._warning, buttons):
            self.body.addWidget(widget)
        if item:
            self.body.addWidget(label(tr("Shapes that you have traced do not move with the scan."), "muted"))
        self._show()

    def refresh(self) -> None:
        if not self._is_open:
            self._is_open = True
            self.marks.show()
            self.ws.show_beside_map(self.scan)

    def leave(self) -> None:
        self._is_open = False
        self.marks.hide()
        self.ws.show_beside_map(None)
        self.put_down(self._tool)

    def _scan_clicked(self, event: MapEvent) -> None:
        if 0 <= event.x <= self.scan.columns and 0 <= -event.y <= self.scan.rows:
            self._pixel = event.x, -event.y
            self.ws.canvas.set_tool(self._tool)
            self._show()
            self.typed.setFocus()

    def _pair(self, x: float, y: float) -> None:
        if self._pixel:
            self.points.append(ControlPoint(*self._pixel, x, y))
            self._pixel = None
            self.typed.clear()
            self.ws.canvas.set_tool(None)
            self._show()
            self.table.scrollToBottom()

    def _take_typed(self) -> None:
        grid, text = self.ws.project.grid, self.typed.text()
        cells = round(SHEET_REACH / grid.cell)
        around = grid.part((slice(-cells, grid.height + cells), slice(-cells, grid.width + cells)))
        told = Progress(on_notice=lambda notice: self.ws.session.say(str(notice)))
        try:
            try:
                place = typed_shape(text, grid, told).centroid
            except OffTheMapError:  # The corners of a sheet often are.
                place = typed_shape(text, around, told).centroid
        except ScarplineError as error:
            self.problem.show_error(error)
        else:
            self._pair(place.x, place.y)

    def _remove_point(self) -> None:
        del self.points[self.table.currentIndex().row()]
        self._show()

    def _look_at_point(self) -> None:
        point = self.points[self.table.currentIndex().row()]
        for view, x, y in (
            (self.scan.view, point.column, -point.row),
            (self.ws.canvas.view, point.x, point.y),
        ):
            view.look_at(x, y, view.pixel)

    def _show(self) -> None:
        numbered, following = list(enumerate(self.points, 1)), len(self.points) + 1
        waiting = [(self._pixel[0], -self._pixel[1], number(following))] if self._pixel else []
        self.scan.marks.set([(point.column, -point.row, number(n)) for n, point in numbered] + waiting)
        self.marks.set((point.x, point.y, number(n)) for n, point in numbered)
        self._step.setText(
            tr("Point {number}: now click the same place on the map.", number=following)
            if self._pixel
            else tr("Point {number}: click a clear place on the scan, such as a bridge.", number=following)
        )
        self.typed.setEnabled(bool(self._pixel))
        errors = self._judge()
        self.table.clear()
        for n, point in numbered:
            cells = [number(n), number(point.x, ",.0f"), number(point.y, ",.0f")]
            self.table.addTopLevelItem(
                QTreeWidgetItem([*cells, metres_text(errors[n - 1] if errors else None)])
            )
        self._remove.setEnabled(False)
        self._save.setEnabled(bool(errors))

    def _judge(self) -> tuple[float | None, ...]:
        """Say how well the points fit, and return their errors; nothing if they cannot place the scan."""
        self.problem.clear()
        self._warning.hide()
        self._verdict.setText(tr("3 points place the map. Use 6 or more, far apart, to measure its error."))
        if len(self.points) < FEWEST_POINTS:
            return ()
        try:
            placement = placement_on(self.ws.project.grid, self.points)
        except ScarplineError as error:
            self.problem.show_error(error)
            return ()
        words = describe_placement(scan_record(placement, self.points))
        self._verdict.setText(words.headline)
        self.table.setToolTip(plain_tip(sentences(*words.details)))
        self._warning.setText(sentences(*words.warnings))
        self._warning.setVisible(bool(words.warnings))
        return placement.errors

    def _place(self) -> None:
        project, path, points = self.ws.project, self._path, list(self.points)
        name = self._item.name if self._item else None
        self.setEnabled(False)
        job = self.ws.jobs.start(
            tr("Placing the scanned map"),
            lambda progress: place_scan(project, path, points, name, overwrite=bool(name), progress=progress),
            self.ended.emit,
            self.problem.show_error,
        )
        job.ended.connect(self._enable)

    def _enable(self) -> None:
        self.setEnabled(True)

    @property
    def is_saved(self) -> bool:
        return self.points == self._saved

    def discard(self) -> bool:
        agreed = self.is_saved or dialogs.confirm(
            self.ws, tr("Discard these control points?"), tr("They have not been saved."), tr("Discard")
        )
        if agreed:
            self.ended.emit(self._item and self.ws.project.get(self._item.name))
        return agreed
