"""Train, map and test: each a form that offers only what applies."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from engine.errors import InputError
from engine.text import msg, tr, trn
from engine.training.inputs import settings_without_effect
from engine.training.settings import TrainSettings
from engine.workflow.kinds import MAP, MODEL
from engine.workflow.kinds.maps import OUTSIDE_FILE, SEARCH_FILE, SPREAD_FILE, VALUES_FILE, ZONES_FILE
from engine.workflow.kinds.models import FOLDS_FILE, POINTS_FILE
from gui.modelling.factor_ticks import FactorTicks
from gui.modelling.layer_ticks import LayerTicks
from gui.panels import ImportPanel, StepPanel
from gui.widgets import framed, icon_button, label, row
from gui.workspace import Workspace

MODEL_LAYERS = {
    FOLDS_FILE: (
        msg("Regions"),
        msg("With enough landslides, each is scored by a model that learned from the others."),
    ),
    POINTS_FILE: (msg("Sample points"), msg("What the model learned from.")),
}
MAP_LAYERS = {
    VALUES_FILE: (msg("Susceptibility"), msg("A ranking from 0 to 1, not a probability of failure.")),
    ZONES_FILE: (
        msg("Zones"),
        msg("The same values, divided into zones. Mapped landslides are in the highest zone."),
    ),
    SPREAD_FILE: (
        msg("Uncertainty (spread)"),
        msg("Dark where the value depends on which regions the model learned from."),
    ),
    OUTSIDE_FILE: (
        msg("Hatch where the map is unreliable"),
        msg("Ground that differs from all the training data."),
    ),
    SEARCH_FILE: (
        msg("Where to look for landslides next"),
        msg("Mapping landslides in these squares would help most."),
    ),
}


class _TickedPanel(StepPanel):
    def __init__(
        self, ws: Workspace, step: str, button: str, ticks: LayerTicks, hidden: Collection[str] = ()
    ) -> None:
        super().__init__(ws, step, button=button, hidden=hidden)
        self.ticks = ticks
        self.body.addWidget(ticks)

    def refresh(self) -> None:
        super().refresh()
        self.ticks.set_item(self.result())

    def applies(self) -> bool:
        """Next does not put a model's map in the place of an overlay that was just made."""
        latest = self.ws.project.of_kind(MODEL.name, MAP.name)[-1:]
        return not any(item.recipe and item.recipe.step == "overlay" for item in latest)


class TrainPanel(_TickedPanel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, "train", tr("Train"), LayerTicks(ws, MODEL_LAYERS), hidden=("factors",))
        declared = replace(TrainSettings.declared()["factors"], expert=False)
        self.factors, self._choice = FactorTicks(declared, ws.project), label(role="muted")
        self.form.add(declared, self.factors)
        if (holder := self.factors.parentWidget()) and (layout := holder.layout()):
            usual = icon_button("refresh", tr("Use the usual factors"), lambda: self.factors.set_value(()))
            none = icon_button("close", tr("Clear all factors"), lambda: self.factors.tick(()))
            layout.addWidget(row(self._choice, usual, none))
        self._follow_factors()
        self._loaded = self.form.values()
        self.form.changed.connect(self._follow_factors)

    def values(self) -> dict[str, Any]:
        if not self.factors.ticked:
            raise InputError(tr("No factor is selected."), tr("Select at least one."), field="factors")
        return super().values()

    def _follow_factors(self) -> None:
        self.factors.follow(TrainSettings.lenient(super().values()).terrain_set)
        count = len(self.factors.ticked)
        self._choice.setText(
            trn(
                "{count} factor is used, even if it is misleading.",
                "All {count} factors are used, even if one is misleading.",
                count,
            )
            if self.factors.value()
            else tr("Automatic: misleading factors are left out.")
            if count
            else tr("No factor is selected.")
        )

    def refresh(self) -> None:
        self._follow_factors()
        super().refresh()
        self.form.set_irrelevant(settings_without_effect(self.ws.project))

    def applies(self) -> bool:
        """Next does not train over a model that was just brought in."""
        return super().applies() and all(model.recipe for model in MODEL.items(self.ws.project)[-1:])


class MapPanel(_TickedPanel):
    def __init__(self, ws: Workspace) -> None:
        ticks = LayerTicks(ws, MAP_LAYERS, rivals=(VALUES_FILE, ZONES_FILE, SPREAD_FILE))
        super().__init__(ws, "map", tr("Make the map"), ticks)


class LaterPanel(StepPanel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, "test", button=tr("Run the test"), on_next=False)
        about = tr("Add the other landslides here. If you have none, choose a date field below.")
        self.adding = ImportPanel(ws, "inventory", "", about, lists_items=False)
        self.adding.imported.connect(
            lambda item: self.form.set_values({"inventory": item.name, "date_field": None, "until": None})
        )
        self.body.insertWidget(0, self.adding)
        self.body.insertWidget(1, framed("rule"))
