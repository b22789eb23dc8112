"""The second way in: check splits one by one, and correct them with a line."""

import shapely

from engine.errors import InputError
from engine.figures.palette import RUNOUT, SOURCE
from engine.separation.measures import DOUBTFUL, UNKNOWN
from engine.steps.separate.wording import accuracy_note
from engine.text import Phrase, msg, sentences, tr
from engine.workflow.kinds import PARTS
from gui.canvas import ShapeOverlay
from gui.canvas.sketch import SketchTool
from gui.panels import Panel
from gui.separation.history import CONFIRMATION, CORRECTION, RESET, SWAP, CorrectionHistory
from gui.separation.inspector import Inspector
from gui.threads import Latest
from gui.widgets import button, column, framed, icon_button, label, plain_tip, row
from gui.workspace import Workspace

HINT = msg("Drag or click a line across the landslide, along the lower edge of its source.")
DIRECTION_NOTES = {
    DOUBTFUL: msg("The DEM shows no clear slope direction here."),
    UNKNOWN: msg("The DEM shows no slope direction here."),
}


class CorrectPanel(Panel):
    def __init__(self, ws: Workspace, inspector: Inspector) -> None:
        about = tr(
            "Each split that you correct or confirm is kept permanently. It is also an example for the "
            "other splits."
        )
        super().__init__(ws, about=about)
        self.inspector, self.history = inspector, CorrectionHistory(ws, inspector)
        self.tool, self._cutting = SketchTool(str(HINT), self._cut), Latest(self)
        self._overlays = [
            ShapeOverlay(ws.canvas.view, colour, fill=0.9, width=1) for colour in (SOURCE, RUNOUT)
        ]
        self._passed: set[int] = set()
        self.next_button = button(tr("Next to check"), self._go_on, "right")
        self.draw_button = button(tr("Draw a line"), self._toggle_tool, "line")
        self.draw_button.setCheckable(True)
        self.confirm_button = button(tr("Looks right"), self._confirm, "check")
        self.swap_button = button(tr("Swap"), self._swap)
        self.swap_button.setToolTip(plain_tip(tr("Make the source the runout, and the runout the source.")))
        self.reset_button = button(tr("Reset"), self._reset)
        self.reset_button.setToolTip(plain_tip(tr("Remove your correction of this landslide.")))
        self.undo_button = icon_button("undo", tr("Undo"), self.history.undo)
        self.redo_button = icon_button("redo", tr("Redo"), self.history.redo)
        self.heading, self.facts, self.accuracy = label(role="heading"), label(role="muted"), label()
        card = framed("card")
        inside = column(card, margin=8, spacing=6)
        for widget in (
            row(self.heading, self.undo_button, self.redo_button),
            self.facts,
            row(self.confirm_button, self.swap_button, self.reset_button),
        ):
            inside.addWidget(widget)
        for widget in (row(self.next_button, self.draw_button), card, self.problem, self.accuracy):
            self.body.addWidget(widget)
        for signal in (inspector.changed, ws.session.selection_changed, ws.canvas.tool_changed):
            signal.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        inspector, history = self.inspector, self.history
        inspector.update()
        history.follow_project()
        history.setActive()
        closeup, parts = inspector.closeup, inspector.parts
        self.draw_button.setChecked(self.ws.canvas.tool is self.tool)
        for widget in (self.next_button, self.draw_button):
            widget.setEnabled(inspector.bench is not None)
        self.undo_button.setEnabled(history.canUndo())
        self.redo_button.setEnabled(history.canRedo())
        self.confirm_button.setEnabled(closeup is not None and not closeup.outcomes)
        self.swap_button.setEnabled(closeup is not None and not closeup.runout.is_empty)
        self.reset_button.setEnabled(any(number == inspector.landslide for number, _ in history.corrections))
        self.accuracy.setText(accuracy_note(parts) if parts else "")
        self.accuracy.setVisible(parts is not None)
        # Where the map does not show its present split, the landslide in hand has it drawn on top.
        shown = (
            parts and parts.name not in self.ws.session.stale and self.ws.canvas.layers.is_visible(parts.name)
        )
        self._overlay([closeup.source, closeup.runout] if closeup and not shown else [None, None])
        if closeup:
            facts = closeup.facts
            given = tr("Corrected by you.") if self.reset_button.isEnabled() else tr("Mapped.")
            origin = given if closeup.outcomes else tr("Confidence {share:.0%}.", share=facts["confidence"])
            self.heading.setText(tr("Landslide {id}", id=str(inspector.landslide)))
            share = tr("{share:.0%} is source.", share=facts["source_pct"] / 100)
            self.facts.setText(sentences(share, origin, DIRECTION_NOTES.get(facts["direction"])))
        else:
            self.heading.setText(tr("No landslide chosen"))
            invitation = tr("Press 'Next to check', or click one on the map.")
            self.facts.setText(
                str(inspector.error or invitation) if inspector.inventory else tr("Add an inventory first.")
            )

    def leave(self) -> None:
        self.put_down(self.tool)
        self.history.setActive(False)
        self._overlay([None, None])

    def _overlay(self, shapes: list[shapely.Geometry | None]) -> None:
        for overlay, shape in zip(self._overlays, shapes, strict=True):
            overlay.set([shape])

    def _toggle_tool(self) -> None:
        self.ws.canvas.set_tool(None if self.ws.canvas.tool is self.tool else self.tool)

    def _go_on(self) -> None:
        inspector = self.inspector
        bench, parts = inspector.bench, inspector.parts
        if not bench:
            return
        self.ws.canvas.layers.clear_results()  # A split is judged by the ground.
        if not parts:
            inspector.split_again()
        elif not self.ws.canvas.layers.is_visible(parts.name):
            self.ws.session.show(parts.name)
        self.problem.clear()
        done = {number for number, _ in self.history.corrections}
        proposed = [*(PARTS.read(parts).to_check if parts else []), *bench.typical(20)[::-1]]
        waiting = [number for number in bench.unknown(proposed) if number not in done]
        if not waiting:
            self.ws.session.say(
                tr("There are no more landslides to suggest. Click any landslide on the map to check it.")
            )
            return
        if self._passed.issuperset(waiting):
            self._passed.clear()
        landslide = next(number for number in waiting if number not in self._passed)
        self._passed.add(landslide)
        inspector.select(landslide)

    def _cut(self, places: list[tuple[float, float]]) -> None:
        line = shapely.LineString(places)
        bench, selected, slider = self.inspector.bench, self.inspector.landslide, self.inspector.slider
        if not bench:
            return

        def work(_: object) -> tuple[int, shapely.Geometry]:
            if not (crossed := bench.crossed_by(line)):
                raise InputError(
                    tr("The line crosses no landslide."), tr("Draw it across one, from side to side.")
                )
            landslide = selected if selected in crossed else crossed[0]
            return landslide, bench.close_up(landslide, slider).source_above(line)

        self._cutting.run(work, lambda found: self._keep(CORRECTION, *found), self.problem.show_error)

    def _confirm(self) -> None:
        if self.inspector.closeup and self.inspector.landslide is not None:
            self._keep(CONFIRMATION, self.inspector.landslide, self.inspector.closeup.source)
            self._go_on()

    def _swap(self) -> None:
        if self.inspector.closeup and self.inspector.landslide is not None:
            self._keep(SWAP, self.inspector.landslide, self.inspector.closeup.runout)

    def _reset(self) -> None:
        landslide = self.inspector.landslide
        others = [correction for correction in self.history.corrections if correction[0] != landslide]
        self.history.record(RESET, landslide, others)

    def _keep(self, action: Phrase, landslide: int, source: shapely.Geometry) -> None:
        self.problem.clear()
        self.history.record(action, landslide, [*self.history.corrections, (landslide, source)])
        self.inspector.select(landslide, zoom=False)
