"""The form of the selected landslides."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from engine.editing import Editor
from engine.editing.merge_wording import signature
from engine.inventory.fields import CHOICE_LABELS, CHOICES, DATE, LABELS, NOTES, PHOTOS
from engine.text import tr, trn
from engine.workflow.kinds import INVENTORY
from gui.inventory.attribute_model import value_text
from gui.inventory.editing import MANY, Editing
from gui.inventory.photo_strip import PhotoStrip
from gui.panels import Panel
from gui.widgets import ComboBox, label
from gui.workspace import Workspace


class Notes(QPlainTextEdit):
    editingFinished = Signal()

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 8)

    def text(self) -> str:
        return self.toPlainText()

    def setText(self, text: str) -> None:
        self.setPlainText(text)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.editingFinished.emit()


class RecordPanel(Panel):
    """A value is saved when the focus leaves its field, to the landslides that it was typed for."""

    def __init__(self, ws: Workspace, editing: Editing) -> None:
        super().__init__(ws)
        self._editing = editing
        self._name: str | None = None
        self._ids: list[int] = []
        self._shown: dict[str, str] = {}
        self.heading, self.form = label(role="heading"), QWidget()
        self.last_edit = label(role="muted")
        self.fields: dict[str, QLineEdit | Notes] = {}
        self.photos = PhotoStrip(self._change_photos)
        layout = QFormLayout(self.form, verticalSpacing=5)
        layout.setContentsMargins(0, 0, 0, 0)
        for field, title in LABELS.items():
            widget = self.photos if field == PHOTOS else self._field(field)
            widget.setAccessibleName(str(title))
            layout.addRow(str(title), widget)
        for widget in (self.heading, self.problem, self.form, self.last_edit):
            self.body.addWidget(widget)
        ws.session.selection_changed.connect(self.refresh_if_shown)
        editing.opened.connect(self.refresh_if_shown)
        ws.closing.connect(self.leave)

    def refresh(self) -> None:
        selection = self.ws.session.selection
        item = self.ws.project.get(selection.item or "")
        editor = self._editing.ready(item.name) if item and INVENTORY.holds(item) else None
        name, ids = selection.item, self._editing.selected(selection.item) if editor else []
        moved_on = (name, ids) != (self._name, self._ids)
        if moved_on:
            self.leave()
            self._name, self._ids = name, ids
        self.form.setEnabled(bool(ids))
        self.heading.setText(
            _heading(editor, ids) if editor and ids else tr("Select a landslide to fill in its form")
        )
        for field, widget in self.fields.items():
            texts = _texts(editor, ids, field) if editor else set()
            text = next(iter(texts)) if len(texts) == 1 else ""
            text = _labels(field).get(text, text)
            example = tr("2008, 2008-05 or 2008-05-12") if field == DATE else ""
            widget.setPlaceholderText(tr("several values") if len(texts) > 1 else example)
            # What is being typed outlasts a change elsewhere in the project.
            if moved_on or widget.text() == self._shown[field]:
                if widget.text() != text:
                    widget.setText(text)
                self._shown[field] = widget.text()
        entry = editor.journal.latest.get(ids[0]) if editor and len(ids) == 1 else None
        self.last_edit.setText(tr("Last edit: {signature}", signature=signature(entry)) if entry else "")
        self.last_edit.setVisible(entry is not None)
        self.photos.setEnabled(len(ids) == 1)
        self.photos.show_photos(editor.photos(ids[0]) if editor and len(ids) == 1 else [])

    def leave(self) -> None:
        for field in self.fields:
            self._save(field)

    def _field(self, field: str) -> QWidget:
        widget: QWidget
        if field in CHOICES:
            widget = box = ComboBox()
            box.setEditable(True)
            box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            box.addItems(["", *_labels(field).values()])
            box.activated.connect(lambda: self._save(field))
            line = box.lineEdit()
            assert line
            self.fields[field] = line
        else:
            widget = self.fields[field] = Notes() if field == NOTES else QLineEdit()
        self._shown[field] = ""
        self.fields[field].editingFinished.connect(partial(self._save, field))
        return widget

    def _save(self, field: str) -> None:
        text, name, ids = self.fields[field].text(), self._name, self._ids
        if text == self._shown[field] or not name or not self.ws.project.get(name):
            return
        self._shown[field] = text
        text = next((value for value, shown in _labels(field).items() if shown == text), text)
        self._editing.change(
            name,
            self.problem,
            lambda editor: editor.typed([i for i in ids if i in editor.features], field, text),
            slow=len(ids) > MANY,
        )

    def _change_photos(self, **changes: list) -> None:
        if self._name:
            id_ = self._ids[0]
            self._editing.change(self._name, self.problem, lambda editor: editor.with_photos(id_, **changes))


def _labels(field: str) -> dict[str, str]:
    return {value: str(CHOICE_LABELS[value]) for value in CHOICES.get(field, ())}


def _texts(editor: Editor, ids: list[int], field: str) -> set[str]:
    field = editor.field_named(field)
    values = {editor.features[id_].values.get(field) for id_ in (ids if field in editor.fields else ids[:1])}
    return {value_text(value, editor.fields.get(field, "TEXT")) for value in list(values)[:2]}


def _heading(editor: Editor, ids: list[int]) -> str:
    if len(ids) > 1:
        return trn(
            "{count:,} landslide: your changes apply to it",
            "{count:,} landslides: your changes apply to all",
            len(ids),
        )
    area = editor.features[ids[0]].shape.area
    if area:
        return tr("Landslide {id} ({area:,.0f} m²)", id=ids[0], area=area)
    return tr("Landslide {id} (a point)", id=ids[0])
