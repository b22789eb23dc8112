"""Factors' profiles for the panels. The places at which they are read are found once."""

from PySide6.QtWidgets import QPushButton

from engine.progress import Progress
from engine.project import Item, Project
from engine.text import tr
from engine.training.profile import FactorProfile, ProfileBasis, ProfilePlaces
from engine.workflow.kinds import STREAMS
from engine.workflow.runner import run_step
from gui.widgets import button
from gui.workspace import Workspace


class FactorProfiles:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._held: tuple[list[str], ProfilePlaces] | None = None

    def identity(self, item: Item) -> list[str]:
        """Changes whenever the item's profile would."""
        return [item.name, item.identity, *ProfileBasis.of(self._project).identity]

    def read(self, item: Item, progress: Progress) -> FactorProfile:
        basis, held = ProfileBasis.of(self._project), self._held
        if not held or held[0] != basis.identity:
            self._held = held = basis.identity, ProfilePlaces.find(self._project, basis, progress)
        return FactorProfile.read(self._project, item, held[1], progress)


def terrain_button(ws: Workspace) -> QPushButton:
    """Shown for as long as the project has no terrain factors."""

    def compute() -> None:
        ws.jobs.start(
            tr("Terrain factors"), lambda progress: run_step(ws.project, "terrain", progress=progress)
        )

    def follow() -> None:
        made.setHidden(bool(STREAMS.items(ws.project)))

    made = button(tr("Compute the terrain factors"), compute, "run")
    ws.session.changed.connect(follow)
    if STREAMS.items(ws.project):
        made.hide()
    return made
