"""Plots of a detection."""

from collections.abc import Sequence

import numpy as np
from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from engine.figures.palette import BLUE, GREY, ORANGE
from engine.text import number, tr


def draw_losses(counts: Sequence[int], threshold: float, cell: float, figure: Figure) -> None:
    """`counts` are cells at each hundredth of loss, with 0 in their middle."""
    axes = figure.subplots()
    hectares = np.array(counts, float) * cell**2 / 1e4
    edges = (np.arange(len(counts) + 1) - len(counts) // 2 - 0.5) / 100
    over = edges[1:] > threshold
    axes.stairs(hectares * ~over, edges, fill=True, color=GREY, label=tr("Left out"))
    axes.stairs(hectares * over, edges, fill=True, color=ORANGE, label=tr("Outlined, unless masked"))
    axes.axvline(
        threshold - 0.005,
        color=rcParams["text.color"],
        linewidth=1,
        label=tr("Threshold, {threshold:.2f}", threshold=threshold),
    )
    least = cell**2 / 1e4
    axes.set(xlim=(-0.5, 1.28), ylim=(least, 3 * max(hectares.max(), 10 * least)), yscale="log")
    axes.set(xlabel=tr("Loss of vegetation (1 is from dense to bare)"), ylabel=tr("Area (ha)"))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: number(value, ",g")))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.legend(loc="upper right")


def draw_found_by_size(classes: Sequence[Sequence[int]], figure: Figure) -> None:
    """Each class is its least area, the landslides in it, and those of them that were found."""
    axes = figure.subplots()
    least, mapped, found = np.array(classes).T
    labels = [number(area) + "+" for area in least]
    axes.bar(labels, found, color=BLUE, label=tr("Found"))
    missed = axes.bar(labels, mapped - found, bottom=found, color=ORANGE, label=tr("Missed"))
    axes.bar_label(
        missed, [number(hits / total, ".0%") for hits, total in zip(found, mapped, strict=True)], padding=2
    )
    axes.set(xlabel=tr("Area (m²)"), ylabel=tr("Landslides"), ylim=(0, 1.15 * mapped.max()))
    axes.legend()
