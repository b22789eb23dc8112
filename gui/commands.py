"""What several panes offer to do with the project's items."""

from PySide6.QtWidgets import QWidget

from engine.errors import ScarplineError
from engine.text import abridged, sentences, tr, trn
from engine.workflow.runner import update
from gui import dialogs
from gui.jobs import Jobs
from gui.session import Session

LISTED_NAMES = 6


class ItemCommands:
    def __init__(self, session: Session, jobs: Jobs, parent: QWidget) -> None:
        self._session, self._jobs, self._parent = session, jobs, parent

    def update(self, name: str | None = None) -> None:
        """Remake one result that is out of date, or all."""
        project = self._session.project
        self._jobs.start(
            tr("Updating results"),
            lambda progress: update(project, progress, name),
            lambda _: self._session.say(tr("The results were updated.")),
        )

    def rename(self, old: str, new: str) -> None:
        """It waits for its turn among the jobs, since those before it know the old name."""

        def act(_: None) -> None:
            try:
                self._session.rename(old, new)
            except ScarplineError as error:
                self._jobs.failed.emit(error)

        if new != old:
            self._jobs.start(tr("Renaming {name}", name=old), lambda _: None, act)

    def remove(self, name: str) -> None:
        project = self._session.project
        users = [
            other.name
            for other in project.items
            if other.recipe and any(name in link.found for link in other.recipe.inputs.values())
        ]
        detail = (
            tr("You can run its step to make it again.")
            if project[name].recipe
            else tr(
                "The project's copy is deleted, with any edits made here. The original file is not changed."
            )
        )
        if users:
            outdated = trn(
                "This will be out of date: {names}.",
                "These will be out of date: {names}.",
                len(users),
                names=abridged(users, LISTED_NAMES),
            )
            detail = sentences(detail, outdated)
        question = tr("Remove '{name}' from the project?", name=name)
        if dialogs.confirm(self._parent, question, detail, tr("Remove")):
            self._jobs.start(tr("Removing {name}", name=name), lambda _: project.remove(name))
