"""A reach's tables and plot."""

from functools import partial

import pandas as pd

from engine.figures.content import Plot, Table
from engine.figures.reach import draw_lengths
from engine.inventory.movements import LABELS, NO_KIND
from engine.project import Item, Project
from engine.reach.rule import GRADES, LOW, Rule
from engine.steps.reach.layers import HELD_OUT_FILE, ZONES
from engine.text import sentences, tr
from engine.workflow.kinds import REACH


def content(project: Project, item: Item) -> list[Table | Plot]:
    record = REACH.read(item)
    rules = [Rule(record.angle, record.spread, record.length).at_grade(grade) for grade in reversed(GRADES)]
    areas = record.zone_km2[:0:-1]
    zones = pd.DataFrame(
        {
            tr("Zone"): [str(zone.label) for zone in ZONES],
            tr("Reach angle (°)"): [None, *(rule.angle for rule in rules)],
            tr("Area (km²)"): [round(area, 2) for area in areas],
            tr("Share of the DEM (%)"): [round(100 * area / sum(record.zone_km2), 1) for area in areas],
        }
    )
    if record.by_movement:
        zones = zones.drop(columns=tr("Reach angle (°)"))
    elif record.length:
        zones.insert(
            2,
            tr("Longest runout (m)"),
            pd.array([None, *(round(rule.length or 0) for rule in rules)], "Int64"),
        )
    title, caption = (
        tr("Source and runout zones"),
        tr(
            "Even debris of low mobility reaches the high grade. Only very mobile debris reaches the low "
            "grade."
        ),
    )
    if not record.held_out:
        return [Table("zones", title, zones, caption)]
    zones[tr("Mapped runout covered (%)")] = [
        None,
        *(round(100 * fit.coverage) for fit in record.grades[::-1]),
    ]
    halves = pd.DataFrame(
        {
            tr("Half"): fit.half or half,
            tr("Landslides"): fit.flows,
            tr("Reach angle (°)"): fit.angle,
            tr("Spread (°)"): fit.spread,
            tr("Runout covered (%)"): round(100 * fit.coverage),
            tr("Area ratio"): round(fit.area_ratio, 1),
            tr("Length error (m)"): round(fit.length_error_m),
            tr("Too short (%)"): round(100 * fit.too_short),
        }
        for half, fit in enumerate(record.halves, 1)
    )
    if any(limits := [fit.length for fit in record.halves]):
        halves.insert(4, tr("Longest runout (m)"), limits)
    if record.by_movement:
        halves.insert(0, tr("Kind"), [str(LABELS[fit.movement or NO_KIND]) for fit in record.halves])
    tests = pd.read_csv(project.path(item, HELD_OUT_FILE))
    tests = tests[tests["grade"] == LOW]
    return [
        Table(
            "zones",
            title,
            zones,
            sentences(caption, tr("The coverage of each grade includes the higher grades.")),
        ),
        Table(
            "held-out",
            tr("Fit on landslides kept aside"),
            halves,
            tr(
                "Each half of the landslides was tested with the values calibrated on the other half. The "
                "error in length is the median. Too short means more than 10% too short."
            ),
            in_report=False,
        ),
        Plot(
            "lengths",
            tr("Reach against mapped length"),
            partial(draw_lengths, mapped=tests["mapped_m"].to_numpy(), reached=tests["reach_m"].to_numpy()),
            tr(
                "Each dot is a landslide left out of the calibration. Below the line, it travelled beyond "
                "the reach."
            ),
        ),
    ]
