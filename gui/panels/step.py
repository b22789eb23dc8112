"""Any step as a panel: its settings, a button, and the state of its result."""

from collections.abc import Callable, Collection
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout

from engine.errors import ScarplineError
from engine.project import Item
from engine.text import Words, listed, msg, tr
from engine.workflow.registry import get_step
from engine.workflow.renaming import settings_following
from engine.workflow.runner import DEFAULT_SEED, run_step
from engine.workflow.settings import Settings, setting
from gui import widgets
from gui.editors import ChoiceEditor
from gui.forms import SettingsForm
from gui.jobs import Job
from gui.panels.base import Panel, latest_result
from gui.workspace import Workspace

RUN = msg("Run")


class _RunOptions(Settings):
    name: str | None = setting(
        None,
        msg("Name of result"),
        msg("If you give a new name, the earlier result is kept too."),
        expert=True,
    )
    seed: int = setting(
        DEFAULT_SEED, msg("Seed"), msg("The same seed gives the same result."), low=0, expert=True
    )


class StepPanel(Panel):
    finished = Signal(object)
    """The list of the items made."""
    partial = Signal(object)

    def __init__(
        self,
        ws: Workspace,
        step: str,
        title: Words | None = None,
        about: Words | None = None,
        button: Words = RUN,
        only: Collection[str] | None = None,
        hidden: Collection[str] = (),
        on_next: bool = True,
    ) -> None:
        self.step = get_step(step)
        super().__init__(
            ws,
            self.step.title if title is None else title,
            self.step.about if about is None else about,
        )
        self.job: Job | None = None
        self._on_next = on_next
        self.form = SettingsForm(self.step.settings, ws.project, only, hidden)
        for option in _RunOptions.declared().values():
            self.form.add(option)
        self.form.editor("seed").set_value(DEFAULT_SEED)
        self.form.answered.connect(self.run)
        self.extra = QVBoxLayout()
        self.button = widgets.button(button, self.run, "run")
        self.state = widgets.label(role="muted")
        self.body.addWidget(self.form)
        self.body.addLayout(self.extra)
        self.body.addWidget(widgets.row(self.button, self.state))
        self._loaded_from: str | None = None
        self._loaded = self.form.values()
        self.form.changed.connect(self._show_state)
        ws.session.renamed.connect(self.follow_rename)

    def values(self) -> dict[str, Any]:
        """The step's settings."""
        return {
            key: value for key, value in self.form.values().items() if key not in _RunOptions.model_fields
        }

    def applies(self) -> bool:
        """Whether Next should run the step."""
        return self._on_next

    def result(self) -> Item | None:
        return latest_result(self.ws.project, self.step.name)

    def refresh(self) -> None:
        self.form.refresh()
        self._load_settings()

    def follow_rename(self, old: str, new: str) -> None:
        """The form has followed already, apart from the result's own name."""
        self._loaded = settings_following(self.form.declared, self._loaded, {old: new})
        if self._loaded["name"] == old:
            self._loaded["name"] = new
        if self.form.editor("name").value() == old:
            self.form.editor("name").set_value(new)

    def _load_settings(self) -> None:
        result = self.result()
        if result and result.recipe and result.id != self._loaded_from:
            # What the user is typing outlasts a result that arrives meanwhile.
            untouched, self._loaded_from = self.form.values() == self._loaded, result.id
            if untouched:
                recipe = result.recipe
                automatic = {
                    key: None
                    for key, link in recipe.inputs.items()
                    if link.need.name is None and link.need.count != "every" and key in self.form.declared
                    if self.form.declared[key].kinds and self.form.declared[key].optional
                }
                self.form.set_values(recipe.settings | automatic | {"name": recipe.name, "seed": recipe.seed})
                self._loaded = self.form.values()
        self._show_state()

    def run(self, then: Callable[[], None] | None = None) -> None:
        if self.job:
            if then:
                self.job.ended.connect(lambda: then() if self.is_current() else None)
            return
        self.problem.clear()
        self.form.clear_error()
        entered, project, step = self.form.values(), self.ws.project, self.step
        try:
            values = self.values()
            step.settings.parse(values)
            options = _RunOptions.parse({key: entered[key] for key in _RunOptions.model_fields})
        except ScarplineError as error:
            self.show_error(error)
            return

        def done(items: list[Item]) -> None:
            if self.form.values() == entered:
                self._loaded, self._loaded_from = entered, None
                self._load_settings()
            self.ws.session.show(self.to_show(items).name)
            self.finished.emit(items)
            if then:
                then()

        self.job = self.ws.jobs.start(
            step.title,
            lambda progress: run_step(
                project, step.name, values, name=options.name, seed=options.seed, progress=progress
            ),
            done,
            self.show_error,
            self.partial.emit,
        )
        self.job.ended.connect(self._ended)
        self._show_state()

    def to_show(self, items: list[Item]) -> Item:
        return items[0]

    def advance(self, proceed: Callable[[], None]) -> None:
        self._load_settings()  # Next may be pressed while another tab hides this one.
        if self.applies() and (self.job or not self.is_current()):
            self.run(proceed)
        else:
            proceed()

    def is_current(self) -> bool:
        """Whether the result follows from the form as it stands, and from the items that it would take now."""
        result, project = self.result(), self.ws.project
        if not result or not result.recipe or result.name in self.ws.session.stale:
            return False
        if self.form.values() != self._loaded:
            return False
        if result.recipe.step != self.step.name:  # A subclass's `result` may be another step's.
            return True
        try:
            settings = self.step.settings.parse(self.values())
            needs = self.step.inputs(project, settings)
        except ScarplineError:
            return False
        given = settings.model_dump(mode="json", include=set(self.values()))
        given = {key: value for key, value in given.items() if value is not None}
        others = [item for item in project.items if item.name != result.name]
        return all(result.recipe.settings.get(key) == value for key, value in given.items()) and all(
            key in result.recipe.inputs
            and {item.name for item in need.find(others)} == set(result.recipe.inputs[key].found)
            for key, need in needs.items()
        )

    def show_error(self, error: ScarplineError) -> None:
        if not self.isVisible():
            self.ws.jobs.failed.emit(error)
        if not self.form.show_error(error):
            self.problem.show_error(error)

    def _ended(self) -> None:
        self.job = None
        self._show_state()

    def _name_automatic_items(self) -> None:
        project = self.ws.project
        for key, declared in self.form.declared.items():
            editor = self.form.editor(key)
            if isinstance(editor, ChoiceEditor) and declared.kinds and declared.optional:
                try:
                    needs = self.step.inputs(project, self.step.settings.parse(self.values() | {key: None}))
                except ScarplineError:
                    needs = {}
                found = needs[key].find(project.items) if key in needs else []
                editor.name_automatic(listed([item.name for item in found]))

    def _show_state(self) -> None:
        self._name_automatic_items()
        result = self.result()
        if self.job:
            text, role = tr("Running…"), "muted"
        elif not result:
            text, role = "", "muted"
        elif reason := self.ws.session.stale.get(result.name):
            text, role = tr("Out of date. {reason}", reason=reason), "warning"
        elif self.is_current():
            text, role = tr("Up to date"), "good"
        else:
            text, role = tr("Not run with these settings"), "muted"
        self.button.setEnabled(self.job is None)
        self.state.setText(text)
        widgets.restyle(self.state, "role", role)
