"""The factor editor: label, merge and recolour classes, or cut a measure, with the landslides in view."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from engine.errors import ScarplineError
from engine.steps.classify.classes import EditedClasses
from engine.steps.classify.content import profile_caption, profile_plot
from engine.steps.classify.settings import ClassEdit, ClassifySettings
from engine.steps.classify.wording import cost_of_cutting
from engine.text import tr
from engine.training.edited import edit_of, originals, title_of
from engine.training.profile import FactorProfile
from engine.workflow.kinds import CATEGORY
from gui import dialogs
from gui.editors import TextEditor
from gui.judgement.profiles import FactorProfiles, terrain_button
from gui.judgement.rows import RowsTable, count_columns
from gui.panels import Panel
from gui.results import PlotView
from gui.threads import Latest
from gui.widgets import ComboBox, button, column, label, labelled, plain_tip, row, swatch
from gui.workspace import Workspace

PIXELS_AN_INCH = 92


class ClassesPanel(Panel):
    def __init__(self, ws: Workspace, profiles: FactorProfiles) -> None:
        super().__init__(ws, about=tr("See where the landslides lie, and set your own classes."))
        self._profiles, self._task = profiles, Latest(self)
        self._shown: object = None
        self.profile: FactorProfile | None = None
        self.edited: EditedClasses | None = None
        self._colours: dict[int, str] = {}
        self.labels: list[TextEditor] = []
        self.factor, self.limits = ComboBox(), TextEditor(ClassifySettings.declared()["limits"])
        self.limits.setToolTip(plain_tip(ClassifySettings.declared()["limits"].help))
        self._factor_row = labelled(tr("Factor"), self.factor)
        self._limits_row = labelled(tr("Class limits"), self.limits)
        self.table = RowsTable(tr("Classes"), [(tr("Class"), 0), (tr("Label"), 0), *count_columns()])
        self.merge = button(tr("Merge"), self._merge)
        self.colour = button(tr("Colour…"), self._colour)
        self.apply = button(tr("Apply"), self._apply)
        self.restore = button(tr("Restore"), self._restore)
        self.merge.setToolTip(plain_tip(tr("Select two or more classes, with Ctrl or Shift, to merge them.")))
        self.restore.setToolTip(plain_tip(tr("Remove the edit, and go back to the original.")))
        self.caption, self.state, self.plot = label(role="muted"), label(role="muted"), PlotView()
        self.cost = label(role="warning")
        self._editor = QWidget()
        layout = column(self._editor, spacing=6)
        buttons = row(self.merge, self.colour, None, self.restore, self.apply)
        for widget in (self._limits_row, self.table, self.cost, buttons, self.state, self.problem, self.plot):
            layout.addWidget(widget)
        for widget in (terrain_button(ws), self._factor_row, self._editor, self.caption):
            self.body.addWidget(widget)
        self.factor.currentIndexChanged.connect(self._chosen)
        self.limits.textEdited.connect(self._cut)
        self.table.itemSelectionChanged.connect(self._enable)

    def choose(self, name: str) -> None:
        self.refresh()
        self.factor.setCurrentIndex(self.factor.findData(name))

    def refresh(self) -> None:
        project = self.ws.project
        self.factor.set_choices(
            {
                item.name: tr("{factor} (edited)", factor=title_of(item))
                if edit_of(project, item.name)
                else title_of(item)
                for item in originals(project)
            },
            "slope",
        )
        item = project.get(self.factor.currentData() or "")
        self._factor_row.setVisible(item is not None)
        edit = edit_of(project, item.name) if item else None
        wanted = item and (self._profiles.identity(item), edit and edit.identity)
        if item and wanted == self._shown:
            return
        self._shown, self.profile = wanted, None
        self._editor.hide()
        self.caption.setText(tr("Counting…") if item else tr("The project has no factors yet."))
        if item:
            self._task.run(
                partial(self._profiles.read, item), self._load, lambda error: self.caption.setText(str(error))
            )

    def settings(self) -> ClassifySettings:
        assert self.profile and self.edited
        rows = [
            {"class_": name, "label": field.value(), "colour": self._colours.get(place)}
            for place, (name, field) in enumerate(zip(self.edited.names, self.labels, strict=True))
            if field.value() or place in self._colours
        ]
        return ClassifySettings.parse(
            {"factor": self.profile.item.name, "limits": self.limits.value(), "classes": rows}
        )

    def _chosen(self) -> None:
        self.refresh()
        if name := self.factor.currentData():
            self.ws.canvas.layers.present((edit_of(self.ws.project, name) or self.ws.project[name]).name)

    def _stored(self) -> ClassifySettings | None:
        edit = edit_of(self.ws.project, self.profile.item.name) if self.profile else None
        return ClassifySettings.parse(edit.recipe.settings) if edit and edit.recipe else None

    def _load(self, profile: FactorProfile) -> None:
        self.profile, is_measure = profile, not CATEGORY.holds(profile.item)
        stored = self._stored() or ClassifySettings()
        self.limits.set_value((stored.limits or profile.usual_limits) if is_measure else ())
        self._limits_row.setVisible(is_measure)
        self.cost.setText(cost_of_cutting(profile.item) or "")
        self.cost.setVisible(bool(self.cost.text()))
        self._editor.show()
        self.edited = None
        self._cut()
        assert self.edited
        # The original may have been imported anew, with other classes.
        for entry in stored.classes:
            if (place := self.edited.places.get(entry.class_)) is not None:
                with QSignalBlocker(self.labels[place]):
                    self.labels[place].set_value(entry.label)
                self._colours |= {place: entry.colour} if entry.colour else {}
        self._preview()

    def _cut(self) -> None:
        """A class whose limits stay keeps its label and its colour."""
        assert self.profile
        try:
            plain = EditedClasses.of(
                self.profile.item, ClassifySettings.parse({"limits": self.limits.value()})
            )
        except ScarplineError as error:
            self.problem.show_error(error)
            self.apply.setEnabled(False)
            return
        before = {key: place for place, key in enumerate(self.edited.classing.keys)} if self.edited else {}
        kept = {new: before[key] for new, key in enumerate(plain.classing.keys) if key in before}
        texts = {new: self.labels[old].text() for new, old in kept.items()}
        self._colours = {new: self._colours[old] for new, old in kept.items() if old in self._colours}
        self.edited = plain
        self.table.set_names(plain.classing.keys)
        setting = ClassEdit.declared()["label"]
        self.labels = [self.table.put_field(n, setting, texts.get(n)) for n in range(len(plain.names))]
        for field in self.labels:
            field.changed.connect(self._preview)
        self._preview()

    def _preview(self) -> None:
        if not self.profile:
            return
        try:
            settings = self.settings()
            self.edited = edited = EditedClasses.of(self.profile.item, settings)
        except ScarplineError as error:
            self.problem.show_error(error)
            return
        self.problem.clear()
        for place, colour in enumerate(edited.colours):
            if cell := self.table.item(place, 0):
                cell.setIcon(swatch(colour))
        self.table.put_counts(self.profile.counts(edited.classing))
        self.caption.setText(profile_caption(self.profile, edited))
        plot = profile_plot(self.profile, edited)
        self.plot.setFixedHeight(round(plot.size[1] * PIXELS_AN_INCH))
        self.plot.set_plot(plot)
        stored = self._stored()
        self.apply.setEnabled(settings != stored and bool(settings.limits or settings.classes))
        self.restore.setEnabled(stored is not None)
        self.state.setText(
            tr("Models use these classes. The original is kept.")
            if settings == stored
            else tr("Classes with the same label are merged. Models use these classes once you apply them.")
        )
        self._enable()

    def _selected(self) -> list[int]:
        return sorted(index.row() for index in self.table.selectionModel().selectedRows())

    def _enable(self) -> None:
        self.merge.setEnabled(len(self._selected()) > 1)
        self.colour.setEnabled(bool(self._selected()))

    def _merge(self) -> None:
        assert self.edited
        labels = self.edited.labels
        merged = " + ".join(dict.fromkeys(labels[place] for place in self._selected()))
        for place in self._group():
            self.labels[place].set_value(merged)

    def _colour(self) -> None:
        assert self.edited
        if colour := dialogs.choose_colour(self, self.edited.colours[self._selected()[0]]):
            self._colours |= dict.fromkeys(self._group(), colour)
            self._preview()

    def _group(self) -> list[int]:
        """The selected classes, and those that are merged with them."""
        labels = self.edited.labels if self.edited else ()
        selected = {labels[place] for place in self._selected()}
        return [place for place, own in enumerate(labels) if own in selected]

    def _apply(self) -> None:
        self.run_and_show(tr("Classes of a factor"), "classify", self.settings().model_dump(mode="json"))

    def _restore(self) -> None:
        if edit := edit_of(self.ws.project, self.factor.currentData()):
            self.ws.commands.remove(edit.name)
