"""The page that makes a project from a DEM."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from engine.errors import InputError, ProjectError, ScarplineError
from engine.imports.options import DemOptions
from engine.io.printable import file_stem
from engine.progress import Progress
from engine.project import Project
from engine.text import listed, msg, tr
from gui import dialogs
from gui.forms import SettingsForm
from gui.jobs import Job, Jobs
from gui.problems import ProblemBox
from gui.shell.folders import projects_folder, unused_folder
from gui.shell.start import CentredPage
from gui.widgets import button, label, row

PAGE_WIDTH, LONGEST_NAME = 600, 80
CREATE = msg("Create the project")


class NewProjectPage(CentredPage):
    created = Signal(object)
    abandoned = Signal()

    def __init__(self, jobs: Jobs, when_ready: Callable[[Callable[[], object]], None]) -> None:
        super().__init__(PAGE_WIDTH)
        self._jobs, self._when_ready = jobs, when_ready
        self._job: Job | None = None
        self.paths: list[Path] = []
        self._files = label(tr("No file chosen"), "muted")
        self.choose_button = button(tr("Choose a DEM…"), self._choose_dem, "terrain")
        self.name = QLineEdit(
            placeholderText=tr("Such as the valley or the district"), maxLength=LONGEST_NAME
        )
        self.name.setAccessibleName(tr("Name of the area"))
        self.name.textChanged.connect(self._suggest_folder)
        self.name.returnPressed.connect(self.create_project)
        self.folder = QLineEdit()
        self.folder.setAccessibleName(tr("Project folder"))
        self.folder.returnPressed.connect(self.create_project)
        self.form = SettingsForm(DemOptions, fold_title=tr("Import options"), folded=DemOptions.model_fields)
        self.form.add_browse_button("clip")
        self.form.answered.connect(self.create_project)
        self.problem, self._folder_problem = ProblemBox(), ProblemBox()
        self.create_button = button(CREATE, self.create_project, primary=True)
        for widget in (
            label(tr("New project"), "title"),
            None,
            label(tr("Name of the area"), "heading"),
            label(tr("It heads the maps and the report."), "muted"),
            self.name,
            None,
            label(tr("Elevation model (DEM)"), "heading"),
            label(
                tr(
                    "A GeoTIFF, ASCII grid, IMG, HGT or SAGA grid, or several tiles of one. It sets the extent and "
                    "the cells of every map. Your own file is never changed."
                ),
                "muted",
            ),
            row(self.choose_button, self._files),
            self.problem,
            self.form,
            None,
            label(tr("Project folder"), "heading"),
            label(tr("Everything is saved there as you work, so there is no Save button."), "muted"),
            row(self.folder, button(tr("Choose…"), self._choose_folder, "open")),
            self._folder_problem,
            None,
            row(button(tr("Back"), self._abandon, "left"), None, self.create_button),
        ):
            if widget is None:
                self.body.addSpacing(12)
            else:
                self.body.addWidget(widget)

    def offer(self, paths: Sequence[Path]) -> None:
        if self.paths:  # Answers about one file must not pass to the next.
            self.form.reset()
        self.paths = list(paths)
        self.problem.clear()
        self._files.setText(listed([path.name for path in paths]))
        self._suggest_folder()
        (self.create_button if self.name.text().strip() else self.name).setFocus()

    def showEvent(self, event: object) -> None:
        self.name.setFocus()

    def create_project(self) -> None:
        for box in (self.problem, self._folder_problem):
            box.clear()
        self.form.clear_error()
        if not self.paths:
            self._failed(
                InputError(tr("No DEM has been chosen."), tr("Choose its file, or drop it on the window."))
            )
        elif not Path(self.folder.text().strip()).expanduser().is_absolute():
            self._failed(
                InputError(
                    tr("The project needs a folder."),
                    tr("Choose one, or type its whole path."),
                    field="folder",
                )
            )
        elif self.create_button.isEnabled():
            self.create_button.setEnabled(False)
            self.create_button.setText(tr("Creating…"))
            self._when_ready(self._start)

    def _start(self) -> None:
        if self._job or self.create_button.isEnabled():  # Back was pressed while the libraries loaded.
            return
        folder, paths, values = Path(self.folder.text().strip()).expanduser(), self.paths, self.form.values()
        title = self.name.text().strip()

        def create(progress: Progress) -> Project:
            from engine.imports.new import create_project  # loaded while this page was on show

            project = create_project(folder, paths, DemOptions.parse(values), progress, title=title or None)
            if title:  # Also as a detail, since a title that is the folder's name is taken for none.
                project.amend(details={"title": title})
            return project

        self._job = self._jobs.start(tr("Importing the DEM"), create, self.created.emit, self._failed)
        self._job.ended.connect(self._ended)

    def _folder_name(self) -> str:
        if name := self.name.text().strip():
            return file_stem(name)
        return self.paths[0].stem if self.paths else "Project"

    def _suggest_folder(self) -> None:
        if not self.folder.isModified():
            self.folder.setText(str(unused_folder(projects_folder() / self._folder_name())))

    def _ended(self) -> None:
        self._job = None
        self.create_button.setEnabled(True)
        self.create_button.setText(str(CREATE))

    def _failed(self, error: ScarplineError) -> None:
        if not self.form.show_error(error):
            in_folder = error.field == "folder" or isinstance(error, ProjectError)
            (self._folder_problem if in_folder else self.problem).show_error(error)

    def _abandon(self) -> None:
        if self._job:
            self._job.cancel()
        else:
            self._ended()
        self.abandoned.emit()

    def _choose_dem(self) -> None:
        if paths := dialogs.choose_files(self, tr("Choose a DEM"), dialogs.RASTERS):
            self.offer(paths)

    def _choose_folder(self) -> None:
        """A folder that already holds files gets a new one inside it."""
        if folder := dialogs.choose_folder(self, tr("Choose where to keep the project")):
            inside = unused_folder(folder / self._folder_name())
            self.folder.setText(str(inside if any(folder.iterdir()) else folder))
            self.folder.setModified(True)
