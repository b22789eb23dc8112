"""Step through the candidates, accepting or rejecting each."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QProgressBar, QWidget

from engine.detection.review import Review
from engine.editing.decisions import open_review, save_decisions
from engine.errors import ScarplineError
from engine.figures.palette import CANDIDATE_COLOUR, ORANGE, SKY
from engine.project import Category, Item, Style
from engine.steps.detect.record import DetectionRecord
from engine.text import msg, phrase, sentences, tr
from engine.workflow.runner import update
from gui.canvas import MapEvent, ShapeOverlay
from gui.detection.history import Replacement
from gui.detection.review_tool import ReviewTool
from gui.panels import Panel, latest_result
from gui.threads import Latest
from gui.widgets import button, column, framed, label, row
from gui.workspace import Workspace

COLOURS = {"open": CANDIDATE_COLOUR, "accepted": ORANGE, "rejected": SKY}
LABELS = {
    "open": phrase("detection.undecided", "Undecided"),
    "accepted": phrase("detection.accepted", "Accepted"),
    "rejected": phrase("detection.rejected", "Rejected"),
}
KEY = Style(
    kind="shapes",
    fill=0,
    classes=tuple(Category(value=state, label=LABELS[state], colour=COLOURS[state]) for state in LABELS),
)
MOST_OUTLINES = 2_000
LEAST_CELLS_IN_VIEW = 50


class ReviewPanel(Panel):
    def __init__(self, ws: Workspace) -> None:
        about = tr(
            "Accept or reject each detected outline, the likeliest first. Every decision is saved at once, "
            "teaches the detector, and still holds when you detect again."
        )
        super().__init__(ws, tr("Review candidates"), about)
        self.review: Review | None = None
        self._item: Item | None = None
        self._loading, self._history = Latest(self), QUndoStack(self)
        ws.undo.addStack(self._history)
        self._showing_before = False
        self._outlines = {
            state: ShapeOverlay(ws.canvas.view, colour, width=1.5, dashed=state == "rejected")
            for state, colour in COLOURS.items()
        }
        self._highlight = ShapeOverlay(ws.canvas.view, "#ffffff", width=2, dashed=True)
        accept, reject = partial(self._decide, True), partial(self._decide, False)
        back, skip, key = partial(self._step, -1), partial(self._step, 1), Qt.Key
        keys = {key.Key_A: accept, key.Key_Return: accept, key.Key_R: reject, key.Key_Delete: reject}
        self.tool = ReviewTool(
            keys | {key.Key_Left: back, key.Key_Right: skip, key.Key_B: self._flip}, self._pick
        )

        self.status, self.heading, self.facts = label(), label(role="heading"), label(role="muted")
        self.bar = QProgressBar(textVisible=False)
        self.start_button = button(tr("Start review"), self._start, "run", primary=True)
        self._flip_button = button(tr("Show before (B)"), self._flip, "swipe")
        self._controls = QWidget()
        card = framed("card")
        described = column(card, margin=8, spacing=2)
        described.addWidget(self.heading)
        described.addWidget(self.facts)
        rows = (
            row(button(tr("Accept (A)"), accept, "check"), button(tr("Reject (R)"), reject, "close")),
            row(button(tr("Previous"), back, "left"), button(tr("Skip"), skip, "right")),
            row(self._flip_button, button(tr("Finish"), lambda: ws.canvas.set_tool(None), primary=True)),
        )
        controls = column(self._controls)
        for widget in (card, *rows):
            controls.addWidget(widget)
        for widget in (self.status, self.bar, row(self.start_button, None), self._controls):
            self.body.addWidget(widget)
        ws.canvas.tool_changed.connect(self._tool_changed)
        ws.canvas.view_changed.connect(self._draw)

    def refresh(self) -> None:
        result = latest_result(self.ws.project, "detect")
        if self._item and self._item != result:
            self.leave()
        if self.review:
            counts = self.review.candidates["review"].value_counts()
            accepted, rejected, total = counts.get("accepted", 0), counts.get("rejected", 0), counts.sum()
        elif result:
            record = result.read(DetectionRecord)
            accepted, rejected, total = record.accepted, record.rejected, record.count + record.set_aside
        else:
            accepted = rejected = total = 0
        tally = tr(
            "{accepted:,} accepted, {rejected:,} rejected, {undecided:,} undecided.",
            accepted=accepted,
            rejected=rejected,
            undecided=total - accepted - rejected,
        )
        if self.review and accepted + rejected == total:
            tally = sentences(tally, tr("Press Finish to apply your decisions."))
        nothing = (
            tr("Detection found nothing to review.")
            if result
            else tr("There is nothing to review yet. Run detection in the Detect tab.")
        )
        self.status.setText(tally if total else nothing)
        self.bar.setRange(0, int(total))
        self.bar.setValue(int(accepted + rejected))
        self.bar.setVisible(bool(total))
        self.start_button.setVisible(bool(total) and not self.review)
        self._controls.setVisible(self.review is not None)

    def leave(self) -> None:
        self._loading.cancel()
        self.put_down(self.tool)

    def _start(self) -> None:
        self.problem.clear()
        if item := latest_result(self.ws.project, "detect"):
            project = self.ws.project
            self._loading.run(
                lambda _: open_review(project, item), partial(self._begin, item), self.problem.show_error
            )

    def _begin(self, item: Item, review: Review) -> None:
        self.ws.canvas.set_tool(self.tool)
        self._item, self._showing_before = item, False
        self._history.setActive()
        self.ws.canvas.set_key(msg("Candidates"), KEY)
        self._flip_button.setEnabled(self._image("before") is not None)
        self.ws.canvas.layers.present(item.name)  # Other landslides would cover the scars.
        self.ws.canvas.layers.suppress(item.name, True)
        self._show_image()
        self._go(review)

    def _tool_changed(self, *_: object) -> None:
        item = self._item
        if not item or self.ws.canvas.tool is self.tool:
            return
        self._showing_before = False
        self._show_image()
        self.review = self._item = None
        self._history.clear()
        self.ws.canvas.set_key(msg("Candidates"), None)
        for overlay in (*self._outlines.values(), self._highlight):
            overlay.clear()
        self.ws.canvas.layers.suppress(item.name, False)
        self.refresh()
        # A moment later it is known whether the review ended because the project closed.
        QTimer.singleShot(0, self, partial(self._apply, item.name))

    def _apply(self, name: str) -> None:
        project = self.ws.project
        if name in self.ws.session.stale and not project.read_only:
            self.ws.jobs.start(tr("Applying the review"), lambda progress: update(project, progress, name))

    def _decide(self, accepted: bool) -> None:
        if self.review:
            text = tr("Accept candidate") if accepted else tr("Reject candidate")
            self._history.push(Replacement(text, self._store, self.review, self.review.decide(accepted)))

    def _store(self, review: Review) -> None:
        image = self._image("after")
        assert image
        try:
            save_decisions(self.ws.project, image, review.decisions)
        except ScarplineError as error:
            self.problem.show_error(error)
            return
        self.problem.clear()
        self._go(review)
        self.ws.session.refresh()

    def _step(self, by: int) -> None:
        if self.review:
            self._go(self.review.skip() if by > 0 else self.review.back())

    def _pick(self, event: MapEvent) -> None:
        if self.review:
            self._go(self.review.at(event.x, event.y, 5 * event.pixel), zoom=False)

    def _go(self, review: Review, zoom: bool = True) -> None:
        assert self._item
        self.review, candidate = review, review.candidates.iloc[review.current]
        self.heading.setText(_heading(candidate["confidence"], candidate["review"]))
        self.facts.setText(_facts(candidate["area_m2"], candidate["slope"], candidate["score"]))
        cell = self._item.read(DetectionRecord).cell
        if zoom:
            margin = LEAST_CELLS_IN_VIEW / 2 * cell
            left, bottom, right, top = candidate.geometry.bounds
            self.ws.canvas.zoom_to((left - margin, bottom - margin, right + margin, top + margin))
        self._highlight.set([candidate.geometry.buffer(3 * cell)])
        self._draw()
        self.refresh()
        self.ws.canvas.setFocus()

    def _draw(self) -> None:
        if self.review:
            left, bottom, right, top = self.ws.canvas.bounds()
            near = self.review.candidates.cx[left:right, bottom:top][:MOST_OUTLINES]
            for state, overlay in self._outlines.items():
                overlay.set(near.geometry[near["review"] == state].to_numpy())

    def _image(self, when: str) -> str | None:
        return self._item.recipe.settings[when] if self._item and self._item.recipe else None

    def _flip(self) -> None:
        self._showing_before = not self._showing_before and self._image("before") is not None
        self._show_image()
        self.ws.canvas.setFocus()

    def _show_image(self) -> None:
        self._flip_button.setText(tr("Show after (B)") if self._showing_before else tr("Show before (B)"))
        for when, shown in (("before", self._showing_before), ("after", not self._showing_before)):
            if (name := self._image(when)) and self.ws.project.get(name):
                if shown:
                    self.ws.canvas.layers.present(name)
                else:
                    self.ws.canvas.layers.set_visible(name, False)


def _heading(confidence: float, state: str) -> str:
    return {
        "open": tr("Confidence {confidence:.0%}, undecided", confidence=confidence),
        "accepted": tr("Confidence {confidence:.0%}, accepted", confidence=confidence),
        "rejected": tr("Confidence {confidence:.0%}, rejected", confidence=confidence),
    }[state]


def _facts(area: float, slope: float, score: float) -> str:
    if slope >= 0:
        return tr(
            "{area:,.0f} m², on a slope of {slope:.0f}°. Score {score:.2f}.",
            area=area,
            slope=slope,
            score=score,
        )
    return tr("{area:,.0f} m². Score {score:.2f}.", area=area, score=score)
