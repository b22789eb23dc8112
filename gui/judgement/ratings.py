"""The ratings of one factor's classes, beside the landslides in each."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.errors import ScarplineError
from engine.judgement.classes import Classing, span_text
from engine.project import Item, Project
from engine.steps.classify.settings import ClassifySettings
from engine.steps.overlay.layers import class_ratings, require_rated
from engine.steps.overlay.settings import Rating
from engine.text import tr
from engine.text.typed import as_typed
from engine.training.edited import FACTOR_KINDS, edit_of, title_for
from engine.training.profile import FactorProfile
from engine.workflow.kinds import CATEGORY
from engine.workflow.kinds.terrain import EditedRecord
from gui.editors import TextEditor
from gui.judgement.profiles import FactorProfiles
from gui.judgement.rows import RowsTable, count_columns
from gui.threads import Latest
from gui.widgets import column, label, labelled, plain_tip

Ratings = dict[Any, Any]
"""As typed, by label; or by the value at which each class begins, rising from None. An empty rating is None."""


def rating_rows(project: Project, name: str, ratings: Ratings) -> list[dict[str, Any]]:
    """A class that the project lacks keeps its rating, for the next office."""
    item = _item(project, name, ratings)
    require_rated(name, [text for text, _, rating in _listed(item, ratings) if rating is None])
    key = "class_" if _is_by_class(ratings) else "from_"
    return [
        {"factor": name, key: at, "rating": rating} for at, rating in ratings.items() if rating is not None
    ]


def unrated(project: Project, name: str) -> Ratings:
    """For a factor that enters a scheme. A measure goes by its values, which need no edit in another project."""
    item, edit = project[name], edit_of(project, name)
    if CATEGORY.holds(item):
        return dict.fromkeys(_labels(edit or item)[:1])
    return dict.fromkeys((None, *edit.read(EditedRecord).limits)) if edit else {}


class RatingsEditor(QWidget):
    changed = Signal()

    def __init__(self, project: Project, profiles: FactorProfiles) -> None:
        super().__init__()
        self._project, self._profiles, self._task = project, profiles, Latest(self)
        self._name, self._ratings = "", Ratings()
        self._profile: FactorProfile | None = None
        self.fields: list[TextEditor] = []
        self._heading, self._note = label(role="heading"), label(role="warning")
        self.limits = TextEditor(declared := ClassifySettings.declared()["limits"])
        self.limits.setToolTip(plain_tip(declared.help))
        self._limits_row = labelled(declared.label, self.limits)
        self.table = RowsTable(tr("Ratings"), [(tr("Class"), 0), (tr("Rating"), 56), *count_columns()])
        about = label(
            tr(
                "A higher rating means that a landslide is more likely. Use one scale for all factors, such "
                "as 1 to 5."
            ),
            "muted",
        )
        layout = column(self, spacing=4)
        for widget in (self._heading, about, self._limits_row, self._note, self.table):
            layout.addWidget(widget)
        self.limits.textEdited.connect(self._cut)

    def edit(self, name: str, ratings: Ratings) -> None:
        """`ratings` is changed in place."""
        self._name, self._ratings, self._profile = name, ratings, None
        item, title = _item(self._project, name, ratings), title_for(self._project, name)
        unit = item.layers[0].style.unit if item else ""
        self._heading.setText(
            tr("Ratings of {factor} ({unit})", factor=title, unit=unit)
            if unit
            else tr("Ratings of {factor}", factor=title)
        )
        self._limits_row.setVisible(not _is_by_class(ratings))
        self.limits.set_value([] if _is_by_class(ratings) else list(ratings)[1:])
        self._say("")
        self._fill()
        self._task.cancel()
        if item and CATEGORY.holds(item) == _is_by_class(ratings):
            self._task.run(
                partial(self._profiles.read, item), self._profiled, lambda error: self._say(str(error))
            )

    def _say(self, text: str) -> None:
        self._note.setText(text)
        self._note.setVisible(bool(text))

    def _profiled(self, profile: FactorProfile) -> None:
        self._profile = profile
        if not self._ratings:
            self.limits.set_value(profile.usual_limits)
            self._cut()
        self._count()

    def _cut(self) -> None:
        try:
            limits = ClassifySettings.parse({"limits": self.limits.value()}).limits
        except ScarplineError as error:
            self._say(str(error))
            return
        self._say("")
        # Ratings stay in their rows, since a limit passes through other numbers while it is typed.
        before = [*self._ratings.values(), *[None] * (len(limits) + 1)]
        self._ratings.clear()
        self._ratings.update(zip((None, *limits), before, strict=False))
        self._fill()
        self.changed.emit()

    def _fill(self) -> None:
        listed = _listed(_item(self._project, self._name, self._ratings), self._ratings)
        self.table.set_names([text for text, _, _ in listed])
        self.fields = []
        for place, (_, key, rating) in enumerate(listed):
            self.fields.append(field := self.table.put_field(place, Rating.declared()["rating"], rating))
            field.changed.connect(partial(self._rated, key, field))
        self._count()

    def _rated(self, key: Any, field: TextEditor) -> None:
        self._ratings[key] = field.value() if field.text().strip() else None
        self.changed.emit()

    def _count(self) -> None:
        if (profile := self._profile) and self._ratings:
            classing = (
                Classing.of_codes(CATEGORY.read(profile.item).classes)
                if CATEGORY.holds(profile.item)
                else Classing.cut(list(self._ratings)[1:])
            )
            self.table.put_counts(profile.counts(classing))


def _is_by_class(ratings: Ratings) -> bool:
    return any(isinstance(key, str) for key in ratings)


def _item(project: Project, name: str, ratings: Ratings) -> Item | None:
    item = (edit_of(project, name) if _is_by_class(ratings) else None) or project.get(name)
    return item if item and item.kind in FACTOR_KINDS else None


def _labels(item: Item) -> tuple[str, ...]:
    return Classing.of_codes(CATEGORY.read(item).classes).keys


def _listed(item: Item | None, ratings: Ratings) -> list[tuple[str, Any, Any]]:
    """The text, key and rating of each row."""
    if not _is_by_class(ratings):
        ends = [*ratings, None][1:]
        return [
            (as_typed(span_text(low, high)), low, ratings[low])
            for low, high in zip(ratings, ends, strict=True)
        ]
    if item and CATEGORY.holds(item):
        found = class_ratings(item, ratings)
        return [(key, key, found[key]) for key in _labels(item)]
    return [(key, key, rating) for key, rating in ratings.items()]
