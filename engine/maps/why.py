"""Why a map has the zone that it has in one cell."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine.errors import InputError
from engine.io.raster import sample_raster
from engine.modelling.zone_rules import LEVEL_GROUND
from engine.progress import SILENT, Progress
from engine.project import Item, Project
from engine.text import Stored, sentences, tr
from engine.text.phrases.maps import LEVEL
from engine.workflow.kinds import MAP
from engine.workflow.kinds.maps import LANDSLIDES_FILE, OUTSIDE_FILE, VALUES_FILE, ZONES_FILE
from engine.workflow.registry import get_step
from engine.workflow.step import Drivers, Reasons


@dataclass(frozen=True)
class CellAnswer:
    value: float
    zone: int
    label: Stored
    on_landslide: bool
    outside: bool
    is_raised: bool
    """Its value alone would put it in a lower zone, and it is on no landslide."""
    reasons: Reasons | None
    """None on level ground, and for a map whose step cannot tell."""
    guesses_are_gaps: bool = False

    def __str__(self) -> str:
        if self.zone == LEVEL_GROUND:
            return tr("Level ground or water: it cannot fail, but debris from the slopes above may reach it.")
        if self.on_landslide:
            said = [
                tr("{zone}: this place is on a mapped landslide.", zone=self.label),
                tr(
                    "A mapped landslide is always in the highest zone. Its value ({value:.2f}) does not "
                    "change that.",
                    value=self.value,
                ),
            ]
        elif self.reasons:
            said = [
                tr(
                    "{zone}: the value is {value:.2f}. Typical ground has {usual:.2f}.",
                    zone=self.label,
                    value=self.value,
                    usual=self.reasons.usual,
                )
            ]
        else:
            said = [tr("{zone}: the value is {value:.2f}.", zone=self.label, value=self.value)]
        if self.outside and not self.on_landslide:
            said.append(
                tr("A factor has no data here, so the value is unreliable.")
                if self.guesses_are_gaps
                else tr("The model was not trained on ground like this, so the value is unreliable.")
            )
        if self.is_raised:
            said.append(tr("This place is outside the surveyed corridor, so it is not classed as low."))
        return sentences(*said)


@dataclass(frozen=True, eq=False)
class Explainer:
    """Holds what a map was made with, so that one cell after another can be explained at once."""

    project: Project
    map: Item
    drivers: Drivers | None

    @classmethod
    def of(cls, project: Project, item: Item, progress: Progress = SILENT) -> Explainer:
        _require_current(project, item)
        explain = get_step(item.recipe.step).explain if item.recipe else None
        return cls(project, item, explain(project, item, progress) if explain else None)

    def at(self, x: float, y: float) -> CellAnswer | None:
        """None where the map has no zone."""
        _require_current(self.project, self.map)

        def read(file: str) -> float:
            return float(sample_raster(self.project.path(self.map, file), np.array([x]), np.array([y]))[0])

        if np.isnan(found := read(ZONES_FILE)):
            return None
        zone = int(found)
        label = LEVEL if zone == LEVEL_GROUND else MAP.read(self.map).zones[zone - 1].label
        value, on_landslide = read(VALUES_FILE), bool(read(LANDSLIDES_FILE))
        # A landslide's deposit may lie on level ground, which was not ranked.
        is_ranked = zone != LEVEL_GROUND and not (on_landslide and value == 0)
        return CellAnswer(
            value,
            zone,
            label,
            on_landslide,
            read(OUTSIDE_FILE) == 1,
            not on_landslide and zone > 1 and value < float(np.float32(MAP.read(self.map).breaks[zone - 2])),
            self.drivers(x, y) if self.drivers and is_ranked else None,
            guesses_are_gaps=MAP.read(self.map).guesses_are_gaps,
        )


def _require_current(project: Project, item: Item) -> None:
    if reason := project.stale().get(item.name):
        raise InputError(
            sentences(tr("The map '{name}' is out of date.", name=item.name), reason),
            tr("Make it again first."),
        )
