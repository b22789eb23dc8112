"""The cells of the published study: their signatures, and where each model is right and wrong."""

from collections.abc import Mapping
from itertools import combinations
from textwrap import fill

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from shapely.plotting import patch_from_polygon

from engine.figures.content import Plot
from engine.figures.palette import RUNOUT, SOURCE
from engine.inventory import ID
from engine.project import Style
from engine.separation.scene import drape
from engine.terrain.dem_reader import DemReader
from engine.text import msg, tr

Outcomes = Mapping[str, gpd.GeoDataFrame]
"""Each model's title and its cells."""
MAPPED_LANDSLIDES = 4
FEATURES = {
    "aspect": msg("Aspect"),
    "curvature": msg("Curvature"),
    "elevation": msg("Elevation"),
    "slope": msg("Slope"),
    "tri": msg("TRI"),
}


def signature_plots(signatures: pd.DataFrame, test_names: Mapping[str, str]) -> list[Plot]:
    return [
        _signature_plot(cells.drop(columns="test"), number, test_names[test])
        for number, (test, cells) in enumerate(signatures.groupby("test", sort=False), 1)
    ]


def _signature_plot(cells: pd.DataFrame, number: int, name: str) -> Plot:
    def draw(figure: Figure) -> None:
        pairs = list(combinations(cells.columns.drop("is_source"), 2))
        colours = np.where(cells["is_source"], SOURCE, RUNOUT)
        panels = figure.subplots(2, len(pairs) // 2, sharex=True, sharey=True).flat
        for axes, pair in zip(panels, pairs, strict=True):
            axes.scatter(*(cells[feature] for feature in pair), 3, colours, linewidths=0, alpha=0.7)
            across, up = (str(FEATURES[feature]) for feature in pair)
            axes.set(
                xlabel=across, ylabel=up, xticks=[0, 1], yticks=[0, 1], xlim=(-0.03, 1.03), ylim=(-0.03, 1.03)
            )
            axes.xaxis.labelpad = axes.yaxis.labelpad = 0
        _legend(figure, {tr("Source"): SOURCE, tr("Runout"): RUNOUT})

    caption = tr(
        "Cells by each pair of features, scaled from 0 to 1. Where the colours mix, the pair cannot "
        "separate source from runout."
    )
    return Plot(
        f"signatures-{number}",
        tr("Signatures: {test}", test=name),
        draw,
        caption,
        (6.4, 4.2),
        in_report=False,
    )


def outcome_map(outcomes: Outcomes, style: Style) -> Plot:
    def draw(figure: Figure) -> None:
        shown = next(iter(outcomes.values()))[ID].unique()[:MAPPED_LANDSLIDES]
        panels = figure.subplots(len(outcomes), len(shown), squeeze=False)
        for row, (title, cells) in zip(panels, outcomes.items(), strict=True):
            for axes, landslide in zip(row, shown, strict=True):
                for shape, colour in painted(cells[cells[ID] == landslide], style):
                    axes.add_patch(patch_from_polygon(shape, facecolor=colour, linewidth=0))
                axes.autoscale()
                axes.set(xticks=[], yticks=[])
                axes.set_aspect(1, adjustable="datalim")
                axes.spines[:].set_visible(False)
                if axes in panels[-1]:
                    axes.set_xlabel(tr("Landslide {id}", id=str(landslide)))
            row[0].set_ylabel(fill(title, 16))
        _legend(figure, {str(category.label): category.colour for category in style.classes})

    caption = tr(
        "The largest landslides that were not used for training. Each has its own scale, and the same "
        "orientation as on the map."
    )
    return Plot("right-and-wrong", tr("Right and wrong cells"), draw, caption, (6.4, 4.0))


def outcome_view(outcomes: Outcomes, style: Style, ground: DemReader) -> Plot:
    landslide = next(iter(outcomes.values()))[ID].iloc[0]

    def draw(figure: Figure) -> None:
        for axes, (title, cells) in zip(figure.subplots(1, len(outcomes)), outcomes.items(), strict=True):
            own = cells[cells[ID] == landslide]
            scene = drape(shapely.box(*own.total_bounds), painted(own, style), ground)
            axes.imshow(scene.picture(scene.facing + 25, 25, 900, 700))
            axes.set_title(title)
            axes.set_axis_off()
        _legend(figure, {str(category.label): category.colour for category in style.classes})

    caption = tr("Landslide {id} on the terrain, seen from below.", id=str(landslide))
    return Plot("right-and-wrong-3d", tr("Right and wrong cells in 3D"), draw, caption, in_report=False)


def painted(cells: gpd.GeoDataFrame, style: Style) -> list[tuple[shapely.Geometry, str]]:
    colours = {category.value: category.colour for category in style.classes}
    return list(zip(cells.geometry, cells["outcome"].map(colours), strict=True))


def _legend(figure: Figure, colours: Mapping[str, str]) -> None:
    handles = [Patch(color=colour, label=label) for label, colour in colours.items()]
    figure.legend(handles=handles, loc="outside upper center", ncols=len(handles))
