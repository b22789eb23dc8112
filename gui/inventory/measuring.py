"""Measure along a line, and show the ground under it."""

import math
from functools import partial

import numpy as np
import shapely
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QHBoxLayout, QWidget

from engine.figures.content import Plot
from engine.figures.inventory import draw_profile
from engine.figures.palette import BLUE
from engine.inventory.outlines import Place, repaired
from engine.inventory.relief import Profile, profile
from engine.io.raster import sample_raster
from engine.north import compass_at
from engine.text import number, sentences, tr
from gui.canvas import ShapeOverlay
from gui.canvas.sketch import FINISH, SketchTool
from gui.panels import Panel
from gui.results import PlotView
from gui.results.contents import facts
from gui.threads import Latest
from gui.widgets import clear_layout, column, for_font
from gui.workspace import Workspace

PROFILE_TAB = "profile"


class MeasureTool(SketchTool):
    def describe(self, places: list[Place]) -> str:
        length = shapely.LineString(places).length if len(places) > 1 else 0
        return sentences(tr("{length:,.0f} m.", length=length), FINISH)


class Measuring(QObject):
    """The line and its profile stay until the tool is put down."""

    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws)
        self._ws, self._task = ws, Latest(self)
        self._line, self._shown = ShapeOverlay(ws.canvas.view, BLUE, width=3), False
        self._tool = MeasureTool(tr("Click along a line to measure it and see its profile."), self._measure)
        self.action = ws.canvas.add_tool_button(
            "ruler", tr("Measure and profile"), lambda: self._tool, "Ctrl+M"
        )
        ws.results.add_tab(PROFILE_TAB, tr("Profile"), lambda: LineProfilePanel(ws), lambda _: self._shown)
        ws.canvas.tool_changed.connect(self._clear)

    def _measure(self, places: list[Place]) -> None:
        line, project = shapely.LineString(places), self._ws.project
        self._line.set(line)
        self._task.run(
            lambda _: profile(line, project.grid, partial(sample_raster, project.path(project["dem"]))),
            partial(self._show, line),
            self._ws.jobs.failed.emit,
        )

    def _show(self, line: shapely.LineString, found: Profile) -> None:
        self._shown = True
        self._ws.results.open_tab(PROFILE_TAB)
        panel = self._ws.results.panel(PROFILE_TAB)
        assert isinstance(panel, LineProfilePanel)
        panel.show_profile(line, found)

    def _clear(self) -> None:
        self._task.cancel()
        self._line.clear()
        if self._shown:
            self._shown = False
            self._ws.results.refresh_tabs()


class LineProfilePanel(Panel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws)
        self.plot, numbers, both = PlotView(), QWidget(), QHBoxLayout()
        self._numbers = column(numbers, margin=10)
        numbers.setFixedWidth(for_font(self, 270))
        both.addWidget(numbers)
        both.addWidget(self.plot, 1)
        self.body.addLayout(both, 1)

    def show_profile(self, line: shapely.LineString, found: Profile) -> None:
        (x0, y0), (x1, y1) = line.coords[0], line.coords[-1]
        enclosed = repaired(shapely.Polygon(line.coords)).area if len(line.coords) > 2 else math.nan
        measures = (
            (tr("Length"), ",.0f", " m", line.length),
            (tr("On ground"), ",.0f", " m", found.ground_length),
            (tr("Rise") if found.rise > 0 else tr("Fall"), ",.0f", " m", abs(found.rise)),
            (tr("Slope"), ".0f", "°", math.degrees(math.atan2(abs(found.rise), line.length))),
            (tr("Steepest"), ".0f", "°", found.steepest),
            (
                tr("Bearing"),
                ".0f",
                "°",
                float(compass_at(self.ws.project.grid, x0, y0).bearing(x1 - x0, y1 - y0)),
            ),
            (tr("Encloses"), ",.0f", " m²", enclosed),
        )
        clear_layout(self._numbers)
        self._numbers.addWidget(
            facts([(name, number(v, spec) + unit) for name, spec, unit, v in measures if not math.isnan(v)])
        )
        self._numbers.addStretch(1)
        draw = partial(draw_profile, distance=found.distance, heights=found.heights, corners=found.corners)
        self.plot.set_plot(None if np.isnan(found.heights).all() else Plot("profile", tr("Profile"), draw))
