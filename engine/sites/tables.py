"""A list of sites, and the stretches of roads, as tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.grid import Grid
from engine.progress import Progress
from engine.sites.answer import SiteAnswer, SiteFinder
from engine.sites.places import OffTheMapError, Site, position
from engine.sites.roads import Stretch
from engine.sites.wording import reason, rounded
from engine.text import number, tr
from engine.workflow.kinds.zoning import ZoningRecord
from engine.zoning.rules import NOT_ASSESSED, SEVERITY

BRIEF_COLUMNS = 6
"""Of the table of sites: those that fit a page."""
WORST_ZONE_COLUMN = 3
"""Of the table of roads. A page has no room for it."""


@dataclass(frozen=True)
class Unanswered:
    site: Site
    label: str
    cause: str


def answer_all(
    finder: SiteFinder, sites: Sequence[Site], progress: Progress
) -> list[SiteAnswer | Unanswered]:
    """In the list's order. One bad row does not stop the others, and none is dropped."""

    def answer(site: Site) -> SiteAnswer | Unanswered:
        if site.shape.is_empty or not np.isfinite(site.shape.bounds).all():
            return Unanswered(site, tr("No answer"), tr("The list gives no position for it."))
        try:
            return finder.answer(site)
        except InputError as error:
            if error.field != "at":
                raise
            label = tr("Outside the map") if isinstance(error, OffTheMapError) else tr("No answer")
            return Unanswered(site, label, error.cause)

    return [answer(site) for site in progress.each(sites)]


def sites_table(answers: Sequence[SiteAnswer | Unanswered]) -> pd.DataFrame:
    def row(one: SiteAnswer | Unanswered) -> tuple[object, ...]:
        if isinstance(one, Unanswered):
            return one.site.name, one.label, None, None, None, None, one.cause, "", ""
        return (
            one.site.name,
            str(one.zone.label),
            None if one.found.stability is None else round(100 * one.found.stability),
            round(rounded(one.landslides[0].distance)) if one.landslides else None,
            round(rounded(one.section.rise)),
            round(one.section.angle),
            reason(one),
            str(one.zone.advice),
            position(one.grid, *one.found.spot),
        )

    numbers = tr("Zone kept (%)"), tr("Nearest landslide (m)"), tr("Slope above (m)"), tr("Its angle (°)")
    headings = tr("Site"), tr("Zone"), *numbers, tr("Reason"), tr("Advice"), tr("Place")
    return pd.DataFrame(map(row, answers), columns=headings).astype(dict.fromkeys(numbers, "Int64"))


def roads_table(stretches: Sequence[Stretch], record: ZoningRecord, grid: Grid) -> pd.DataFrame:
    zones = sorted(range(len(record.classes)), key=lambda zone: -SEVERITY[zone])
    if not any(one.metres[NOT_ASSESSED] for one in stretches):
        zones.remove(NOT_ASSESSED)
    rows = [
        (
            rank,
            one.road,
            tr(
                "{start} to {end}",
                start=number(one.start / 1000, "g"),
                end=number(round((one.start + one.shape.length) / 1000, 2), "g"),
            ),
            str(record.classes[one.zone].label),
            *one.metres[zones].round().astype(int),
            position(grid, one.shape.coords[0][0], one.shape.coords[0][1], 4),
        )
        for rank, one in enumerate(stretches, 1)
    ]
    lengths = [tr("{zone} (m)", zone=record.classes[zone].label) for zone in zones]
    return pd.DataFrame(
        rows, columns=[tr("Rank"), tr("Road"), tr("Kilometre"), tr("Worst zone"), *lengths, tr("Starts at")]
    )
