"""Plots of one factor: its histogram, and the landslides in each of its classes."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from engine.figures.palette import GREY, VERMILION
from engine.text import number, shortened, tr

BINS, MOST_BARS = 40, 14


def histogram_edges(values: np.ndarray, *, logarithmic: bool) -> np.ndarray:
    """The rarest values at either end are counted in the outer bins."""
    values = values[values > 0] if logarithmic and (values > 0).any() else values[~np.isnan(values)]
    low, high = np.percentile(values, (0.5, 99.5)).tolist() if len(values) else (0, 0)
    high = high if high > low else low + 1
    return (np.geomspace if logarithmic and low > 0 else np.linspace)(low, high, BINS + 1)


def shares_in(edges: np.ndarray, values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    known = ~np.isnan(values)
    kept = None if weights is None else weights[known]
    counts = np.histogram(values[known].astype(float).clip(edges[0], edges[-1]), edges, weights=kept)[0]
    return counts / (counts.sum() or 1)


def draw_histogram(
    axes: Axes, edges: np.ndarray, ground: np.ndarray, slid: np.ndarray, limits: Sequence[float], title: str
) -> None:
    axes.stairs(ground, edges, fill=True, color=GREY, alpha=0.55, label=tr("Slopes"))
    if slid.any():
        axes.stairs(slid, edges, color=VERMILION, linewidth=1.3, label=tr("Landslides"))
    for limit in limits:
        axes.axvline(limit, color=GREY, linewidth=0.8, linestyle="--")
    if edges[-1] - edges[-2] > 1.01 * (edges[1] - edges[0]):
        axes.set_xscale("log")
        axes.minorticks_off()
    else:
        axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.set(xlim=(edges[0], edges[-1]), xlabel=title)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: number(value, ",.7g")))
    axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0)


def draw_classes(
    figure: Figure,
    labels: Sequence[str],
    colours: Sequence[str],
    share: np.ndarray,
    density: np.ndarray | None,
) -> None:
    """The largest classes, in their own order."""
    shown = np.sort(np.argsort(-share, kind="stable")[:MOST_BARS])
    columns = [(share, tr("Share of the slopes"))]
    columns += [] if density is None else [(np.nan_to_num(density), tr("Landslides per km²"))]
    panels = figure.subplots(1, len(columns), sharey=True, squeeze=False)[0]
    for axes, (values, title) in zip(panels, columns, strict=True):
        axes.barh(range(len(shown)), values[shown], 0.7, color=[colours[n] for n in shown], ec=GREY, lw=0.4)
        axes.set_xlabel(title, fontsize=8)
        axes.xaxis.set_major_locator(MaxNLocator(3))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: number(value, ",.6g")))
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
    panels[0].xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    panels[0].set_yticks(range(len(shown)), [shortened(labels[n], 14) for n in shown])
    panels[0].set_ylim(len(shown) - 0.4, -0.6)
