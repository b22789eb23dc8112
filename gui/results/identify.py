"""What lies under a click on the map."""

from functools import partial

import pandas as pd
from PySide6.QtWidgets import QHBoxLayout

from engine.text import tr
from gui.canvas import Canvas
from gui.canvas.probe import place_text, raster_values
from gui.results.tables import TableView, cell_text
from gui.session import Session
from gui.session_panel import SessionPanel
from gui.threads import Latest
from gui.widgets import label


class Identify(SessionPanel):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session)
        self._canvas = canvas
        self._task = Latest(self)
        self._invitation = label(
            tr("Click the map to list the fields of a shape and every value at that place."), "muted"
        )
        self._invitation.setContentsMargins(12, 12, 12, 12)
        self.fields, self.values = TableView(), TableView()
        both = QHBoxLayout()
        both.setSpacing(1)
        for table in (self.fields, self.values):
            table.horizontalHeader().setStretchLastSection(True)
            table.hide()
            both.addWidget(table)
        self.body.addWidget(self._invitation)
        self.body.addLayout(both, 1)
        canvas.clicked.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        canvas, project = self._canvas, self.session.project
        if canvas.last_click is None:
            return
        self._invitation.hide()
        self.fields.setVisible(canvas.picked is not None)
        if canvas.picked:
            title, fields = canvas.picked
            rows = [(str(name), cell_text(value)) for name, value in fields.items()]
            self.fields.set_frame(pd.DataFrame(rows, columns=[title, tr("Value")]))
        layers = [(item, layer) for item in project.items for layer in item.layers if layer.is_raster]
        layers.sort(key=lambda pair: not canvas.layers.is_visible(pair[0].name, pair[1].file))
        x, y = canvas.last_click

        def show(values: list[tuple[str, str]]) -> None:
            values = list(dict.fromkeys(values))  # The DEM and its factor both give the elevation.
            self.values.set_frame(
                pd.DataFrame(
                    values, columns=[tr("At {place}", place=place_text(project.grid, x, y)), tr("Value")]
                )
            )
            self.values.show()

        self._task.run(partial(raster_values, project, layers, x, y), show, self.problem.show_error)
