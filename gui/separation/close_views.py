"""The selected landslide among the results: its long profile, and the landslide on its terrain."""

import html
import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from engine.figures.separation import MEASURES, profile_plot
from engine.figures.separation_cells import painted
from engine.inventory import ID
from engine.io.vector import read_vectors
from engine.separation.closeup import Closeup
from engine.separation.scene import Scene, drape
from engine.steps.separate.layers import PARTS_STYLE
from engine.steps.separation_study.layers import OUTCOME_STYLE
from engine.text import msg, number, tr
from engine.workflow.kinds import SIGNATURES
from gui.panels import Panel
from gui.results import PlotView
from gui.separation.correct_panel import DIRECTION_NOTES
from gui.separation.inspector import Inspector
from gui.separation.scene_view import SceneView
from gui.threads import Latest
from gui.widgets import ComboBox, button, column, label, row
from gui.workspace import Workspace

PARTS, SCARPLINE, PUBLISHED = "parts", "scarpline", "published"
COLOURINGS = {
    PARTS: msg("Source and runout"),
    SCARPLINE: msg("Right and wrong: Scarpline"),
    PUBLISHED: msg("Right and wrong: published"),
}


class CloseView(Panel):
    """A view with a column of words beside it, or a way to choose a landslide while none is."""

    def __init__(self, ws: Workspace, inspector: Inspector, view: QWidget) -> None:
        super().__init__(ws)
        self.inspector, self.heading = inspector, label(role="heading")
        self._shown: tuple[object, ...] = ()
        self.hint, self.largest_button = (
            label(role="muted"),
            button(tr("Show the largest"), self._show_largest),
        )
        self._empty, self._full, side = row(self.hint, self.largest_button), QWidget(), QWidget()
        side.setFixedWidth(33 * self.fontMetrics().averageCharWidth())
        self.side = column(side, spacing=4)
        self.side.addWidget(self.heading)
        layout = QHBoxLayout(self._full)
        layout.setContentsMargins(12, 6, 0, 0)
        self._empty.setContentsMargins(12, 12, 12, 0)
        layout.addWidget(side, alignment=Qt.AlignmentFlag.AlignTop)
        layout.addWidget(view, 1)
        self.body.addWidget(self._empty, alignment=Qt.AlignmentFlag.AlignTop)
        self.body.addWidget(self._full, 1)
        for signal in (inspector.changed, ws.session.selection_changed):
            signal.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        inspector = self.inspector
        inspector.update()
        self._empty.setVisible(inspector.closeup is None)
        self._full.setVisible(inspector.closeup is not None)
        self.hint.setText(str(inspector.error or tr("Click a landslide on the map to see it here.")))
        self.largest_button.setEnabled(inspector.bench is not None)
        current = self.ws.session.current
        if inspector.closeup and (state := (inspector.closeup, current and current.id)) != self._shown:
            self._shown = state
            self.heading.setText(tr("Landslide {id}", id=str(inspector.landslide)))
            self.show_closeup(inspector.closeup)

    def show_closeup(self, closeup: Closeup) -> None:
        raise NotImplementedError

    def _show_largest(self) -> None:
        if bench := self.inspector.bench:
            self.inspector.select(bench.largest())


class LongProfilePanel(CloseView):
    def __init__(self, ws: Workspace, inspector: Inspector) -> None:
        self.view = PlotView()
        super().__init__(ws, inspector, self.view)
        self.names, self.values, self.note = label(role="muted"), label(wrap=False), label(role="warning")
        self.values.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.side.addWidget(row(self.names, self.values))
        self.side.addWidget(self.note)

    def show_closeup(self, closeup: Closeup) -> None:
        facts = closeup.facts
        measures = MEASURES | {"channel_m": msg("In a channel (m)"), "heads": msg("Heads")}
        self.names.setText("\n".join(map(str, measures.values())))
        self.values.setText(
            "\n".join("–" if math.isnan(facts[name]) else number(facts[name], ",.0f") for name in measures)
        )
        self.note.setText(str(DIRECTION_NOTES.get(facts["direction"], "")))
        self.view.set_plot(profile_plot(closeup))


class ScenePanel(CloseView):
    def __init__(self, ws: Workspace, inspector: Inspector) -> None:
        self.view = SceneView()
        super().__init__(ws, inspector, self.view)
        self.colouring, self.legend, self.note = ComboBox(), label(), label(role="muted")
        self.colouring.setAccessibleName(tr("What the colours show"))
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        for widget in (self.colouring, self.legend, self.note):
            self.side.addWidget(widget)
        self._draping = Latest(self)
        self._preferred: str | None = None
        self.colouring.activated.connect(self._choose)

    def show_closeup(self, closeup: Closeup) -> None:
        current = self.ws.session.current
        offered = [PARTS, *[SCARPLINE] * bool(closeup.outcomes)]
        if closeup.outcomes and SIGNATURES.holds(current):
            offered.insert(0, PUBLISHED)
        self.colouring.clear()
        self.colouring.set_choices({key: COLOURINGS[key] for key in offered}, self._preferred)
        self.colouring.setVisible(len(offered) > 1)
        self._drape(closeup)

    def _choose(self) -> None:
        self._preferred = self.colouring.currentData()
        if self.inspector.closeup:
            self._drape(self.inspector.closeup)

    def _drape(self, closeup: Closeup) -> None:
        project, study, colouring = self.ws.project, self.ws.session.current, self.colouring.currentData()
        bench, landslide = self.inspector.bench, self.inspector.landslide
        style = PARTS_STYLE if colouring == PARTS else OUTCOME_STYLE
        if not bench:
            return

        def work(_: object) -> tuple[Scene, bool]:
            if colouring == PUBLISHED and study:
                cells = read_vectors(project.path(study), bounds=closeup.outline.bounds)
                shapes = painted(cells[cells[ID] == landslide], style)
            else:
                parts = closeup.facts if colouring == PARTS else closeup.outcomes
                shapes = [(parts[str(category.value)], category.colour) for category in style.classes]
            return drape(closeup.outline, [(closeup.outline, "#999999"), *shapes], bench.ground), bool(shapes)

        def show(result: tuple[Scene, bool]) -> None:
            scene, has_cells = result
            self.view.set_scene(scene)
            swatches = (
                f"<font color='{one.colour}'>■</font> {html.escape(str(one.label))}" for one in style.classes
            )
            self.legend.setText(
                "<br>".join(swatches) if has_cells else tr("The model was not tested on this landslide.")
            )
            self.note.setText(
                tr(
                    "Contours every {metres:g} m. Drag to turn, scroll to zoom.",
                    metres=scene.contour_interval,
                )
            )

        self._draping.run(work, show, self.problem.show_error)
