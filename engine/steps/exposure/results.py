"""Exposure in colours, words, tables and a plot."""

import json
from collections.abc import Iterable
from functools import partial
from typing import Any

from engine.figures.content import Plot, Table
from engine.figures.palette import EXPOSURE_COLOURS, GREY, YELLOW
from engine.project import Category, Item, Project, Style
from engine.text import listed

DISTRICTS_FILE = "districts.json"
SUMS = {"highly_exposed": "highly exposed", "exposed": "exposed", "total": "in all"}
LEVELS = dict(zip((2, 1, 0, -1), (*EXPOSURE_COLOURS, "Not mapped"), strict=True))
REPORTED_DISTRICTS = 15


def _shapes(labels: Iterable[str], colours: tuple[str, ...], fill: float) -> Style:
    classes = (Category(value=label, label=label, colour=c) for label, c in zip(labels, colours, strict=True))
    return Style(kind="shapes", field="exposure", fill=fill, classes=tuple(classes))


ASSET_STYLE = _shapes(LEVELS.values(), (*EXPOSURE_COLOURS.values(), YELLOW), 0.9)
DISTRICT_STYLE = _shapes(
    ("Over 50%", "20 to 50%", "Up to 20%", "None", "Not mapped", "Nothing to count"),
    ("#662506", "#cc4c02", "#fec44f", "#a6d4f0", "#332288", GREY),
    0.3,
)


def _amount(value: float, measure: dict[str, Any]) -> str:
    return f"{value:,.{_digits(measure)}f}"


def _digits(measure: dict[str, Any]) -> int:
    return int(measure["unit"] == "km" or (measure["total"] < 1000 and measure["total"] % 1 > 0))


def _meaning(summary: dict[str, Any], level: str) -> str:
    places = []
    if zoning := summary["maps"].get("susceptibility"):
        places.append(f"on ground whose susceptibility is {listed(zoning[level], last='or').lower()}")
    if "reach" in summary["maps"]:
        places.append(f"within the {'' if level == 'exposed' else 'high '}reach of debris")
    return ", or ".join(places)


def verdict(summary: dict[str, Any]) -> str:
    measures, lead = summary["measures"], summary["measures"][0]
    exposed = [f"{_amount(m['exposed'], m)} of {_amount(m['total'], m)} {m['noun']}" for m in measures]
    sentences = [f"{listed(exposed)} are exposed: they lie {_meaning(summary, 'exposed')}."]
    worst = [district for district in summary["districts"][:3] if district["highly_exposed"]]
    if worst:
        named = [f"{district['name']} ({_amount(district['highly_exposed'], lead)})" for district in worst]
        sentences.append(f"The most highly exposed {lead['noun']} are in {listed(named)}.")
    if unmapped := [f"{_amount(m['unmapped'], m)} {m['noun']}" for m in measures if m["unmapped"] >= 0.05]:
        sentences.append(f"Nothing is known of {listed(unmapped)}, where the map is empty.")
    return " ".join([*sentences, "These are places to inspect first, not a forecast of losses."])


def numbers(summary: dict[str, Any]) -> list[tuple[str, str]]:
    def share(m: dict[str, Any], level: str) -> str:
        return f"{m[level] / (m['total'] - m['unmapped'] or 1):.0%}" + " of those mapped" * bool(
            m["unmapped"]
        )

    return [
        (f"{SUMS[level].capitalize()}: {m['noun']}", f"{_amount(m[level], m)} ({share(m, level)})")
        for m in summary["measures"]
        for level in ("highly_exposed", "exposed")
    ]


def present(project: Project, item: Item) -> list[Table | Plot]:
    import numpy as np
    import pandas as pd

    from engine.figures.reach import draw_exposed

    summary, measures = item.summary, item.summary["measures"]
    headings = [m["measure"][:1].upper() + m["measure"][1:] for m in measures]

    def tidy(rows: list[list[Any]], columns: list[str], each: int) -> pd.DataFrame:
        digits = [_digits(m) for m in measures for _ in range(each)]
        return pd.DataFrame(
            [
                [name, *(round(v, d or None) for v, d in zip(values, digits, strict=True))]
                for name, *values in rows
            ],
            columns=columns,
        )

    shown: list[Table | Plot] = []
    if districts := summary["districts"]:
        stored = json.loads(project.path(item, DISTRICTS_FILE).read_bytes())
        columns = [
            stored["columns"][0],
            *(f"{heading}, {kind}" for heading in headings for kind in SUMS.values()),
        ]
        frame = tidy([row[: len(columns)] for row in stored["data"]], columns, len(SUMS))
        caption = f"The worst first. Highly exposed assets lie {_meaning(summary, 'highly_exposed')}."
        brief = frame.iloc[:REPORTED_DISTRICTS, [0, 1, 2, 3, *range(4, len(columns), len(SUMS))][:6]]
        if len(stored["columns"]) > len(columns):
            unmapped = [round(row[-1], _digits(measures[0]) or None) for row in stored["data"]]
            for table in (frame, brief):
                table.insert(1 + len(SUMS), "Not mapped", unmapped[: len(table)])
        sums = np.array([[district[kind] for kind in SUMS] for district in districts])
        draw = partial(draw_exposed, names=[d["name"] for d in districts], sums=sums, axis_label=headings[0])
        shown += [
            Table("worst-districts", "The most exposed places", brief, caption),
            Plot("districts", "Exposure by place", draw, caption, size=(6.4, 1.2 + 0.2 * len(districts))),
            Table("all-districts", "Every village or district", frame, caption, in_report=False),
        ]
    for key, zoning in summary["maps"].items():
        frame = tidy([[zone["zone"], *zone["amounts"]] for zone in zoning["zones"]], ["Zone", *headings], 1)
        caption = "A building counts in the worst zone that it touches; lines are cut where the zone changes."
        shown.append(Table(f"{key}-zones", f"Assets by {key} zone", frame, caption))
    return shown


def method(project: Project, item: Item) -> str:
    return (
        "Each point and polygon was given the worst zone that it touches, and lines were cut where they change "
        f"zone, to a quarter of a cell. Assets count as exposed {_meaning(item.summary, 'exposed')}, and as "
        f"highly exposed {_meaning(item.summary, 'highly_exposed')}. How well they would withstand a landslide "
        "was not assessed."
    )
