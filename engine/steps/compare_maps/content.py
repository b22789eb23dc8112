"""A comparison's table and plots."""

import json
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from engine.figures.content import Plot, Table
from engine.figures.map_layers import map_layer
from engine.figures.maps import add_scale_bar, draw_map
from engine.figures.models import draw_rates
from engine.grid import Bounds
from engine.project import Item, Project
from engine.steps.compare_maps.settings import CURVES_FILE
from engine.text import shortened, tr
from engine.workflow.kinds import COMPARISON, MAP
from engine.workflow.kinds.comparison import ComparisonRecord
from engine.workflow.kinds.maps import ZONES_FILE


def content(project: Project, item: Item) -> list[Table | Plot]:
    record = COMPARISON.read(item)
    found: list[Table | Plot] = [_cross_table(record)]
    if plot := side_by_side(project, item, project.grid.bounds):
        found.append(plot)
    if scores := record.scores:
        names = [
            tr("'{name}', on its training landslides", name=shortened(side.map))
            if score.scored_by == "seen"
            else tr("'{name}'", name=side.map)
            for side, score in ((record.first, scores.first), (record.second, scores.second))
        ]
        curves = json.loads(project.path(item, CURVES_FILE).read_bytes())
        rates = dict(zip((*names, tr("Slope alone")), curves, strict=True))
        caption = tr("A higher curve means that a small share of the area contains more of the landslides.")
        found.append(Plot("rates", tr("Prediction rate"), lambda figure: draw_rates(figure, rates), caption))
    return found


def side_by_side(project: Project, item: Item, bounds: Bounds) -> Plot | None:
    """Nothing once a map has been removed or remade, since it would not be the one that was compared."""
    assert item.recipe
    compared = [pair for key in ("first", "second") for pair in item.recipe.inputs[key].found.items()]
    held = {(other.name, other.identity): other for other in MAP.items(project)}
    if not all(pair in held for pair in compared):
        return None
    draw = partial(_draw_maps, project, [held[pair] for pair in compared], item, bounds)
    caption = tr("The zones of both maps, and where their high zones differ.")
    return Plot("maps", tr("Side by side"), draw, caption, (7.0, 3.2))


def _draw_maps(project: Project, maps: list[Item], item: Item, bounds: Bounds, figure: Figure) -> None:
    zones = [next(layer for layer in other.layers if layer.file == ZONES_FILE) for other in maps]
    layers = [
        *(map_layer(project, *pair) for pair in zip(maps, zones, strict=True)),
        map_layer(project, item),
    ]
    titles = [*(shortened(other.name, 26) for other in maps), tr("High zones")]
    panels = figure.subplots(1, 3)
    for axes, layer, title in zip(panels, layers, titles, strict=True):
        draw_map(axes, [layer], bounds, project.path(project["dem"]))
        axes.set_title(title)
    add_scale_bar(panels[0])
    classes = [entry for layer in layers[:2] for entry in reversed(layer.style.classes)]
    keys = dict.fromkeys((str(entry.label), entry.colour) for entry in (*classes, *layers[2].style.classes))
    patches = [Patch(color=colour, label=shortened(label)) for label, colour in keys]
    figure.legend(handles=patches, loc="outside right center", fontsize=7, handlelength=1, labelspacing=0.3)


def _cross_table(record: ComparisonRecord) -> Table:
    km2 = np.array(record.cross_table_km2)
    km2 = np.column_stack([km2[::-1, ::-1], km2.sum(axis=1)[::-1]])
    rows, columns = ([*map(str, reversed(side.zones)), tr("Total")] for side in (record.first, record.second))
    frame = pd.DataFrame(np.vstack([km2, km2.sum(axis=0)]).round(2), columns=columns)
    frame.insert(0, tr("Zone on '{name}'", name=record.first.map), rows)
    caption = tr(
        "Areas in km². Rows are the zones of '{first}', and columns those of '{second}'. Mapped landslides "
        "are left out, because every map puts them in its highest zone.",
        first=record.first.map,
        second=record.second.map,
    )
    return Table("zones", tr("Zones of both maps"), frame, caption)
