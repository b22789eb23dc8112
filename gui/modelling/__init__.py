"""The wizard's Model and Map pages, and the Factors page's word on coverage."""

from functools import partial

from engine.text import tr
from engine.workflow.kinds import COMPARISON, MAP
from gui.modelling.apply import ApplyPanel
from gui.modelling.comparing import BothMapsPanel, CompareMapsPanel, compare_with
from gui.modelling.coverage import CoveragePanel
from gui.modelling.panels import LaterPanel, MapPanel, TrainPanel
from gui.workspace import Workspace


def install(ws: Workspace) -> None:
    ws.wizard.add("factors", partial(CoveragePanel, ws), order=30)
    ws.wizard.add_tab("model", "reuse", tr("Reuse"), manual="share-work#use-a-model-in-another-project")
    ws.wizard.add("model", partial(TrainPanel, ws), order=10)
    ws.wizard.add("model", partial(ApplyPanel, ws), tab="reuse", order=80)
    ws.wizard.add_tab("map", "test", tr("Test"), manual="zone-a-district#test-the-map")
    ws.wizard.add("map", partial(MapPanel, ws), order=10)
    ws.wizard.add("map", partial(LaterPanel, ws), tab="test", order=30)
    ws.wizard.add("map", partial(CompareMapsPanel, ws), tab="test", order=40)
    ws.results.add_tab("both-maps", tr("Side by side"), partial(BothMapsPanel, ws), COMPARISON.holds)
    ws.tree.add_action(
        tr("Compare with another map"),
        partial(compare_with, ws),
        when=lambda item: MAP.holds(item) and len(MAP.items(ws.project)) > 1,
    )
