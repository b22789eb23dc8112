"""A test's tables and plots."""

import json
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from engine.figures.content import Plot, Table
from engine.figures.models import draw_rates, draw_roc
from engine.figures.palette import BLUE, GREY, VERMILION
from engine.maps.content import shares_plot, zone_table
from engine.project import Item, Project
from engine.steps.test.settings import CURVES_FILE, FEWEST_IN_A_YEAR
from engine.text import tr
from engine.workflow.kinds import TEST
from engine.workflow.kinds.models import YearScore


def content(project: Project, item: Item) -> list[Table | Plot]:
    curves, record = json.loads(project.path(item, CURVES_FILE).read_bytes()), TEST.read(item)
    names = tr("The map") if record.map else tr("The model of the earlier landslides"), tr("Slope alone")
    rates, roc = (dict(zip(names, curves[kind], strict=True)) for kind in ("rates", "roc"))
    caption = tr(
        "A higher curve means that a small share of the area contains more of the test's landslides."
    )
    by_zone: list[Table | Plot] = (
        [shares_plot(record.zones), zone_table(record.zones)] if record.zones else []
    )
    return [
        Plot("rates", tr("Prediction rate"), lambda figure: draw_rates(figure, rates), caption),
        *by_zone,
        *(_by_year(record.years) if len(record.years) > 1 else ()),
        Plot("roc", tr("ROC curve"), lambda figure: draw_roc(figure, roc), in_report=False),
    ]


def _by_year(years: Sequence[YearScore]) -> list[Table | Plot]:
    scores = np.array([(y.auroc, y.auroc_low, y.auroc_high, y.auroc_slope) for y in years], float).round(2).T
    frame = pd.DataFrame(
        {
            tr("Year"): [str(row.year) for row in years],
            tr("Landslides"): [row.landslides for row in years],
            tr("In the top 20%"): [row.in_top_fifth for row in years],
            **dict(
                zip(
                    (tr("AUROC"), tr("Lower limit"), tr("Upper limit"), tr("Slope alone")),
                    scores,
                    strict=True,
                )
            ),
        }
    )
    caption = tr(
        "Each year is scored on the same area, with a 95% interval. A year needs {fewest} landslides for a score.",
        fewest=FEWEST_IN_A_YEAR,
    )
    table, scored = (
        Table("years", tr("Scores by year"), frame, caption),
        [y for y in years if y.auroc is not None],
    )
    plot = Plot("by-year", table.title, partial(_draw_years, scored), caption, (6.4, 2.8), in_report=False)
    return [table, plot] if len(scored) > 1 else [table]


def _draw_years(years: Sequence[YearScore], figure: Figure) -> None:
    rows = [(y.year, y.auroc, y.auroc_low, y.auroc_high, y.auroc_slope) for y in years]
    axes, (year, auroc, low, high, slope) = figure.subplots(), np.array(rows, float).T
    axes.errorbar(
        year, auroc, (auroc - low, high - auroc), fmt="o", color=BLUE, label=tr("AUROC on the test")
    )
    axes.plot(year, slope, "x", color=VERMILION, label=tr("Slope alone"))
    axes.axhline(0.5, linestyle="--", color=GREY, linewidth=0.8, label=tr("Guessing"))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.xaxis.set_major_formatter(lambda value, _: str(round(value)))
    axes.set_ylabel(tr("AUROC"))
    axes.grid(axis="y")
    figure.legend(loc="outside upper center", ncols=3)
