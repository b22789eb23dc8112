"""Plots of an inventory: its sizes, its counts, and the ground along a line."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from engine.figures.palette import BLUE, GREY, VERMILION
from engine.inventory.sizes import MALAMUD, InverseGamma, size_densities
from engine.text import number, shortened, tr

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LONGEST_LABEL = 28


def draw_sizes(figure: Figure, areas: np.ndarray, fit: InverseGamma | None) -> None:
    axes = figure.subplots()
    middles, densities = size_densities(areas)
    axes.loglog(middles, densities, "o", color=BLUE, markersize=4, label=tr("This inventory"), zorder=3)
    # A few slivers, left by digitising, would stretch the axis over decades.
    least = max(areas.min(), np.quantile(areas, 0.01) / 3)
    along = np.geomspace(least, areas.max() * 1.5, 200)
    if fit:
        label = tr("Fitted: exponent {exponent}", exponent=number(fit.exponent, ".2f").replace("-", "−"))
        axes.plot(along, np.exp(fit.log_density(along)), color=VERMILION, label=label)
    reference = tr("Complete inventories (Malamud et al. 2004)")
    axes.plot(along, np.exp(MALAMUD.log_density(along)), "--", color=GREY, label=reference)
    axes.set_xlim(least / 1.5, areas.max() * 2)
    axes.set_ylim(densities.min() / 10, max(densities.max(), 1e-3) * 4)
    axes.set(xlabel=tr("Area (m²)"), ylabel=tr("Probability density (per m²)"))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda v, _: f"10{_power(v)}"))
    axes.minorticks_off()
    axes.grid()
    axes.legend(loc="lower left")


def draw_years(figure: Figure, counts: Mapping[int, int]) -> None:
    axes = figure.subplots()
    first, last = min(counts), max(counts)
    axes.bar(list(counts), list(counts.values()), width=max(0.8, (last - first) / 200), color=BLUE)
    axes.set(xlabel=tr("Year"), ylabel=tr("Landslides"), xlim=(first - 1, last + 1))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.ticklabel_format(useOffset=False)
    axes.grid(axis="y")


def draw_counts(figure: Figure, labels: Sequence[str], counts: Sequence[int]) -> None:
    axes = figure.subplots()
    short = [shortened(label, LONGEST_LABEL) for label in labels]
    bars = axes.barh(range(len(labels)), counts, 0.6, color=BLUE, tick_label=short)
    axes.bar_label(bars, list(map(number, counts)), padding=3)
    axes.set(xlabel=tr("Landslides"), ylim=(len(labels) - 0.4, -0.6))
    axes.margins(x=0.1)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def draw_profile(figure: Figure, distance: np.ndarray, heights: np.ndarray, corners: np.ndarray) -> None:
    axes = figure.subplots()
    axes.plot(distance, heights, color=rcParams["text.color"], linewidth=1.2)
    axes.plot(corners, np.interp(corners, distance, heights), "o", color=BLUE, markersize=4, clip_on=False)
    floor, top = axes.get_ylim()
    axes.fill_between(distance, heights, floor, color=GREY, alpha=0.25, linewidth=0)
    axes.set(xlabel=tr("Distance (m)"), ylabel=tr("Height (m)"), xlim=(0, distance[-1]), ylim=(floor, top))
    axes.ticklabel_format(useOffset=False)
    axes.grid()


def _power(value: float) -> str:
    return str(round(np.log10(value))).translate(_RAISED)
