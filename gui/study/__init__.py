"""The study of 24 workflows: a tab of the wizard's Model page, and two tabs of results."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.text import tr
from gui.study.results import PAIR, WORKFLOWS, PairPanel, WorkflowsPanel
from gui.study.running import ComparePanel
from gui.study.shown import ShownStudy

if TYPE_CHECKING:
    from gui.workspace import Workspace


def install(ws: Workspace) -> None:
    shown = ShownStudy(ws)
    ws.wizard.add_tab("model", "compare", tr("Compare"), manual="study")
    ws.wizard.add("model", lambda: ComparePanel(ws, shown), tab="compare", order=40)
    ws.results.add_tab(WORKFLOWS, tr("Workflows"), lambda: WorkflowsPanel(ws, shown), shown.applies)
    ws.results.add_tab(PAIR, tr("Side by side"), lambda: PairPanel(ws, shown), shown.applies)
