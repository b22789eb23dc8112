"""Tables and plots of an inventory that has been split into sources and runouts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from engine.figures.content import Plot, Table, two_digits
from engine.figures.palette import BLUE, GREY, RUNOUT, SOURCE, VERMILION
from engine.text import msg, number, tr

if TYPE_CHECKING:
    from engine.separation.closeup import Closeup

MEASURES = {
    "source_m2": msg("Source area (m²)"),
    "source_pct": msg("Source share (%)"),
    "runout_m": msg("Runout length (m)"),
    "corridor_m": msg("Corridor width (m)"),
    "drop_m": msg("Drop (m)"),
    "reach_deg": msg("Reach angle (°)"),
}
MOST_DOTS = 5_000


def measures_table(landslides: pd.DataFrame) -> Table:
    spread = landslides[list(MEASURES)].astype(float).quantile([0.1, 0.5, 0.9]).T.map(two_digits)
    spread.columns = [tr("Lowest tenth"), tr("Median"), tr("Highest tenth")]
    spread.insert(0, tr("Quantity"), list(map(str, MEASURES.values())))
    return Table(
        "measures",
        tr("Measurements of the landslides"),
        spread,
        tr("10% of the landslides are below the first value, and 10% are above the last."),
    )


def shares_plot(landslides: pd.DataFrame) -> Plot:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for label, origins, colour in (
            (tr("Automatic"), ("default", "learned"), GREY),
            (tr("Mapped"), ("mapped",), BLUE),
            (tr("Corrected"), ("corrected",), VERMILION),
        ):
            group = landslides[landslides["split_by"].isin(origins)]
            group = group.iloc[:: len(group) // MOST_DOTS + 1]
            if len(group):
                area = 100 * group["source_m2"] / group["source_pct"]
                size = 14 if len(group) < 500 else 4
                axes.scatter(area, group["source_pct"], size, colour, alpha=0.7, linewidths=0, label=label)
        if len(axes.collections) > 1:
            axes.legend(loc="upper right")
        axes.set(xscale="log", ylim=(0, 102), xlabel=tr("Landslide area (m²)"), ylabel=tr("Source share (%)"))
        axes.xaxis.set(
            major_formatter=FuncFormatter(lambda value, _: number(value, ",.10g")),
            minor_formatter=NullFormatter(),
        )
        axes.grid(True)

    return Plot(
        "shares",
        tr("How much of each landslide is source"),
        draw,
        tr("Each dot is a landslide."),
        in_report=False,
    )


def profile_plot(closeup: Closeup) -> Plot:
    def draw(figure: Figure) -> None:
        profile, facts = closeup.long_profile(), closeup.facts
        distance, cut = profile["distance"], facts["length_m"] - facts["runout_m"]
        side, plan = figure.subplots(2, sharex=True, height_ratios=(2.6, 1))
        along = np.sort(np.append(distance, np.clip(cut, distance[0], distance[-1])))
        height, width = (np.interp(along, distance, profile[name]) for name in ("height", "width"))
        floor = height.min() - 0.08 * max(np.ptp(height), 1)
        for label, colour, stretch in (
            (tr("Source"), SOURCE, along <= cut),
            (tr("Runout"), RUNOUT, along >= cut),
        ):
            if stretch.sum() > 1:
                look: dict[str, Any] = {"color": colour, "alpha": 0.45, "linewidth": 0}
                side.fill_between(along[stretch], floor, height[stretch], label=label, **look)
                side.plot(along[stretch], height[stretch], color=colour, linewidth=2)
                plan.fill_between(along[stretch], width[stretch], **look)
        if profile["channel"].any():
            confined = np.where(profile["channel"], profile["height"], np.nan)
            side.plot(distance, confined, color=BLUE, linewidth=4, label=tr("In a channel"))
        if np.isfinite(facts["reach_deg"]):
            label = tr("Reach angle {degrees:.0f}°", degrees=facts["reach_deg"])
            side.plot(along[[0, -1]], height[[0, -1]], "--", color=GREY, linewidth=1, label=label)
            side.set_ylim(bottom=floor)
        side.legend(loc="upper right", ncols=2, columnspacing=1, handlelength=1.4)
        side.set_ylabel(tr("Height (m)"))
        side.ticklabel_format(useOffset=False)
        plan.set(
            xlabel=tr("Distance from the crown (m)"), ylabel=tr("Width (m)"), xlim=(0, facts["length_m"])
        )
        plan.set_ylim(bottom=0)
        figure.align_ylabels()

    return Plot(
        "long-profile",
        tr("Long profile"),
        draw,
        tr("Along the middle of the landslide, from its highest head."),
    )
