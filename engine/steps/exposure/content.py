"""Exposure's tables and plot."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from engine.figures.content import Plot, Table
from engine.figures.reach import draw_exposed
from engine.project import Item, Project
from engine.steps.exposure.layers import DISTRICTS_FILE, REPORTED_DISTRICTS, SUMS
from engine.steps.exposure.wording import digits, highly_exposed_means
from engine.text import sentences, tr
from engine.workflow.kinds import EXPOSURE
from engine.workflow.kinds.runout import ExposureRecord, Measure


def content(project: Project, item: Item) -> list[Table | Plot]:
    record = EXPOSURE.read(item)
    shown = _by_district(project, item, record) if record.districts else []
    titles = {
        "zoning": tr("Assets by zone"),
        "susceptibility": tr("Assets by susceptibility zone"),
        "reach": tr("Assets by reach zone"),
    }
    caption = tr("A building counts in the worst zone that it touches. Lines are cut where the zone changes.")
    for key, by_zone in record.maps.items():
        rows = [[str(zone.zone), *zone.amounts] for zone in by_zone.zones]
        frame = _rounded(rows, [tr("Zone"), *map(_heading, record.measures)], record.measures)
        decides = key == "zoning" or "zoning" not in record.maps
        shown.append(Table(f"{key}-zones", titles[key], frame, caption, in_report=decides))
    return shown


def _heading(measure: Measure) -> str:
    return measure.measure[:1].upper() + measure.measure[1:]


def _rounded(rows: list[list[Any]], columns: list[str], measures: Sequence[Measure]) -> pd.DataFrame:
    """Each row is a name, and then a value of each of the `measures`."""
    places = [digits(measure) or None for measure in measures]
    return pd.DataFrame([[name, *map(round, values, places)] for name, *values in rows], columns=columns)


def _by_district(project: Project, item: Item, record: ExposureRecord) -> list[Table | Plot]:
    stored, lead = json.loads(project.path(item, DISTRICTS_FILE).read_bytes()), record.measures[0]
    columns = [tr("Village or district")]
    for name in map(_heading, record.measures):
        columns += [
            tr("{things}, highly exposed", things=name),
            tr("{things}, exposed", things=name),
            tr("{things}, in all", things=name),
        ]
    rows: list[list[Any]] = [
        [tr("Outside all districts") if name is None else name, *values] for name, *values in stored["data"]
    ]
    frame = _rounded(rows, columns, [measure for measure in record.measures for _ in SUMS])
    brief = frame.iloc[:REPORTED_DISTRICTS, [0, 1, 2, 3, *range(4, len(columns), len(SUMS))][:6]]
    if len(stored["columns"]) > len(columns):
        unmapped = [round(row[-1], digits(lead) or None) for row in rows]
        for table in (frame, brief):
            table.insert(1 + len(SUMS), tr("Not mapped"), unmapped[: len(table)])
    caption = sentences(tr("The most exposed come first."), highly_exposed_means(record))
    sums = np.array([(one.highly_exposed, one.exposed, one.total) for one in record.districts])
    draw = partial(
        draw_exposed, names=[one.name for one in record.districts], sums=sums, axis_label=_heading(lead)
    )
    return [
        Table("worst-districts", tr("The most exposed places"), brief, caption),
        Plot("districts", tr("Exposure by place"), draw, caption, size=(6.4, 1.2 + 0.2 * len(sums))),
        Table("all-districts", tr("Every village or district"), frame, caption, in_report=False),
    ]
