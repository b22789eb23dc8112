"""Plots of runout reach and of what it puts at risk."""

from collections.abc import Sequence

import numpy as np
from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from engine.figures.palette import BLUE, EXPOSURE_COLOURS, VERMILION
from engine.text import number, shortened, tr
from engine.text.phrases.maps import EXPOSED, HIGHLY_EXPOSED, LESS_EXPOSED


def draw_lengths(figure: Figure, mapped: np.ndarray, reached: np.ndarray) -> None:
    axes = figure.add_subplot(xscale="log", yscale="log")
    reached = np.maximum(reached, mapped.min() / 2)
    ends = 0.8 * min(mapped.min(), reached.min()), 1.25 * max(mapped.max(), reached.max())
    axes.plot(ends, ends, color=rcParams["axes.edgecolor"], linewidth=0.7)
    short = reached < mapped
    for chosen, colour, label in (
        (~short, BLUE, tr("Stopped within the reach")),
        (short, VERMILION, tr("Ran beyond the reach")),
    ):
        axes.scatter(mapped[chosen], reached[chosen], 14, colour, alpha=0.7, linewidths=0, label=label)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter(lambda value, _: number(value, ",.0f"))
    axes.minorticks_off()
    axes.set(xlim=ends, ylim=ends, xlabel=tr("Mapped length (m)"), ylabel=tr("Length of the reach (m)"))
    axes.grid()
    axes.legend(loc="lower right", frameon=True)


def draw_exposed(figure: Figure, names: Sequence[str], sums: np.ndarray, axis_label: str) -> None:
    """`sums` has a row for each name: highly exposed, exposed, and all."""
    axes, places = figure.add_subplot(), np.arange(len(names))
    bars = zip(
        np.diff(sums, prepend=0).T,
        sums.T,
        (HIGHLY_EXPOSED, EXPOSED, LESS_EXPOSED),
        EXPOSURE_COLOURS,
        strict=True,
    )
    for width, end, label, colour in bars:
        axes.barh(places, width, left=end - width, color=colour, label=str(label))
    axes.set_yticks(places, [shortened(name) for name in names])
    axes.invert_yaxis()
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=(1, 2, 5, 10)))
    axes.xaxis.set_major_formatter(lambda value, _: number(value, ",g"))
    axes.set_xlabel(axis_label)
    axes.grid(axis="x")
    figure.legend(loc="outside upper right", ncols=3)
