"""The weighted overlay: a scheme to fill in, load or save, and its map."""

from typing import Any

from engine.errors import ScarplineError
from engine.exports.delivery import delivering
from engine.progress import Progress
from engine.steps.overlay.scheme import check_scheme
from engine.steps.overlay.scheme_file import SCHEME_FILE
from engine.steps.overlay.settings import OverlaySettings
from engine.text import tr
from engine.training.edited import FACTOR_KINDS
from engine.workflow.renaming import settings_following
from gui import dialogs
from gui.judgement.profiles import FactorProfiles, terrain_button
from gui.judgement.scheme import SchemeEditor
from gui.panels import StepPanel
from gui.widgets import button, row
from gui.workspace import Workspace

SCHEMES = dialogs.file_filter(SCHEME_FILE.title, (SCHEME_FILE.suffix,))


class OverlayPanel(StepPanel):
    def __init__(self, ws: Workspace, profiles: FactorProfiles) -> None:
        tables = "ratings", "weights", "comparisons"
        super().__init__(ws, "overlay", title="", button=tr("Make the map"), hidden=tables)
        self.scheme = SchemeEditor(ws.project, profiles)
        self._basis: list[str] | None = None
        files = row(
            button(tr("Load a scheme…"), self._load, "open"), button(tr("Save…"), self._save, "export"), None
        )
        for place, widget in enumerate((files, terrain_button(ws), self.scheme)):
            self.body.insertWidget(place, widget)
        if (result := self.result()) and result.recipe:
            self.scheme.set_scheme(OverlaySettings.lenient(result.recipe.settings))
        self.scheme.changed.connect(self._scheme_changed)

    def values(self) -> dict[str, Any]:
        return super().values() | self.scheme.values()

    def refresh(self) -> None:
        items = self.ws.project.of_kind(*FACTOR_KINDS, "inventory", "parts", "area")
        if (basis := sorted(item.identity for item in items)) != self._basis:
            self._basis = basis
            self.scheme.refresh()
        super().refresh()

    def follow_rename(self, old: str, new: str) -> None:
        before = self.scheme.values()
        if (after := settings_following(OverlaySettings.declared(), before, {old: new})) != before:
            self.scheme.set_scheme(OverlaySettings.lenient(after))
        self._basis = None
        super().follow_rename(old, new)

    def _scheme_changed(self) -> None:
        self.problem.clear()
        self.form.clear_error()
        self.form.changed.emit()

    def _load(self) -> None:
        for path in dialogs.choose_files(self, tr("Load a scheme"), SCHEMES)[:1]:
            try:
                scheme = OverlaySettings.parse(SCHEME_FILE.read(path))
            except ScarplineError as error:
                self.problem.show_error(error)
                return
            self.form.set_values(scheme.model_dump())
            self.scheme.set_scheme(scheme)

    def _save(self) -> None:
        try:
            scheme = OverlaySettings.parse(self.values())
            check_scheme(scheme)
        except ScarplineError as error:
            self.show_error(error)
            return
        chosen = dialogs.choose_save_file(self, tr("Save the scheme"), f"scheme{SCHEME_FILE.suffix}", SCHEMES)
        if not chosen:
            return
        is_whole_name = chosen.suffix.lower() == SCHEME_FILE.suffix
        target = chosen if is_whole_name else chosen.with_name(chosen.name + SCHEME_FILE.suffix)

        def write(progress: Progress) -> None:
            # The dialog asked only about the name as it was typed.
            with delivering(target, overwrite=is_whole_name, is_folder=False, progress=progress) as delivery:
                (delivery.folder / target.name).write_text(SCHEME_FILE.text(scheme), "utf-8")

        self.ws.jobs.start(
            tr("Save the scheme"),
            write,
            lambda _: self.ws.session.say(tr("Wrote {path}.", path=target)),
            self.problem.show_error,
        )
