"""The two published studies, in the Tools menu, and the tabs of their results."""

from functools import partial

from PySide6.QtWidgets import QMenu

from engine.text import tr
from gui.study.results import PAIR, WORKFLOWS, PairPanel, WorkflowsPanel
from gui.study.running import ComparePanel, separation_study
from gui.study.shown import ShownStudy
from gui.wizard.page import STUDIES
from gui.workspace import Workspace


def install(ws: Workspace) -> None:
    shown = ShownStudy(ws)
    ws.wizard.add("workflow-study", lambda: ComparePanel(ws, shown))
    ws.wizard.add("separation-study", partial(separation_study, ws))
    menu = QMenu(tr("Published &studies"), ws)
    for spec in STUDIES:
        menu.addAction(str(spec.title), partial(ws.wizard.go, spec.key))
    ws.put_in_menu("tools", menu.menuAction())
    ws.results.add_tab(WORKFLOWS, tr("Workflows"), lambda: WorkflowsPanel(ws, shown), shown.applies)
    ws.results.add_tab(PAIR, tr("Side by side"), lambda: PairPanel(ws, shown), shown.applies)
