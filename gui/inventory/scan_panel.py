"""Add a scanned map, or correct its control points."""

from pathlib import Path

from PIL import Image

from engine.errors import ScarplineError
from engine.imports.scans import original_of
from engine.io.scans import SCAN_SUFFIXES, read_scan
from engine.project import Item
from engine.text import sentences, tr
from engine.workflow.kinds import SCAN
from engine.workflow.registry import describe
from gui import dialogs
from gui.inventory.control_points import ControlPoints
from gui.inventory.scan_view import pyramid
from gui.panels import Panel
from gui.widgets import ItemBox, button, label, row
from gui.workspace import Workspace


class ScanPanel(Panel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, tr("Scanned map"))
        self.scans, self._about, self._warning = (
            ItemBox([SCAN.name]),
            label(role="muted"),
            label(role="warning"),
        )
        self.scans.activated.connect(lambda: self._show_scan(ws.project[self.scans.currentData()]))
        self._placed = row(self.scans, button(tr("Control points"), self._correct, "target"))
        self._add = row(button(tr("Add a scanned map…"), self._choose, "import"), None)
        self.placing: ControlPoints | None = None
        for widget in (self._placed, self._about, self._warning, self._add):
            self.body.addWidget(widget)
        ws.unsaved.append(lambda: not self.placing or self.placing.is_saved or self.placing.discard())

    def refresh(self) -> None:
        self.scans.fill(self.ws.project)
        if SCAN.holds(current := self.ws.session.current) and current:
            self.scans.set_name(current.name)
        item = self.ws.project.get(self.scans.name() or "")
        words = describe(self.ws.project, item) if item else None
        invitation = tr("Place a scan of a paper map by control points. Then trace from it.")
        self._about.setText(words.headline if words else invitation)
        self._warning.setText(sentences(*words.warnings) if words else "")
        for widget, wanted in (
            (self._placed, item),
            (self._about, True),
            (self._warning, self._warning.text()),
            (self._add, True),
        ):
            widget.setVisible(bool(wanted) and not self.placing)

    def _choose(self) -> None:
        kinds = dialogs.file_filter(tr("Pictures"), SCAN_SUFFIXES)
        for path in dialogs.choose_files(self, tr("Add a scanned map"), kinds)[:1]:
            self._open(path, None)

    def _correct(self) -> None:
        item = self.ws.project[self.scans.currentData()]
        try:
            self._open(original_of(self.ws.project, item), item)
        except ScarplineError as error:
            self.problem.show_error(error)

    def _open(self, path: Path, item: Item | None) -> None:
        def begin(levels: list[Image.Image]) -> None:
            if self.placing:
                return
            if item:  # Clicks must meet the ground itself, not the scan's picture of it.
                self.ws.canvas.layers.set_visible(item.name, False)
            self.placing = ControlPoints(self.ws, path, levels, item)
            self.placing.ended.connect(self._end)
            self.body.addWidget(self.placing)
            self.refresh()

        self.problem.clear()
        self.ws.jobs.start(
            tr("Reading the scanned map"), lambda _: pyramid(read_scan(path)), begin, self.problem.show_error
        )

    def _end(self, item: Item | None) -> None:
        if self.placing:
            self.placing.hide()
            self.placing.scan.remove()
            self.placing.marks.remove()
            self.placing.deleteLater()
        self.placing = None
        if item:
            self._show_scan(item)
        self.refresh()

    def _show_scan(self, item: Item) -> None:
        self.ws.session.show(item.name)
        self.ws.canvas.layers.set_visible(item.name, True)
        self.refresh()
