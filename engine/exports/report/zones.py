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
    Care.AVOID: msg("Build elsewhere if possible. If not, ask for an investigation of the slope first."),
    Care.INSPECT: msg("Ask a geologist to inspect the site before building or cutting a slope."),
    Care.TAKE_CARE: msg("Take care with cuts, fills and drainage. Ask for an inspection of large works."),
    Care.ORDINARY: msg("Take normal care. Look at the slopes above, because debris can come from there."),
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
        tr("This advice is not valid while the warning applies.")
        if composer.warnings
        else tr("Local rules have priority."),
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
            "How common landslides are in each zone, compared with the whole surveyed area. Only landslides "
            "kept aside for testing are counted. The care is a general suggestion. Local rules have "
            "priority."
        ),
        pd.DataFrame(
            rows, columns=[tr("Zone"), tr("Landslides, compared with the average"), tr("Suggested care")]
        ),
    )
