from collections.abc import Mapping
from typing import Any, Self

from engine.project import Item, Project
from engine.text import Words
from engine.workflow.runner import run_step
from gui.canvas import Tool
from gui.session_panel import SessionPanel
from gui.wizard import MAIN_TAB
from gui.workspace import Workspace


class Panel(SessionPanel):
    """A feature's panel, which may use any part of the workspace."""

    def __init__(self, ws: Workspace, title: Words = "", about: Words = "") -> None:
        super().__init__(ws.session, title, about)
        self.ws = ws

    @classmethod
    def go_to(cls, ws: Workspace, page: str, tab: str = MAIN_TAB) -> Self:
        """Show a tab of the wizard, and return its panel of this class."""
        ws.wizard.go(page, tab)
        return next(panel for panel in ws.wizard.panels(page, tab) if isinstance(panel, cls))

    def put_down(self, *tools: Tool) -> None:
        """Whichever of them is in hand."""
        if self.ws.canvas.tool in tools:
            self.ws.canvas.set_tool(None)

    def run_and_show(
        self, title: Words, step: str, settings: Mapping[str, Any], new_name: str | None = None
    ) -> None:
        """For a step that has no form. With `new_name`, its result replaces no other."""
        ws, project = self.ws, self.ws.project
        self.problem.clear()
        ws.jobs.start(
            title,
            lambda progress: run_step(
                project, step, settings, name=new_name and project.free_name(new_name), progress=progress
            ),
            lambda items: ws.session.show(items[0].name),
            self.problem.show_error,
        )


def latest_result(project: Project, step: str) -> Item | None:
    """The first item of the step's latest run."""
    made = [item for item in project.items if item.recipe and item.recipe.step == step]
    return next((item for item in made if item.recipe == made[-1].recipe), None)
