"""The table and plots of a map's zones."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from engine.figures.content import Plot, Table
from engine.figures.palette import GREY, VERMILION
from engine.project import Style

Zones = Sequence[Mapping[str, Any]]

HEADINGS = {
    "area_km2": ("Area (km²)", 1, 2),
    "area_share": ("Area (%)", 100, 1),
    "surveyed_share": ("Surveyed ground (%)", 100, 1),
    "unseen_share": ("Unseen landslides (%)", 100, 1),
    "landslides": ("Landslides", 1, 0),
    "landslide_area_share": ("Landslide area (%)", 100, 1),
}


def zone_content(summary: Mapping[str, Any], style: Style) -> list[Table | Plot]:
    zones = summary["zones"]
    caption = (
        "Unseen landslides are what to expect of new ones: each was scored by a model that had not seen its region. "
        "The last two columns flatter the model, which learned from those landslides."
    )
    content: list[Table | Plot] = [zone_table(zones, caption if "unseen_share" in zones[0] else "")]
    if "unseen_share" in zones[0]:
        content.append(shares_plot(zones))
    draw = partial(draw_values, summary["histogram"], summary["breaks"], [c.colour for c in style.classes])
    return [
        *content,
        Plot("values", "Values and zones", draw, "Lines mark where each zone begins.", in_report=False),
    ]


def zone_table(zones: Zones, caption: str = "") -> Table:
    all_surveyed = all(zone.get("surveyed_share") == zone.get("area_share") for zone in zones)
    rows = [
        {"Zone": zone["label"], "Values": f"{zone['from']:.2f} to {zone['to']:.2f}"}
        | {
            name: round(zone[key] * times, digits)
            for key, (name, times, digits) in HEADINGS.items()
            if key in zone and not (all_surveyed and key == "surveyed_share")
        }
        for zone in reversed(zones)
    ]
    return Table("zones", "Zones", pd.DataFrame(rows), caption)


def shares_plot(zones: Zones) -> Plot:
    caption = (
        "A useful map has far more than its share of the landslides in the high zones, and few in the low."
    )
    return Plot(
        "zone-shares", "Area and landslides by zone", partial(draw_shares, zones), caption, (6.4, 2.8)
    )


def draw_shares(zones: Zones, figure: Figure) -> None:
    axes, places = figure.subplots(), np.arange(len(zones))
    for shift, key, label, colour in (
        (-0.2, "surveyed_share", "Surveyed ground", GREY),
        (0.2, "unseen_share", "Landslides the model had not seen", VERMILION),
    ):
        bars = axes.bar(places + shift, [zone[key] for zone in zones], 0.38, color=colour, label=label)
        axes.bar_label(bars, fmt="{:.0%}", padding=1, fontsize=7.5)
    axes.set_xticks(places, [zone["label"].replace(" to ", "–\n") for zone in zones])
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.margins(y=0.12)
    figure.legend(loc="outside upper center", ncols=2)


def draw_values(
    counts: Sequence[int], breaks: Sequence[float], colours: Sequence[str], figure: Figure
) -> None:
    axes, middles = figure.subplots(), (np.arange(len(counts)) + 0.5) / len(counts)
    fills = [colours[zone] for zone in np.searchsorted(breaks, middles)]
    axes.bar(
        middles, np.divide(counts, sum(counts)), 1 / len(counts), color=fills, edgecolor=GREY, linewidth=0.3
    )
    for limit in breaks:
        axes.axvline(limit, color=GREY, linewidth=0.8)
    axes.set(xlim=(0, 1), xlabel="Susceptibility", ylabel="Share of the area")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=1))
