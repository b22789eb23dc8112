"""Any map in plain words, from its record."""

from collections.abc import Sequence

from engine.maps import scores
from engine.maps.standing import warnings_of
from engine.project import Item, Project
from engine.text import Message, hint, msg, number, quantity, quoted, tr
from engine.workflow.description import Description
from engine.workflow.kinds import MAP
from engine.workflow.kinds.maps import MapRecord
from engine.workflow.kinds.zoning import ZoningRecord
from engine.zoning.shares import whole_percentages

ZONINGS = {
    "natural-breaks": msg("Natural breaks"),
    "quantile": msg("Equal areas (quantiles)"),
    "equal-interval": msg("Equal intervals"),
    "landslide-share": msg("Shares of the landslides"),
}


def zoning_label(record: MapRecord) -> Message:
    if record.zoning == "expected-share":
        return msg("Expected shares of new landslides")
    return ZONINGS[record.zoning]


def share_text(share: float) -> str:
    if 0 < share < 0.001:
        return tr("under {share:.1%}", share=0.001)
    return number(share, ".1%" if 0 < share < 0.01 else ".0%")


def describe_map(project: Project, item: Item) -> Description:
    record = MAP.read(item)
    score, details = record.score, []
    numbers = [(tr("Model"), record.model)] if record.model else []
    if score:
        numbers.append((tr("AUROC, spatial folds"), scores.with_interval(score.skill)))
        if score.skill.is_weak and not score.skill.is_guesswork:
            details += [scores.graded(score.skill), tr("So the map is only a rough guide.")]
        details += scores.only_regional(score.skill)
        details += [scores.rests_on(record.basis)] if record.basis else []
    elif record.basis:
        details += scores.without_score(record.basis)
    elif record.model:
        details += [
            tr("The model was trained in another area, so its score is not valid here."),
            hint(tr("Test the map on local landslides.")),
        ]
    else:
        details += [tr("The map has no score of its own."), hint(tr("Test it on mapped landslides."))]
    if record.beyond_corridor:
        details.append(
            tr("The landslides were mapped only along a corridor, so no place outside it is classed as low.")
        )
    if record.outside_share and not record.least_slope:
        share = share_text(record.outside_share)
        details.append(tr("On {share} of the area the zone is unreliable.", share=share))
    elif record.outside_share and record.guesses_are_gaps:
        details.append(
            tr(
                "On {share} of the slopes the zone is unreliable, because a factor has no value there.",
                share=share_text(record.outside_share),
            )
        )
    elif record.outside_share:
        details.append(
            tr(
                "On {share} of the slopes the zone is unreliable, because the model was not trained on "
                "similar ground.",
                share=share_text(record.outside_share),
            )
        )
    details.append(
        tr("The values rank places from less to more susceptible. They are not a probability of failure.")
    )
    numbers.append((tr("Zones by"), str(zoning_label(record))))
    for label, km2 in (
        (tr("Mapped landslides, in the highest zone"), record.landslides_km2),
        (tr("Level ground or water"), record.level_km2),
    ):
        numbers += [(label, quantity(km2, "km²"))] if km2 else []
    empty = [zone.label for zone in record.zones if not zone.area_share]
    return Description(
        _high_zones(record),
        details,
        [*warnings_of(project, item), *(scores.suspicions(score) if score else ())],
        numbers,
        [tr("These zones have no cells: {names}.", names=quoted(empty))] if empty else [],
    )


def _high_zones(record: MapRecord) -> str:
    high = record.high_zones
    names, share = [zone.label for zone in high], sum(zone.area_share or 0 for zone in high)
    if not record.least_slope:
        return tr("The high zones ({names}) cover {share:.0%} of the area.", names=names, share=share)
    if not record.score or record.score.skill.is_guesswork:
        return tr("The high zones ({names}) cover {share:.0%} of the slopes.", names=names, share=share)
    held = sum(zone.unseen_share or 0 for zone in high)
    surveyed = sum(zone.surveyed_share or 0 for zone in high)
    if record.is_partly_surveyed and round(surveyed, 2) != round(share, 2):
        return tr(
            "The high zones ({names}) cover {share:.0%} of the slopes and {surveyed:.0%} of the surveyed "
            "slopes. They contain {held:.0%} of the landslides kept aside for testing.",
            names=names,
            share=share,
            surveyed=surveyed,
            held=held,
        )
    return tr(
        "The high zones ({names}) cover {share:.0%} of the slopes. They contain {held:.0%} of the "
        "landslides kept aside for testing.",
        names=names,
        share=share,
        held=held,
    )


def zone_shares(record: ZoningRecord, areas: Sequence[float]) -> list[str]:
    """Of a zoning's classes that have any of these `areas`, the worst first."""
    percent = whole_percentages(areas)
    return [
        tr("{percent}% is {zone}", percent=percent[one.zone], zone=one.label)
        if percent[one.zone]
        else tr("under 1% is {zone}", zone=one.label)
        for one in reversed(record.classes)
        if areas[one.zone]
    ]
