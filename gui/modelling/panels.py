"""Train, map and test: each a form that offers only what applies."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.text import msg, tr
from engine.training.inputs import settings_without_effect
from engine.workflow.kinds import MODEL
from engine.workflow.kinds.maps import OUTSIDE_FILE, SPREAD_FILE, VALUES_FILE, ZONES_FILE
from engine.workflow.kinds.models import FOLDS_FILE, POINTS_FILE
from gui.modelling.layer_ticks import LayerTicks
from gui.panels import ImportPanel, StepPanel
from gui.widgets import framed

if TYPE_CHECKING:
    from gui.workspace import Workspace

MODEL_LAYERS = {
    FOLDS_FILE: (
        msg("Regions, with their scores"),
        msg("Each was scored by a model that learned from the others."),
    ),
    POINTS_FILE: (msg("Sample points"), msg("What the model learned from.")),
}
MAP_LAYERS = {
    VALUES_FILE: (msg("Susceptibility"), msg("A ranking from 0 to 1, not a probability of failure.")),
    ZONES_FILE: (msg("Zones"), msg("The same, cut into classes, with mapped landslides in the highest.")),
    SPREAD_FILE: (
        msg("Uncertainty (spread)"),
        msg("Dark where the value depends on which regions the model learned from."),
    ),
    OUTSIDE_FILE: (msg("Hatch where the model is guessing"), msg("Ground unlike any that it learned from.")),
}


class _TickedPanel(StepPanel):
    def __init__(self, ws: Workspace, step: str, button: str, ticks: LayerTicks) -> None:
        super().__init__(ws, step, button=button)
        self.ticks = ticks
        self.body.addWidget(ticks)

    def refresh(self) -> None:
        super().refresh()
        self.ticks.set_item(self.result())


class TrainPanel(_TickedPanel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, "train", tr("Train"), LayerTicks(ws, MODEL_LAYERS))

    def refresh(self) -> None:
        super().refresh()
        self.form.set_irrelevant(settings_without_effect(self.ws.project))

    def applies(self) -> bool:
        """Next does not train over a model that was just brought in."""
        return all(model.recipe for model in MODEL.items(self.ws.project)[-1:])


class MapPanel(_TickedPanel):
    def __init__(self, ws: Workspace) -> None:
        ticks = LayerTicks(ws, MAP_LAYERS, rivals=(VALUES_FILE, ZONES_FILE, SPREAD_FILE))
        super().__init__(ws, "map", tr("Make the map"), ticks)


class LaterPanel(StepPanel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, "test", button=tr("Test"), on_next=False)
        about = tr("Add the other landslides here. If you have none, choose a date field below.")
        self.adding = ImportPanel(ws, "inventory", "", about, lists_items=False)
        self.adding.imported.connect(
            lambda item: self.form.set_values({"inventory": item.name, "date_field": None, "until": None})
        )
        self.body.insertWidget(0, self.adding)
        self.body.insertWidget(1, framed("rule"))
