"""The table and plots of a map's zones."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from engine.figures.content import Plot, Table
from engine.figures.palette import GREY, VERMILION
from engine.modelling.zone_rules import LEVEL_GROUND
from engine.project import Style
from engine.text import number, sentences, tr
from engine.workflow.kinds.maps import MapRecord, Zone


def zone_content(record: MapRecord, style: Style) -> list[Table | Plot]:
    zones, is_validated = record.zones, record.score is not None
    caption = sentences(
        tr("Shares leave out level ground and water.") if record.level_km2 else None,
        tr(
            "The landslides kept aside show what to expect of new landslides. Each was scored by a model "
            "trained without its region."
        )
        if is_validated
        else None,
        tr(
            "The last two columns count the mapped landslides by the map's values. On the map itself, all "
            "of them are in the highest zone."
        )
        if record.landslides_km2
        else None,
        tr("These columns are too optimistic, because the model was trained on those landslides.")
        if record.inventories
        else None,
    )
    content: list[Table | Plot] = [zone_table(zones, caption, with_surveyed=record.is_partly_surveyed)]
    if is_validated:
        content.append(shares_plot(zones))
    colours = [zone.colour for zone in style.classes if zone.value != LEVEL_GROUND]
    draw = partial(_draw_values, record.histogram, record.breaks, colours)
    caption = tr("Lines mark where each zone begins.")
    return [*content, Plot("values", tr("Values and zones"), draw, caption, in_report=False)]


def zone_table(zones: Sequence[Zone], caption: str = "", *, with_surveyed: bool = True) -> Table:
    columns: list[tuple[str, Callable[[Zone], float | None], int, int | None]] = [
        (tr("Area (km²)"), lambda zone: zone.area_km2, 1, 2),
        (tr("Area (%)"), lambda zone: zone.area_share, 100, 1),
        (tr("Surveyed area (%)"), lambda zone: zone.surveyed_share if with_surveyed else None, 100, 1),
        (tr("Landslides kept aside (%)"), lambda zone: zone.unseen_share, 100, 1),
        (tr("Landslides"), lambda zone: zone.landslides, 1, None),
        (tr("Landslide area (%)"), lambda zone: zone.landslide_area_share, 100, 1),
    ]
    rows = [
        {
            tr("Zone"): str(zone.label),
            tr("Values"): tr("{low:.2f} to {high:.2f}", low=zone.from_, high=zone.to),
        }
        | {
            name: round(value * times, digits)
            for name, of, times, digits in columns
            if (value := of(zone)) is not None
        }
        for zone in reversed(zones)
    ]
    return Table("zones", tr("Zones"), pd.DataFrame(rows), caption)


def shares_plot(zones: Sequence[Zone]) -> Plot:
    caption = tr(
        "On a useful map, the share of landslides is much larger than the share of area in the high zones, "
        "and small in the low zones."
    )
    return Plot(
        "zone-shares", tr("Area and landslides by zone"), partial(_draw_shares, zones), caption, (6.4, 2.8)
    )


def _draw_shares(zones: Sequence[Zone], figure: Figure) -> None:
    axes, places = figure.subplots(), np.arange(len(zones))
    for shift, shares, label, colour in (
        (-0.2, [zone.surveyed_share or 0 for zone in zones], tr("Surveyed area"), GREY),
        (0.2, [zone.unseen_share or 0 for zone in zones], tr("Landslides kept aside for testing"), VERMILION),
    ):
        bars = axes.bar(places + shift, shares, 0.38, color=colour, label=label)
        axes.bar_label(bars, fmt=lambda share: number(share, ".0%"), padding=1, fontsize=7.5)
    ranges = [f"{number(zone.from_, '.2f')}–\n{number(zone.to, '.2f')}" for zone in zones]
    axes.set_xticks(places, ranges if len(zones) > 5 else [str(zone.label) for zone in zones])
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.margins(y=0.12)
    figure.legend(loc="outside upper center", ncols=2)


def _draw_values(
    counts: Sequence[int], breaks: Sequence[float], colours: Sequence[str], figure: Figure
) -> None:
    axes, middles = figure.subplots(), (np.arange(len(counts)) + 0.5) / len(counts)
    fills = [colours[zone] for zone in np.searchsorted(breaks, middles)]
    axes.bar(
        middles, np.divide(counts, sum(counts)), 1 / len(counts), color=fills, edgecolor=GREY, linewidth=0.3
    )
    for limit in breaks:
        axes.axvline(limit, color=GREY, linewidth=0.8)
    axes.set(xlim=(0, 1), xlabel=tr("Susceptibility"), ylabel=tr("Share of the ranked area"))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=1))
