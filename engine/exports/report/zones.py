"""The table that says what to do in each zone."""

import pandas as pd

from engine.exports.report.composer import Composer
from engine.exports.wording import warnings_on
from engine.modelling.zone_rules import Care, care_by_zone
from engine.project import Item
from engine.text import msg, number, tr
from engine.text.phrases.maps import LEVEL
from engine.workflow.kinds import MAP, ZONING
from engine.zoning.shares import whole_percentages

ADVICE = {
    Care.AVOID: msg("Build elsewhere if there is a choice. If not, have the slope investigated first."),
    Care.INSPECT: msg("Have a geologist inspect the site before building or cutting."),
    Care.TAKE_CARE: msg("Take care with cuts, fills and drainage. Have large works inspected."),
    Care.ORDINARY: msg("Ordinary care. Look at the slopes above, since debris can arrive from there."),
}


def zoning_table(composer: Composer, item: Item) -> None:
    record = ZONING.read(item)
    areas = [one.area_km2 for one in record.classes]
    percent, digits = whole_percentages(areas), 2 if sum(areas) < 50 else 1
    shown = [one for one in reversed(record.classes) if one.area_km2 or one in record.ranked]

    def text(value: float, digits: int, exact: float) -> str:
        return (
            f"<{number(10**-digits, f'.{digits}f')}" if exact and not value else number(value, f",.{digits}f")
        )

    rows = [
        (
            str(one.label),
            text(round(one.area_km2, digits), digits, one.area_km2),
            text(percent[one.zone], 0, one.area_km2),
            str(one.advice),
        )
        for one in shown
    ]
    composer.table(
        tr("What to do in each zone"),
        tr("This advice does not hold while the warning stands.")
        if composer.warnings
        else tr("Local rules come first."),
        pd.DataFrame(rows, columns=[tr("Zone"), tr("Area (km²)"), tr("Share (%)"), tr("Advice")]),
        colours=[one.colour for one in shown],
    )


def zone_meanings(composer: Composer, item: Item) -> None:
    """Only for a map whose score can be believed, and by the landslides that its model had not seen."""
    record = MAP.read(item)
    is_doubted = warnings_on(composer.project, item) or item.name in composer.of_earlier_method
    if is_doubted or not (record.score and record.score.can_stand_alone):
        return
    ratios = {
        str(zone.label): (zone.unseen_share or 0) / zone.surveyed_share
        for zone in record.zones
        if zone.surveyed_share
    }
    rows = [
        (label, tr("{times:.1f} times", times=ratio), str(ADVICE[care]))
        for (label, ratio), care in zip(ratios.items(), care_by_zone(list(ratios.values())), strict=True)
    ][::-1]
    if record.level_km2:
        rows.append((str(LEVEL), "", str(ADVICE[Care.ORDINARY])))
    composer.table(
        tr("What the zones mean"),
        tr(
            "How common landslides that the model had not seen are in each zone, against the surveyed ground as a "
            "whole. The care is a general suggestion; local rules come first."
        ),
        pd.DataFrame(rows, columns=[tr("Zone"), tr("Landslides, against the average"), tr("Suggested care")]),
    )
