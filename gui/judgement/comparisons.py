"""Pairwise comparisons of factors, with their consistency as it stands."""

from collections.abc import Mapping
from functools import partial
from itertools import combinations
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from engine.judgement.ahp import Priorities, priorities
from engine.judgement.rules import SCALE
from engine.steps.overlay.wording import consistency_in_words, judgement_text
from engine.text import tr
from gui import theme
from gui.editors import MOST_ROWS
from gui.widgets import ComboBox, button, clear_layout, column, label, plain_tip, restyle, row, scrolling

GAP = 3


class Comparisons(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.judgements: dict[tuple[str, str], float] = {}
        self.boxes: dict[tuple[str, str], ComboBox] = {}
        self.found: Priorities | None = None
        self._titles: dict[str, str] = {}
        self.verdict, self.mend = label(), button(tr("Make that change"), self._mend)
        pairs = QWidget()
        self._pairs, self._list, self.shares = column(pairs, spacing=GAP), scrolling(pairs), label()
        layout = column(self, spacing=6)
        about = tr(
            "Which factor of each pair is more important? 3 times means moderately more, 5 strongly more "
            "and 9 extremely more."
        )
        # The verdict comes last, so that no box moves under the pointer as its length changes.
        for widget in (label(about, "muted"), self._list, self.shares, self.verdict, row(self.mend, None)):
            layout.addWidget(widget)

    def set_factors(self, titles: Mapping[str, str]) -> None:
        self._titles, self.boxes = dict(titles), {}
        clear_layout(self._pairs)
        for pair in combinations(titles, 2):
            times, box = self._times(*pair), ComboBox()
            first, second = (titles[name] for name in pair)
            choices = sorted({*SCALE, times}, reverse=True)
            box.set_choices({choice: judgement_text(first, second, choice) for choice in choices})
            box.setCurrentIndex(choices.index(times))
            box.setAccessibleName(tr("'{first}' against '{second}'", first=first, second=second))
            box.setToolTip(plain_tip(box.accessibleName()))
            box.currentIndexChanged.connect(partial(self._judged, pair))
            self.boxes[pair] = box
            self._pairs.addWidget(box)
            self._list.setFixedHeight(min(len(self.boxes), MOST_ROWS) * (box.sizeHint().height() + GAP))
        self._weigh()

    def rows(self) -> list[dict[str, Any]]:
        return [{"factor": a, "against": b, "times": self._times(a, b)} for a, b in self.boxes]

    def _times(self, first: str, second: str) -> float:
        if (second, first) in self.judgements:
            return 1 / self.judgements[second, first]
        return self.judgements.get((first, second), 1.0)

    def _judged(self, pair: tuple[str, str], *_: object) -> None:
        self.judgements.pop((pair[1], pair[0]), None)
        self.judgements[pair] = self.boxes[pair].currentData()
        self._weigh()
        self.changed.emit()

    def _weigh(self) -> None:
        names = list(self._titles)
        numbered = {(names.index(a), names.index(b)): self._times(a, b) for a, b in self.boxes}
        self.found = found = priorities(len(names), numbered) if names else None
        self.verdict.setText(consistency_in_words(found, list(self._titles.values())) if found else "")
        shares = [
            tr("{factor} {share:.0%}", factor=title, share=share)
            for title, share in zip(self._titles.values(), found.weights if found else (), strict=True)
        ]
        self.shares.setText(tr("The weights are: {shares}.", shares=shares))
        spoilt = self._spoilt()
        restyle(self.verdict, "role", "warning" if spoilt else "good")
        self.mend.setVisible(spoilt is not None)
        for box in self.boxes.values():
            for index in range(box.count()):
                marked = box is spoilt and index == box.currentIndex()
                box.setItemIcon(index, theme.icon("warning") if marked else QIcon())

    def _spoilt(self) -> ComboBox | None:
        names, spoiler = list(self._titles), self.found.spoiler if self.found else None
        return self.boxes[names[spoiler.first], names[spoiler.second]] if spoiler else None

    def _mend(self) -> None:
        if (box := self._spoilt()) is not None and self.found and self.found.spoiler:
            box.setCurrentIndex(box.findData(self.found.spoiler.better))
