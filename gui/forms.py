"""A form from a declaration of settings. It shows only the fields that apply, given the others."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from engine.errors import ScarplineError
from engine.project import Need, Project
from engine.text import Words, tr
from engine.workflow.settings import Setting, Settings
from gui import dialogs
from gui.editors import ChoiceEditor, ListEditor, TextEditor, TickEditor
from gui.problems import ProblemBox
from gui.table_editor import TableEditor
from gui.threads import Latest
from gui.widgets import Expander, column, icon_button, label, labelled, plain_tip, row

Editor = TextEditor | TickEditor | ChoiceEditor | ListEditor | TableEditor


class SettingsForm(QWidget):
    changed = Signal()
    answered = Signal()
    """One of a problem's choices was taken, or Enter was pressed in a field."""

    def __init__(
        self,
        settings: type[Settings],
        project: Project | None = None,
        only: Collection[str] | None = None,
        hidden: Collection[str] = (),
        *,
        fold_title: Words | None = None,
        folded: Collection[str] = (),
    ) -> None:
        """`folded` names settings to fold away besides the expert ones."""
        super().__init__()
        self._settings, self._project, self._folded = settings, project, set(folded)
        self._irrelevant: set[str] = set()
        self.declared: dict[str, Setting] = {}
        self._editors: dict[str, Editor] = {}
        self._rows: dict[str, QWidget] = {}
        self._problem: ProblemBox | None = None
        self._fields = Latest(self)
        self._layout = column(self, spacing=6)
        self.fold = Expander(str(fold_title or tr("Expert settings")))
        self.fold.hide()
        self._layout.addWidget(self.fold)
        for name, setting in settings.declared().items():
            if name not in hidden and (only is None or name in only):
                self.add(setting)
        self.refresh()
        self.reset()

    def add(self, setting: Setting, editor: Editor | None = None) -> None:
        editor = _editor_for(setting) if editor is None else editor
        editor.setAccessibleName(str(setting.label))
        editor.setAccessibleDescription(str(setting.help))
        editor.changed.connect(partial(self._edited, setting.name))
        if isinstance(editor, TextEditor):
            editor.returnPressed.connect(self.answered)
        holder = QWidget()
        holder.setToolTip(plain_tip(setting.help))
        column(holder, spacing=4).addWidget(self._labelled(setting, editor))
        self.declared[setting.name], self._editors[setting.name] = setting, editor
        self._rows[setting.name] = holder
        if setting.expert or setting.name in self._folded:
            self.fold.body.addWidget(holder)
            self.fold.show()
        else:
            self._layout.insertWidget(self._layout.count() - 1, holder)

    def add_browse_button(self, name: str) -> None:
        """For a setting that names a file."""
        editor, title = self._editors[name], self.declared[name].label

        def browse() -> None:
            for path in dialogs.choose_files(self, str(title))[:1]:
                editor.set_value(str(path))

        if (line := editor.parentWidget()) and (layout := line.layout()):
            layout.addWidget(icon_button("open", tr("Choose a file"), browse))

    def editor(self, name: str) -> Editor:
        return self._editors[name]

    def set_irrelevant(self, names: Collection[str]) -> None:
        """Hide fields for a reason that lies in the project. One that lies in the settings belongs in `applies`."""
        self._irrelevant = set(names)
        self._show_what_applies()

    def values(self) -> dict[str, Any]:
        return {name: editor.value() for name, editor in self._editors.items()}

    def set_values(self, values: Mapping[str, Any]) -> None:
        """Names that the form does not show are passed over."""
        self._offer_items()
        for name, editor in self._editors.items():
            if name in values:
                editor.set_value(values[name])
        self._show_what_applies()

    def follow_rename(self, old: str, new: str) -> None:
        from engine.workflow.renaming import settings_following  # not needed for the start page

        with QSignalBlocker(self):
            before = self.values()
            after = settings_following(self.declared, before, {old: new})
            self.set_values({name: value for name, value in after.items() if value != before[name]})

    def reset(self) -> None:
        self.set_values({name: setting.default for name, setting in self.declared.items()})
        self.clear_error()

    def refresh(self) -> None:
        """Offer the project's items, and their fields, as they are now."""
        self._offer_items()
        self._offer_fields()

    def show_error(self, error: ScarplineError) -> bool:
        """Show a problem under the field that causes it; False if the form has no such field."""
        self.clear_error()
        if error.field not in self._rows:
            return False
        name, holder = error.field, self._rows[error.field]
        self._problem = ProblemBox(offers_choices=True)
        self._problem.chosen.connect(partial(self._answer, name))
        if layout := holder.layout():
            layout.addWidget(self._problem)
        if self.fold.isAncestorOf(holder):
            self.fold.set_open(True)
        # Only once the fold is open, or the row keeps its old height and squashes the box.
        self._problem.show_error(error)
        self._show_what_applies()
        self._editors[name].setFocus()
        return True

    @property
    def error(self) -> ScarplineError | None:
        return self._problem.error if self._problem else None

    def clear_error(self) -> None:
        if self._problem:
            self._problem.clear()
            self._problem.deleteLater()
            self._problem = None
            self._show_what_applies()

    def showEvent(self, event: object) -> None:
        self.refresh()

    def _labelled(self, setting: Setting, editor: Editor) -> QWidget:
        if isinstance(editor, TickEditor):
            caption = label(setting.label)
            caption.mousePressEvent = lambda _: editor.click()  # type: ignore[method-assign]
            editor.setFixedWidth(17)
            return row(editor, caption)
        if isinstance(editor, ListEditor | TableEditor):
            caption = label(setting.label)
            if isinstance(editor, ListEditor) and not (setting.default or editor.shows_unset):
                caption.setText(
                    tr("{label} (none selected: {unset})", label=setting.label, unset=setting.unset)
                )
            both = QWidget()
            layout = column(both, spacing=4)
            layout.addWidget(caption)
            layout.addWidget(editor)
            return both
        unit = [label(setting.unit, "muted", wrap=False)] if setting.unit else []
        return labelled(setting.label, editor, *unit)

    def _answer(self, name: str, choice: str) -> None:
        self._editors[name].set_value(choice)
        self.clear_error()
        self.answered.emit()

    def _edited(self, name: str) -> None:
        if any(setting.field_of == name for setting in self.declared.values()):
            self._offer_fields()
        self._show_what_applies()
        self.changed.emit()

    def _show_what_applies(self) -> None:
        declared = self._settings.declared()
        hidden = set(self._irrelevant)
        if any(setting.applies for setting in declared.values()):
            hidden |= declared.keys() - self._settings.lenient(self.values()).applied().keys()
        for name, holder in self._rows.items():
            # A field with a problem must be seen to be mended.
            holder.setVisible(name not in hidden or (self.error is not None and self.error.field == name))

    def _offer_items(self) -> None:
        for name, setting in self.declared.items():
            editor = self._editors[name]
            if setting.kinds and self._project and isinstance(editor, ChoiceEditor | ListEditor):
                editor.offer([item.name for item in self._project.of_kind(*setting.kinds)])

    def _offer_fields(self) -> None:
        if not (project := self._project):
            return
        files = {}
        for name, setting in self.declared.items():
            if setting.field_of:
                source = self.declared.get(setting.field_of)
                chosen: Any = self._editors[source.name].value() if source else None
                need = Need(kinds=source.kinds if source else ("inventory",), name=chosen)
                if found := need.find(project.items):
                    files[name] = found[0]
        if files:
            self._fields.run(
                lambda _: {name: _field_names(project.path(item)) for name, item in files.items()},
                self._fields_read,
                self.show_error,
            )

    def _fields_read(self, fields: dict[str, list[str]]) -> None:
        for name, names in fields.items():
            if isinstance(editor := self._editors[name], ChoiceEditor | ListEditor):
                editor.offer(names)


def _editor_for(setting: Setting) -> Editor:
    if setting.columns:
        return TableEditor(setting)
    if setting.choices or setting.kinds or setting.field_of:
        return ListEditor(setting) if setting.many else ChoiceEditor(setting)
    if setting.value_type is bool:
        return ChoiceEditor(setting) if setting.optional else TickEditor()
    return TextEditor(setting)


def _field_names(path: Path) -> list[str]:
    from engine.io.vector import field_names  # the form for a new project shows before geopandas loads

    return field_names(path)
