"""Plots of a model's skill and of what it has learned."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from engine.figures.palette import BLUE, GREY, SERIES, VERMILION
from engine.modelling.explanation import Response
from engine.modelling.rates import TOP, Curve, held_by_top
from engine.modelling.samples import Factor
from engine.text import number, shortened, tr

MOST_BARS = 14

LABEL_LETTERS = 26


def draw_roc(figure: Figure, curves: Mapping[str, Curve]) -> None:
    _draw_curves(figure, curves, tr("Stable ground classed as landslide"), tr("Landslides found"))


def draw_rates(figure: Figure, curves: Mapping[str, Curve]) -> None:
    """The first curve is the one to trust, and is marked where the verdict reads it."""
    axes = _draw_curves(
        figure,
        curves,
        tr("Share of the ranked area, most susceptible first"),
        tr("Share of the landslides"),
    )
    held = held_by_top(next(iter(curves.values())))
    axes.plot([TOP, TOP, 0], [0, held, held], ":", color=BLUE, linewidth=0.9)
    axes.plot(TOP, held, "o", color=BLUE, label=tr("{held:.0%} in the top {top:.0%}", held=held, top=TOP))
    axes.legend(loc="lower right")


def draw_importance(
    figure: Figure,
    labels: Sequence[str],
    values: Sequence[float],
    axis_label: str,
    errors: Sequence[float] | None = None,
) -> None:
    """The weightiest factors, as many as the figure has room for."""
    room = int(np.clip((figure.get_figheight() - 0.5) / 0.17, 4, MOST_BARS))
    order = np.argsort(values, kind="stable")[::-1][:room]
    axes = figure.subplots()
    axes.barh(range(len(order)), np.asarray(values)[order], color=BLUE, height=0.7)
    if errors:
        ends = np.asarray(values)[order]
        axes.errorbar(
            ends, range(len(order)), xerr=np.asarray(errors)[order], fmt="none", ecolor=VERMILION, capsize=2
        )
        axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set_yticks(range(len(order)), [shortened(labels[index]) for index in order])
    axes.set(xlabel=axis_label, ylim=(len(order) - 0.4, -0.6))
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.grid(axis="x")


def draw_responses(figure: Figure, responses: Sequence[Response], factors: Sequence[Factor]) -> None:
    width, height = figure.get_size_inches()
    rows = 2 if height > 3 and len(responses) > 3 else 1
    shown = responses[: rows * max(1, int(width / 1.9))]
    panels = figure.subplots(rows, -(-len(shown) // rows), squeeze=False, sharey=True)
    for axes, response in zip(panels.flat, shown, strict=False):
        _draw_response(axes, response, factors[response.column])
    for axes in panels.flat[len(shown) :]:
        axes.set_visible(False)
    for axes in panels[:, 0]:
        axes.set_ylabel(tr("Mean susceptibility"))


def draw_drivers(figure: Figure, labels: Sequence[str], pushes: Sequence[float]) -> None:
    axes = figure.subplots()
    axes.barh(
        range(len(labels)), pushes, color=[VERMILION if push > 0 else BLUE for push in pushes], height=0.6
    )
    lines = (textwrap.fill(label, LABEL_LETTERS, max_lines=3, placeholder="…") for label in labels)
    axes.set_yticks(range(len(labels)), list(lines))
    axes.axvline(0, color=GREY, linewidth=0.8)
    reach = max(max(map(abs, pushes), default=0), 0.01) * 1.1
    axes.set(xlim=(-reach, reach), ylim=(len(labels) - 0.5, -0.5), xlabel=tr("Lowers  |  Raises"))
    axes.xaxis.set_major_locator(MaxNLocator(3, symmetric=True))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y")
    axes.spines["left"].set_visible(False)


def _draw_curves(figure: Figure, curves: Mapping[str, Curve], across: str, up: str) -> Axes:
    axes = figure.subplots()
    for index, (label, (x, y)) in enumerate(curves.items()):
        colour = SERIES[index % len(SERIES)]
        axes.plot(x, y, label=label, color=colour, linewidth=1.1 if index else 2, zorder=2 if index else 3)
    axes.plot([0, 1], [0, 1], "--", color=GREY, linewidth=0.8, label=tr("Guessing"))
    axes.set(xlim=(0, 1), ylim=(0, 1.01), xlabel=across, ylabel=up)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid()
    axes.legend(loc="lower right")
    return axes


def _draw_response(axes: Axes, response: Response, factor: Factor) -> None:
    values, scores = np.array(response.values), np.array(response.scores)
    unit = f" ({factor.unit})" if factor.unit and factor.kind == "measure" else ""
    axes.set_title(textwrap.fill(shortened(factor.label) + unit, LABEL_LETTERS))
    axes.grid(axis="y")
    if factor.kind == "classes":
        order = np.argsort(-scores[:8])
        axes.plot(scores[order], "o", color=BLUE)
        names = [shortened(factor.text(value), 12) for value in values[order]]
        slant: dict[str, Any] = (
            {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if max(map(len, names)) > 3 else {}
        )
        axes.set_xticks(range(len(order)), names, fontsize=7, **slant)
        return
    axes.plot(values, scores, color=BLUE)
    if factor.kind == "direction":
        axes.set_xticks(range(0, 361, 90), [tr("N"), tr("E"), tr("S"), tr("W"), tr("N")])
        return
    if values[0] > 0 and values[-1] > 300 * values[0] and values[-1] > 20 * np.median(values):
        axes.set_xscale("log")
        axes.minorticks_off()
    else:
        axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: number(value, ",.6g")))
