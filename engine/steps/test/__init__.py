"""The test step: a map against later or independent landslides."""

import json

from engine.figures.content import Plot, Table
from engine.project import Item, Project
from engine.steps.test import wording
from engine.steps.test.run import CURVES_FILE, score
from engine.steps.test.settings import TestSettings, inputs
from engine.workflow.step import Step


def present(project: Project, item: Item) -> list[Table | Plot]:
    from engine.figures.models import draw_rates, draw_roc  # loads matplotlib
    from engine.figures.zones import shares_plot, zone_table

    curves, zones = json.loads(project.path(item, CURVES_FILE).read_bytes()), item.summary["zones"]
    rates, roc = (
        dict(zip(("The model", "Slope alone"), curves[kind], strict=True)) for kind in ("rates", "roc")
    )
    caption = "The higher the curve, the more of the test's landslides a small share of the area holds."
    by_zone: list[Table | Plot] = [shares_plot(zones), zone_table(zones)] if zones else []
    return [
        Plot("rates", "Prediction rate", lambda figure: draw_rates(figure, rates), caption),
        *by_zone,
        Plot("roc", "ROC curve", lambda figure: draw_roc(figure, roc), in_report=False),
    ]


STEP = Step(
    "test",
    "Test on other landslides",
    "Scores the map on landslides that came later or were mapped by someone else: the sternest check there is. "
    "One dated inventory can be split instead.",
    "test",
    TestSettings,
    inputs,
    score,
    present,
    wording.method,
)
