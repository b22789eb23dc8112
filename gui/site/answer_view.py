"""One site's answer: its verdict, its findings, the profile and the factors."""

from PySide6.QtWidgets import QWidget

from engine.figures.content import Plot
from engine.figures.models import draw_drivers
from engine.figures.site import draw_profile
from engine.maps.why import CellAnswer
from engine.sites import wording
from engine.sites.answer import SiteAnswer
from engine.text import tr, trn
from engine.text.compass import direction
from gui.results import PlotView
from gui.widgets import clear_layout, column, label

SHOWN = 7
PROFILE_HEIGHT, DRIVERS_HEIGHT = 190, 340


class AnswerView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        words, self.profile, self.drivers = QWidget(), PlotView(), PlotView()
        self._words = column(words, spacing=0)
        self.profile.setFixedHeight(PROFILE_HEIGHT)
        self.drivers.setFixedHeight(DRIVERS_HEIGHT)
        layout = column(self)
        for widget in (words, self.profile, self.drivers):
            layout.addWidget(widget)
        self.say("")

    def say(self, text: str) -> None:
        clear_layout(self._words)
        self.profile.hide()
        self.drivers.hide()
        if text:
            self._words.addWidget(label(text))

    def show_site(self, answer: SiteAnswer) -> None:
        self.say("")
        for heading, text in wording.findings(answer):
            self._words.addWidget(label(heading, "muted"))
            self._words.addWidget(label(text))
            self._words.addSpacing(6)
        colours, towards = [one.colour for one in answer.record.classes], direction(answer.uphill)
        self.profile.show()
        self.profile.set_plot(
            Plot(
                "profile",
                tr("The slope above, in profile"),
                lambda f: draw_profile(
                    f.subplots(), answer.section, answer.section_zones, colours, towards, 0.5
                ),
                size=(3.3, 1.9),
            )
        )
        self._show_drivers(answer.cell)

    def show_cell(self, cell: CellAnswer) -> None:
        self.say(str(cell))
        self._show_drivers(cell)

    def _show_drivers(self, cell: CellAnswer | None) -> None:
        if not (pushes := cell.reasons.pushes if cell and cell.reasons else ()):
            return
        labels = [f"{push.factor}: {push.value}" for push in pushes[:SHOWN]]
        amounts = [push.amount for push in pushes[:SHOWN]]
        if rest := pushes[SHOWN:]:
            labels.append(trn("The other one", "The other {count} together", len(rest)))
            amounts.append(sum(push.amount for push in rest))
        self.drivers.show()
        self.drivers.set_plot(
            Plot(
                "drivers",
                tr("Factors that affect this cell"),
                lambda f: draw_drivers(f, labels, amounts),
                size=(3.3, 3.4),
            )
        )
