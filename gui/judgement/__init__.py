"""The geologist's own judgement: the factor editor on the Factors page, and the overlay on the Model page."""

from functools import partial

from engine.project import Item
from engine.text import tr
from engine.training.edited import FACTOR_KINDS
from gui.judgement.classes import ClassesPanel
from gui.judgement.overlay import OverlayPanel
from gui.judgement.profiles import FactorProfiles
from gui.workspace import Workspace


def install(ws: Workspace) -> None:
    def edit(item: Item) -> None:
        editor = ClassesPanel.go_to(ws, "factors", "classes")
        editor.choose(item.supersedes[0] if item.supersedes else item.name)

    profiles = FactorProfiles(ws.project)
    ws.wizard.add_tab("factors", "classes", tr("Classes"), manual="judgement")
    ws.wizard.add("factors", partial(ClassesPanel, ws, profiles), tab="classes")
    ws.wizard.add_tab(
        "model", "overlay", tr("Overlay"), manual="no-inventory#make-a-weighted-overlay", replaces_main=True
    )
    ws.wizard.add("model", partial(OverlayPanel, ws, profiles), tab="overlay")
    ws.tree.add_action(
        tr("Classes and histogram"),
        edit,
        when=lambda item: item.kind in FACTOR_KINDS and all(map(ws.project.get, item.supersedes)),
    )
