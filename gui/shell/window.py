"""The main window: menus, the status bar, and whichever of its pages applies."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from engine.errors import ScarplineError
from engine.progress import Progress
from engine.project import MANIFEST_NAME, Project
from engine.text import sentences, tr
from engine.text.languages import remember_choice, wanted_choice
from gui import dialogs, theme
from gui.jobs import Jobs
from gui.shell.folders import projects_folder, unused_folder
from gui.shell.language import use_language
from gui.shell.loading import Loader
from gui.shell.manual import Manual
from gui.shell.menus import THEME, MenuBar, chosen_theme
from gui.shell.notices import FailureDialog
from gui.shell.start import StartPage, remember_project
from gui.shell.status import Banner, StatusBar
from gui.threads import Collector, Latest, in_turns, post
from gui.widgets import column

if TYPE_CHECKING:
    from gui.shell.new_project import NewProjectPage
    from gui.workspace import Workspace

USUAL_SIZE, FRAME = QSize(1500, 920), QSize(16, 40)
GEOMETRY, EXAMPLE = "layout/window", "files/example"
# The other files of a shapefile or a raster, which come along when all of them are dragged.
COMPANIONS = (
    ".dbf", ".shx", ".prj", ".cpg", ".qix", ".sbn", ".sbx", ".qmd", ".qml", ".xml", ".tfw", ".ovr", ".hdr", ".mgrd",
    ".mid", ".map", ".id", ".ind", ".gfs", ".xsd",
)  # fmt: skip
# Python code in a job gives way to the window this often. At the usual 5 ms, a redraw that calls into
# Python fifty times would take a quarter of a second.
# Windows waits in whole milliseconds, and would spin on anything less.
SWITCH_SECONDS = 0.0015 if sys.platform == "win32" else 0.0002


class MainWindow(QMainWindow):
    def __init__(self, language_problems: Sequence[str] = ()) -> None:
        super().__init__()
        settings = QSettings()
        theme.set_theme(chosen_theme())
        sys.setswitchinterval(SWITCH_SECONDS)
        self.ws: Workspace | None = None
        self.manual: Manual | None = None
        self.failure: FailureDialog | None = None
        self.jobs, self.loader, self._collector = Jobs(self), Loader(self), Collector(self)
        self._after_jobs: Callable[[], object] | None = None
        self.opening = False
        self.new_page: NewProjectPage | None = None
        self.setAcceptDrops(True)
        self.jobs.changed.connect(self._jobs_changed)
        self._furnish(wanted_choice(), language_problems)
        saved = settings.value(GEOMETRY)
        if not (isinstance(saved, QByteArray) and self.restoreGeometry(saved)):
            # Not maximised: without a window manager, Qt would lay it out for a size that it never gets.
            self.resize(USUAL_SIZE.boundedTo(self.screen().availableSize() - FRAME))

    def _furnish(self, choice: str, language_problems: Sequence[str]) -> None:
        """Build all that has text, in the current language. Qt deletes what is replaced."""
        self._language_problem = sentences(*language_problems)
        self.banner, self.status, self._pages = Banner(), StatusBar(self.jobs), QStackedWidget()
        self.start_page = StartPage(choice)
        self._pages.addWidget(self.start_page)
        centre = QWidget()
        layout = column(centre, spacing=0)
        layout.addWidget(self.banner)
        layout.addWidget(self._pages, 1)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self._bar = MenuBar(self, choice)
        self.menus = self._bar.menus
        self.setMenuBar(self._bar)
        self.jobs.failed.connect(self.banner.show_error)
        for source in (self.start_page, self._bar):
            source.example_wanted.connect(self.open_example)
            source.new_wanted.connect(self.new_project)
            source.open_wanted.connect(self.choose_project)
            source.project_chosen.connect(self.open_project)
            source.language_chosen.connect(self.choose_language)
        self._bar.close_wanted.connect(self.leave_project)
        self._bar.files_chosen.connect(self.take_files)
        self._bar.theme_chosen.connect(self.choose_theme)
        self._bar.manual_wanted.connect(self.show_manual)
        self._show(self.start_page)
        self._tell_language_problem()

    @property
    def busy(self) -> bool:
        """Something is on its way to the screen."""
        is_building = self.ws is not None and self._pages.currentWidget() is not self.ws
        return self.jobs.busy or self.opening or is_building or bool(Latest.working)

    def open_project(self, path: Path) -> None:
        folder = path.absolute().parent if path.name == MANIFEST_NAME else path.absolute()

        def read(_: Progress) -> Project:
            from engine.workflow.opening import open_project  # loaded while the start page shows
            from engine.workflow.registry import describe

            project = open_project(path)
            for item in {item.kind: item for item in project.items}.values():
                # Only to have the slow first wording done here. The summary tells of a fault.
                with suppress(Exception):
                    describe(project, item)
            return project

        if not (self.ws and self.ws.project.folder == folder):
            self._open(tr("Opening {name}", name=folder.name), read)

    def open_example(self) -> None:
        folder = Path(str(QSettings().value(EXAMPLE, "")))
        if folder.is_absolute() and (folder / MANIFEST_NAME).is_file():
            self.open_project(folder)
            return
        folder = unused_folder(projects_folder() / "Example")

        def create(progress: Progress) -> Project:
            from engine.example.project import create_example  # loaded while the start page shows

            project = create_example(folder, progress)
            QSettings().setValue(EXAMPLE, str(folder))
            return project

        self._open(tr("Making the example"), create)

    def new_project(self, dem: Sequence[Path] = ()) -> None:
        def show() -> None:
            from gui.shell.new_project import NewProjectPage  # loaded once the start page shows

            if self.new_page is None:
                self.close_project()
                self.new_page = NewProjectPage(self.jobs, self.loader.when_ready)
                self.new_page.created.connect(self.show_project)
                self.new_page.abandoned.connect(partial(self._show, self.start_page))
                self._pages.addWidget(self.new_page)
            self._show(self.new_page)
            if dem:
                self.new_page.offer(dem)

        self._when_idle(show)

    def show_project(self, project: Project) -> None:
        """Take over a project that is open for writing. The libraries must have loaded."""
        from gui.features import FEATURES
        from gui.workspace import Workspace

        self.jobs.cancel_all()  # any that the last project queued while this one opened
        self.close_project()
        try:
            self.ws = ws = Workspace(project, self.jobs, self.menus)
        except BaseException:
            project.close()
            raise
        ws.session.said.connect(self.status.say)
        ws.canvas.pointed.connect(self.status.point)
        ws.wizard.help_wanted.connect(self.show_manual)
        self._pages.addWidget(ws)
        self._show(self.start_page)

        def show() -> None:
            self._show(ws)
            ws.wizard.setFocus()

        pieces: tuple[Callable[[], object], ...] = (
            *(partial(install, ws) for install in FEATURES),
            partial(remember_project, project.folder),
            ws.restore,
            lambda: ws.wizard.panels(ws.wizard.page),
            show,
        )
        in_turns(ws, pieces)
        self._tell_language_problem()  # Once more, since opening the project has hidden it.
        self._language_problem = ""

    def close_project(self) -> None:
        """No job may be running."""
        self.banner.hide()
        self.status.text.clear()
        if self.ws:
            self.ws.leave()
            self._collector.collect_later(self.ws.bulk)
        for page in filter(None, (self.ws, self.new_page)):
            self._pages.removeWidget(page)
            page.deleteLater()
        self.ws = self.new_page = None
        self._show(self.start_page)

    def leave_project(self) -> None:
        self._when_idle(self.close_project)

    def choose_project(self) -> None:
        if paths := dialogs.choose_files(
            self, tr("Open a project"), tr("Scarpline projects ({file})", file=MANIFEST_NAME)
        ):
            self.open_project(paths[0])

    def choose_theme(self, choice: str) -> None:
        QSettings().setValue(THEME, choice)
        theme.set_theme(choice)

    def choose_language(self, choice: str) -> None:
        """The window is built again, and its project opens where it was."""

        def switch() -> None:
            folder = self.ws and self.ws.project.folder
            remember_choice(choice)
            self.close_project()
            for old in filter(None, (self.manual, self.failure)):
                old.deleteLater()
            self.manual = self.failure = None
            self._furnish(choice, use_language(choice))
            if folder:
                self.open_project(folder)

        if not self.opening:
            self._when_idle(partial(post, switch))

    def take_files(self, paths: Sequence[Path]) -> None:
        """Open a project, begin one from a DEM, or add to the open one."""
        paths = [path for path in paths if path.suffix.lower() not in COMPANIONS] or list(paths)
        if paths[0].name == MANIFEST_NAME or (paths[0] / MANIFEST_NAME).is_file():
            self.open_project(paths[0])
        elif self.ws:
            from gui.panels.dropped import AddDialog

            AddDialog(self.ws, paths).open()
        else:
            self.new_project(paths)

    def show_manual(self, page: str | None = None) -> None:
        self.manual = self.manual or Manual(self)
        if page is None and self.ws:
            page = self.ws.wizard.manual
        elif page is None:
            page = "inputs" if self._pages.currentWidget() is self.new_page else "index"
        self.manual.open_page(page)

    def report_failure(self, _kind: object, error: BaseException, _traceback: object) -> None:
        """For `sys.excepthook`."""
        if isinstance(error, KeyboardInterrupt):
            self.close()
        elif isinstance(error, ScarplineError):
            post(partial(self.banner.show_error, error))
        else:  # Later, since the error may have come in the middle of a redraw.
            post(partial(self._show_failure, error))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]:
            # Never a move, after which the file manager would delete the user's file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.take_files(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.jobs.busy:
            event.ignore()
            self._when_idle(lambda: post(self.close))
            return
        if not self._may_close_project():
            event.ignore()
            return
        QSettings().setValue(GEOMETRY, self.saveGeometry())
        self.close_project()
        QSettings().sync()
        self._collector.stop()

    def _tell_language_problem(self) -> None:
        if self._language_problem:
            self.banner.show_error(ScarplineError(self._language_problem))

    def _open(self, title: str, work: Callable[[Progress], Project]) -> None:
        def start() -> None:
            self.status.text.clear()
            self.jobs.start(title, work, self.show_project).ended.connect(self._opened)

        def wait_for_libraries() -> None:
            self.opening = True
            self.start_page.setEnabled(False)
            self.banner.hide()
            self.status.text.setText(f"{title}…")
            self.loader.when_ready(start)

        if not self.opening:
            self._when_idle(wait_for_libraries)

    def _opened(self) -> None:
        self.opening = False
        self.start_page.setEnabled(True)

    def _when_idle(self, act: Callable[[], object]) -> None:
        """Act at once or, if the user agrees to stop the running job, once it has stopped."""
        job = self.jobs.running
        detail = tr("Finished results are kept. Unfinished work will be lost.")
        if (
            job
            and not job.cancelled
            and not dialogs.confirm(self, tr("Stop this job? {job}", job=job.title), detail, tr("Stop it"))
        ):
            return
        if self._may_close_project():
            self.jobs.cancel_all()
            self._after_jobs = act
            self._jobs_changed()

    def _may_close_project(self) -> bool:
        return not self.ws or all(discard() for discard in self.ws.unsaved)

    def _jobs_changed(self) -> None:
        if self._after_jobs and not self.jobs.busy:
            act, self._after_jobs = self._after_jobs, None
            act()

    def _show(self, page: QWidget) -> None:
        self._pages.setCurrentWidget(page)
        # Qt reads [*] in a title as a placeholder, unless it is doubled.
        title = self.ws.project.manifest.title.replace("[*]", "[*][*]") if self.ws else ""
        self.setWindowTitle(f"{title} – Scarpline" if title else "Scarpline")
        self._bar.offer_project_actions(self.ws is not None)

    def _show_failure(self, error: BaseException) -> None:
        self.failure = self.failure or FailureDialog(self)
        self.failure.report(error)
