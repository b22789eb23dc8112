"""A scheme's factors, their ratings and their weights, as they are being typed."""

import math
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from engine.judgement.rules import MOST_COMPARED
from engine.project import Project
from engine.steps.overlay.scheme import require_comparable
from engine.steps.overlay.settings import OverlaySettings, Weight
from engine.terrain.catalogue import FACTORS
from engine.text import number, tr
from engine.training.edited import originals, title_for, title_of
from gui.editors import TextEditor
from gui.judgement.comparisons import Comparisons
from gui.judgement.profiles import FactorProfiles
from gui.judgement.ratings import Ratings, RatingsEditor, rating_rows, unrated
from gui.judgement.rows import RowsTable
from gui.widgets import ComboBox, column, icon_button, labelled, row


class SchemeEditor(QWidget):
    changed = Signal()

    def __init__(self, project: Project, profiles: FactorProfiles) -> None:
        super().__init__()
        self._project = project
        self._ratings: dict[str, Ratings] = {}
        self._weights: dict[str, Any] = {}
        self.weights: list[TextEditor] = []
        self.adding, self.way = ComboBox(), ComboBox()
        self.adding.setAccessibleName(tr("Add a factor"))
        self.way.set_choices({"typed": tr("Typed"), "pairs": tr("From pairs (AHP)")})
        self.remove = icon_button("remove", tr("Remove the selected factor"), self._remove)
        self.table = RowsTable(tr("Factors"), [(tr("Factor"), 0), (tr("Weight"), 56), (tr("Share"), 56)])
        self.table.setSelectionMode(RowsTable.SelectionMode.SingleSelection)
        self.ratings, self.comparisons = RatingsEditor(project, profiles), Comparisons()
        self._way_row = labelled(tr("Weights"), self.way)
        layout = column(self, spacing=6)
        for widget in (
            row(self.adding, self.remove),
            self.table,
            self.ratings,
            self._way_row,
            self.comparisons,
        ):
            layout.addWidget(widget)
        self.adding.activated.connect(self._add)
        self.way.currentIndexChanged.connect(lambda: self.refresh())
        self.table.currentCellChanged.connect(self._show_ratings)
        self.ratings.changed.connect(self.changed)
        self.comparisons.changed.connect(self._show_shares)
        self.refresh()

    @property
    def by_pairs(self) -> bool:
        return self.way.currentData() == "pairs" and len(self._ratings) > 1

    def values(self) -> dict[str, Any]:
        """Refuses a class without a rating."""
        if self.by_pairs:
            require_comparable(len(self._ratings))
        typed = [{"factor": name, "weight": self._weights.get(name, 1.0)} for name in self._ratings]
        return {
            "ratings": [
                row for name, own in self._ratings.items() for row in rating_rows(self._project, name, own)
            ],
            "weights": [] if self.by_pairs else [row for row in typed if row["weight"] is not None],
            "comparisons": self.comparisons.rows() if self.by_pairs else [],
        }

    def set_scheme(self, scheme: OverlaySettings) -> None:
        self._ratings = {}
        for name in scheme.factors:
            rows = sorted(scheme.ratings_of(name), key=lambda row: (row.from_ is not None, row.from_ or 0))
            self._ratings[name] = {
                row.from_ if row.class_ is None else row.class_: row.rating for row in rows
            }
        self._weights = {row.factor: row.weight for row in scheme.weights}
        self.comparisons.judgements = {(row.factor, row.against): row.times for row in scheme.comparisons}
        with QSignalBlocker(self.way):
            self.way.setCurrentIndex(self.way.findData("pairs" if scheme.comparisons else "typed"))
        self.refresh()

    def refresh(self, current: int | None = None) -> None:
        """Follow the project's factors as they are now."""
        project, names = self._project, list(self._ratings)
        others = {item.name: title_of(item) for item in originals(project) if item.name not in names}
        self.adding.set_choices({None: tr("Add a factor…"), **others})
        titles = {name: title_for(project, name) for name in names}
        current = min(max(self.table.currentRow(), 0) if current is None else current, len(names) - 1)
        with QSignalBlocker(self.table):
            self.table.set_names(
                [
                    title if project.get(name) or name in FACTORS else tr("{factor} (missing)", factor=title)
                    for name, title in titles.items()
                ]
            )
            self.table.setCurrentCell(current, 0)
        declared = Weight.declared()["weight"]
        self.weights = [
            self.table.put_field(n, declared, self._weights.get(name, 1.0)) for n, name in enumerate(names)
        ]
        for name, field in zip(names, self.weights, strict=True):
            field.changed.connect(partial(self._weighed, name, field))
        self.table.setColumnHidden(1, self.by_pairs)
        self.comparisons.set_factors(titles if self.by_pairs and len(names) <= MOST_COMPARED else {})
        self.comparisons.setVisible(bool(self.comparisons.boxes))
        self._way_row.setVisible(len(names) > 1)
        for widget in (self.table, self.ratings, self.remove):
            widget.setVisible(bool(names))
        self._show_ratings()
        self._show_shares()

    def _add(self) -> None:
        if name := self.adding.currentData():
            self._ratings[name] = unrated(self._project, name)
            self.refresh(len(self._ratings) - 1)

    def _remove(self) -> None:
        del self._ratings[list(self._ratings)[self.table.currentRow()]]
        self.refresh()

    def _weighed(self, name: str, field: TextEditor) -> None:
        self._weights[name] = field.value() if field.text().strip() else None
        self._show_shares()

    def _show_ratings(self) -> None:
        if self.table.currentRow() >= 0:
            self.ratings.edit(*list(self._ratings.items())[self.table.currentRow()])

    def _show_shares(self) -> None:
        shares = [""] * len(self._ratings)
        found, typed = self.comparisons.found, [self._weights.get(name, 1.0) for name in self._ratings]
        weights = (found.weights if found else ()) if self.by_pairs else typed
        if weights and all(isinstance(weight, float) and 0 <= weight < math.inf for weight in weights):
            shares = [number(weight / (sum(weights) or 1), ".1%") for weight in weights]
        for place, share in enumerate(shares):
            self.table.put(place, 2, share)
        self.changed.emit()
