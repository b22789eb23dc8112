"""A test's tables and plots."""

import json

from engine.figures.content import Plot, Table
from engine.figures.models import draw_rates, draw_roc
from engine.maps.content import shares_plot, zone_table
from engine.project import Item, Project
from engine.steps.test.settings import CURVES_FILE
from engine.text import tr
from engine.workflow.kinds import TEST


def content(project: Project, item: Item) -> list[Table | Plot]:
    curves, record = json.loads(project.path(item, CURVES_FILE).read_bytes()), TEST.read(item)
    names = tr("The map") if record.map else tr("The model of the earlier landslides"), tr("Slope alone")
    rates, roc = (dict(zip(names, curves[kind], strict=True)) for kind in ("rates", "roc"))
    caption = tr("The higher the curve, the more of the test's landslides a small share of the ground holds.")
    by_zone: list[Table | Plot] = (
        [shares_plot(record.zones), zone_table(record.zones)] if record.zones else []
    )
    return [
        Plot("rates", tr("Prediction rate"), lambda figure: draw_rates(figure, rates), caption),
        *by_zone,
        Plot("roc", tr("ROC curve"), lambda figure: draw_roc(figure, roc), in_report=False),
    ]
