"""Train, map and test: each a form that offers only what applies."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from engine.modelling.learners import LEARNERS
from engine.steps.map.predicting import OUTSIDE_FILE, SPREAD_FILE, VALUES_FILE, ZONES_FILE
from engine.steps.train.layers import FOLDS_FILE, POINTS_FILE
from gui.modelling.layer_ticks import LayerTicks
from gui.panels import ImportPanel, StepPanel
from gui.widgets import framed

if TYPE_CHECKING:
    from gui.workspace import Workspace

MODEL_LAYERS = {
    FOLDS_FILE: ("Regions, with their scores", "Each was scored by a model that learned from the others."),
    POINTS_FILE: ("Sample points", "What the model learned from."),
}
MAP_LAYERS = {
    VALUES_FILE: ("Susceptibility", "A ranking from 0 to 1, not a probability of failure."),
    ZONES_FILE: ("Zones", "The same, cut into classes."),
    SPREAD_FILE: (
        "Uncertainty (spread)",
        "Dark where the value depends on which regions the model learned from.",
    ),
    OUTSIDE_FILE: ("Hatch where the model is guessing", "Ground unlike any that it learned from."),
}


class _Panel(StepPanel):
    ticks: LayerTicks | None = None

    def refresh(self) -> None:
        super().refresh()
        self._offer()
        if self.ticks:
            self.ticks.set_item(self.result())

    def offered(self, values: dict[str, Any]) -> dict[str, bool]:
        """Whether each of the fields that do not always apply should show."""
        raise NotImplementedError

    def _offer(self) -> None:
        self.form.set_irrelevant(
            [name for name, shown in self.offered(self.form.values()).items() if not shown]
        )


class TrainPanel(_Panel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, "train", button="Train")
        self.ticks = LayerTicks(ws, MODEL_LAYERS)
        self.body.addWidget(self.ticks)
        self.form.changed.connect(self._offer)

    def offered(self, values: dict[str, Any]) -> dict[str, bool]:
        module = LEARNERS[values["learner"] or "forest"].module
        inventories = self.ws.project.of_kind("inventory")
        has_outlines = not inventories or any(item.summary["polygons"] for item in inventories)
        return {
            **dict.fromkeys(("train_on", "sampling"), has_outlines),
            "survey": not self.ws.project.of_kind("area"),
            "factor_set": not values["factors"],
            **dict.fromkeys(("trees", "mtry"), module == "forests"),
            "min_leaf": module in ("forests", "boosting"),
        }

    def applies(self) -> bool:
        """Next does not train over a model that was just brought in."""
        return all(model.recipe for model in self.ws.project.of_kind("model")[-1:])


class MapPanel(_Panel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, "map", button="Make the map")
        self.ticks = LayerTicks(ws, MAP_LAYERS, rivals=(VALUES_FILE, ZONES_FILE, SPREAD_FILE))
        self.body.addWidget(self.ticks)
        self.form.changed.connect(self._offer)

    def offered(self, values: dict[str, Any]) -> dict[str, bool]:
        return {"zones": values["zoning"] != "landslide-share"}


class LaterPanel(_Panel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, "test", button="Test", on_next=False)
        about = "Add the other landslides here. If you have none, choose a date field below."
        self.adding = ImportPanel(ws, "inventory", "", about, lists_items=False)
        self.adding.imported.connect(
            lambda item: self.form.set_values({"inventory": item.name, "date_field": None, "until": None})
        )
        self.body.insertWidget(0, self.adding)
        self.body.insertWidget(1, framed("rule"))
        self.form.changed.connect(self._offer)

    def offered(self, values: dict[str, Any]) -> dict[str, bool]:
        return dict.fromkeys(("until", "date_order"), bool(values["date_field"] or values["until"]))
