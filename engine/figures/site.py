"""A site on its map, and the slope above it in profile."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke

from engine.figures.map_layers import MapLayer
from engine.figures.maps import add_scale_bar, draw_map
from engine.figures.palette import GREY, INK
from engine.grid import Bounds
from engine.terrain.slope_above import SlopeSection
from engine.text import tr

HALO = [withStroke(linewidth=3, foreground="white")]


def draw_profile(
    axes: Axes,
    section: SlopeSection,
    zones: np.ndarray,
    colours: Sequence[str],
    towards: str,
    shape: float = 0.75,
) -> None:
    """True to scale, in a frame whose height is `shape` times its width. The ground has the colour of its zone."""
    along, heights, ink = section.distances, section.heights, rcParams["text.color"]
    low, high = np.nanmin(heights), np.nanmax(heights)
    tall = max(1.35 * (high - low), shape * np.ptp(along))
    floor, here = low - 0.15 * tall, heights[along == 0][0]
    fine = np.interp(np.arange(2 * len(along) - 1) / 2, np.arange(len(along)), along)
    ground = np.interp(fine, along, heights)
    for zone in np.unique(np.nan_to_num(zones, nan=-1)):
        within = np.zeros(len(fine), bool)
        within[::2] = np.nan_to_num(zones, nan=-1) == zone
        within[1::2] = within[:-1:2] | within[2::2]
        axes.fill_between(
            fine, floor, ground, where=within, color=colours[int(zone)] if zone >= 0 else GREY, lw=0
        )
    axes.plot(along, heights, color=ink, lw=1.2)
    axes.plot(0, here, "o", color="white", mec=INK, mew=1.5, ms=6, zorder=5)
    axes.annotate(tr("Site"), (0, here), (-2, 7), textcoords="offset points", ha="right", weight="bold")
    axes.set(
        xlim=(along[0], along[-1]),
        ylim=(floor, floor + tall),
        aspect="equal",
        xlabel=tr("Metres to the {direction}", direction=towards),
        ylabel=tr("Height (m)"),
    )


def draw_site_map(
    axes: Axes,
    layers: Sequence[MapLayer],
    bounds: Bounds,
    dem: Path,
    site: shapely.Geometry,
    spot: tuple[float, float],
    section: SlopeSection,
    north: float,
) -> None:
    draw_map(axes, layers, bounds, dem)
    axes.plot(section.x, section.y, "--", color=INK, lw=0.9, zorder=4, path_effects=HALO)
    for ring in shapely.get_rings(shapely.get_parts(site)):
        axes.plot(*ring.xy, color=INK, lw=1.4, zorder=5, path_effects=HALO)
    axes.plot(*spot, "o", color="white", mec=INK, mew=1.5, ms=4 if site.area else 6, zorder=6)
    add_scale_bar(axes)
    turn = np.radians(north)
    step, middle = 0.055 * np.array([np.sin(turn), np.cos(turn)]), np.array([0.92, 0.89])
    axes.annotate(
        tr("N"),
        tuple(middle + step),
        tuple(middle - step),
        "axes fraction",
        arrowprops={"arrowstyle": "-|>", "color": INK, "path_effects": HALO},
        ha="center",
        va="center",
        weight="bold",
        path_effects=HALO,
        zorder=7,
    )


def add_site_legend(figure: Figure, classes: Sequence[tuple[str, str]]) -> None:
    """`classes` are labels with their colours."""
    marks = [
        *(Patch(facecolor=colour, edgecolor=GREY, lw=0.4, label=label) for label, colour in classes),
        Line2D([], [], color=INK, ls="--", lw=0.9, label=tr("Line of the profile")),
    ]
    figure.legend(
        handles=marks, loc="outside lower center", ncols=min(len(marks), 6), columnspacing=1.2, fontsize=8
    )
