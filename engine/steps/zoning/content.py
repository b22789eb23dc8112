"""A zoning's tables."""

import pandas as pd

from engine.figures.content import Plot, Table
from engine.project import Item
from engine.steps.zoning.classes import as_rows
from engine.steps.zoning.settings import ZoningSettings
from engine.text import tr
from engine.workflow.kinds import ZONING
from engine.zoning.shares import whole_percentages


def content(item: Item) -> list[Table | Plot]:
    assert item.recipe
    record = ZONING.read(item)
    percent = whole_percentages([one.area_km2 for one in record.classes])
    shown = [one for one in reversed(record.classes) if one.area_km2 or one in record.ranked]

    def percentages(shares: list[float | None]) -> pd.api.extensions.ExtensionArray:
        return pd.array([None if share is None else round(100 * share) for share in shares], "Int64")

    zones = pd.DataFrame(
        {
            tr("Zone"): [str(one.label) for one in shown],
            tr("Area (km²)"): [round(one.area_km2, 2) for one in shown],
            tr("Area (%)"): [percent[one.zone] for one in shown],
            tr("New landslides expected (%)"): percentages([one.promised_share for one in shown]),
            tr("Zone is kept (%)"): percentages([one.stability for one in shown]),
        }
    ).dropna(axis="columns", how="all")
    advice = pd.DataFrame({tr("Zone"): zones[tr("Zone")], tr("Advice"): [str(one.advice) for one in shown]})
    scheme = pd.DataFrame(as_rows(ZoningSettings.parse(item.recipe.settings).scheme))
    tables: list[Table | Plot] = [
        Table(
            "zones",
            tr("Zones"),
            zones,
            tr("Debris and mapped landslides can raise the zone of a place, but never lower it."),
        ),
        Table("advice", tr("What to do in each zone"), advice, tr("Local rules have priority.")),
        Table(
            "classes",
            tr("Classes for another project"),
            scheme,
            tr("Export this as CSV for another project to load."),
            False,
        ),
    ]
    if record.overrides:
        rows = [
            (
                one.number,
                str(record.classes[one.zone].label),
                one.reason,
                one.author,
                one.date,
                round(100 * one.area_km2, 2),
            )
            for one in record.overrides
        ]
        headings = [tr("Number"), tr("Zone"), tr("Reason"), tr("Author"), tr("Date"), tr("Area (ha)")]
        tables.append(
            Table("overrides", tr("Zones set by the geologist"), pd.DataFrame(rows, columns=headings))
        )
    return tables
