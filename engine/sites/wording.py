"""A site's answer in plain words, the same in the window and on paper."""

import math

from engine.io.printable import one_line
from engine.sites.answer import NEARBY_M, NearLandslide, SiteAnswer
from engine.sites.factors import by_theme
from engine.sites.places import position
from engine.sites.zone import MODELLED
from engine.text import quantity, sentences, tr
from engine.text.compass import direction
from engine.zoning.rules import LOWEST, Reason

FIRM = 0.8
"""A zone that fewer of the resampled models give is in doubt."""
LEADING, WORTH_NAMING = 3, 0.15
"""So many factors each way, of those with this share of the strongest one's effect."""
SAME_HEIGHT_M = 5.0


def verdict(answer: SiteAnswer) -> str:
    if answer.site.name:
        return tr("{site}: {zone}", site=answer.site.name, zone=answer.zone.label)
    return tr("Zone: {zone}", zone=answer.zone.label)


def out_of_date(reason: str | None) -> str:
    said = tr("The zoning is out of date."), reason, tr("Update it before you rely on this answer.")
    return sentences(*said) if reason else ""


def findings(answer: SiteAnswer) -> list[tuple[str, str]]:
    said = (
        (tr("Advice"), str(answer.zone.advice)),
        (tr("Reason"), sentences(reason(answer), _reliability(answer), _extent(answer))),
        (tr("Stability of the zone"), _stability(answer)),
        (tr("Nearest landslides"), sentences(_survey(answer), _landslides(answer))),
        (tr("Slope above"), _slope(answer)),
        (tr("Main factors"), _factors(answer)),
        (tr("Place"), _place(answer)),
    )
    return [pair for pair in said if pair[1]]


def reason(answer: SiteAnswer) -> str:
    found = answer.found
    match found.reason:
        case Reason.LANDSLIDE if found.zone in found.shares or (
            answer.landslides and not answer.landslides[0].distance
        ):
            return tr("The site is on a mapped landslide. Ground that has moved can move again.")
        case Reason.LANDSLIDE:
            return tr(
                "The site is at the edge of a mapped landslide. The map is not precise enough to show "
                "whether it is inside or outside."
            )
        case Reason.DEBRIS:
            return tr("Debris from the slopes above may reach the site.")
        case Reason.LEVEL:
            return tr("The ground is level, and no debris is expected to reach it.")
        case Reason.OVERRIDE if one := found.override:
            return tr(
                "Set by hand by {author} on {date}: {reason}",
                author=one.author,
                date=one.date,
                reason=one_line(one.reason, 300).rstrip(".") + ".",
            )
        case Reason.OVERRIDE:
            return tr("The geologist has set this zone by hand.")
        case Reason.UNFAMILIAR:
            return tr(
                "There is too little information to give this place a zone. That does not mean that it is safe."
            )
        case Reason.SURROUNDINGS:
            return tr(
                "The site gets the zone of the area around it, because the map shows no smaller patches."
            )
        case Reason.PARCEL:
            return tr("Another part of the same parcel is in this zone.")
    if found.zone == LOWEST:
        return tr("Few landslides start on ground like this, and no debris is expected to reach it.")
    if found.zone == answer.record.ranked[-1].zone:
        return tr("The slopes here are among the most likely to fail in the study area.")
    return tr(
        "Landslides can start on slopes like these, but less often than on the most susceptible slopes of "
        "the study area."
    )


def _reliability(answer: SiteAnswer) -> str:
    cell = answer.cell
    if cell and cell.outside and cell.reasons and cell.reasons.pushes and answer.found.reason in MODELLED:
        return tr("The model was not trained on ground like this, so this answer is unreliable.")
    return ""


def _survey(answer: SiteAnswer) -> str:
    if answer.is_unsurveyed:
        return tr("The site is outside the surveyed area, so landslides near it may not have been mapped.")
    return ""


def _extent(answer: SiteAnswer) -> str:
    found, classes, said = answer.found, answer.record.classes, []
    if answer.site.shape.area and len(found.shares) > 1:
        shares = [
            tr("{share:.0%} is {zone}", share=min(share, 0.99), zone=classes[zone].label)
            if share >= 0.005
            else tr("under 1% is {zone}", zone=classes[zone].label)
            for zone, share in found.shares.items()
        ]
        said.append(tr("Of the plot of land, {shares}. The worst part sets the zone.", shares=shares))
    if found.off_map_share:
        said.append(tr("Part of the site is outside the map, and was not assessed."))
    elif found.shares and found.zone not in found.shares and found.reason != Reason.LANDSLIDE:
        said.append(
            tr(
                "The map shows the site in {drawn}, but it is within one cell of {zone}. The worse of the "
                "two zones applies.",
                drawn=classes[next(iter(found.shares))].label,
                zone=answer.zone.label,
            )
        )
    if worse := answer.worse:
        said.append(
            tr(
                "A worse zone ({zone}) begins {distance} to the {direction}.",
                zone=classes[worse.zone].label,
                distance=length(worse.distance),
                direction=direction(worse.bearing),
            )
        )
    return sentences(*said)


def _stability(answer: SiteAnswer) -> str:
    if (share := answer.found.stability) is None:
        is_modelled = answer.found.reason == Reason.SUSCEPTIBILITY
        return tr("This was not measured for this map.") if is_modelled else ""
    return sentences(
        tr("The zone is uncertain.") if round(share, 2) < FIRM else None,
        tr(
            "The model was trained again several times, each time without some of the landslides. The site "
            "keeps its zone in {share:.0%} of these trials.",
            share=share,
        ),
        tr("The trials do not test how far debris travels.")
        if answer.found.reason == Reason.DEBRIS
        else None,
    )


def rounded(metres: float) -> float:
    """No finer than a DEM and a mapped outline can bear. Only nothing is 0."""
    return round(metres, -1) if metres >= 20 else math.ceil(metres)


def length(metres: float) -> str:
    return quantity(round(metres / 1000, 1), "km") if metres >= 995 else quantity(rounded(metres), "m")


def _area(square_metres: float) -> str:
    rounded = float(f"{square_metres:.2g}")
    return quantity(rounded / 1e4, "ha") if rounded >= 1e4 else quantity(rounded, "m²")


def _landslides(answer: SiteAnswer) -> str:
    if not answer.has_inventory:
        return tr("No landslides have been mapped in this project.")
    if not answer.landslides:
        return tr(
            "No landslide is mapped within {distance}. That does not prove that there is none.",
            distance=length(NEARBY_M),
        )
    return sentences(*map(_landslide, answer.landslides))


def _landslide(one: NearLandslide) -> str:
    what = tr("A landslide of {area}", area=_area(one.area)) if one.area else tr("A landslide")
    if not one.distance:
        return tr("{landslide} lies on the site.", landslide=what)
    where = {"landslide": what, "distance": length(one.distance), "direction": direction(one.bearing)}
    if math.isnan(one.above) or abs(one.above) < SAME_HEIGHT_M:
        return tr("{landslide} lies {distance} to the {direction}.", **where)
    if one.above > 0:
        return tr(
            "{landslide} lies {distance} to the {direction}, {height} higher.",
            height=length(one.above),
            **where,
        )
    return tr(
        "{landslide} lies {distance} to the {direction}, {height} lower.", height=length(-one.above), **where
    )


def _slope(answer: SiteAnswer) -> str:
    section = answer.section
    edge = tr("The map ends nearby, and slopes beyond it are not known.") if section.meets_edge else None
    if not section.has_slope:
        return sentences(tr("No slope rises from the site."), edge)
    return sentences(
        tr(
            "To the {direction}, the ground rises {rise} over {run}: {angle:.0f}° on average, and {steepest:.0f}° at "
            "its steepest.",
            direction=direction(answer.uphill),
            rise=length(section.rise),
            run=length(section.run),
            angle=section.angle,
            steepest=section.steepest,
        ),
        tr("It continues to rise beyond that.") if section.is_open and not edge else None,
        edge,
    )


def _factors(answer: SiteAnswer) -> str:
    """Only where the model had a say: "less likely" would mislead on a landslide, or on ground not assessed."""
    cell, decided_by = answer.cell, answer.found.reason
    if not (cell and cell.reasons and cell.reasons.pushes) or decided_by not in MODELLED:
        return ""
    themes = by_theme(cell.reasons.pushes)
    least = WORTH_NAMING * abs(themes[0][1])
    raising, lowering = (
        [name for name, amount in themes if sign * amount > least][:LEADING] for sign in (1, -1)
    )
    said = [
        tr("The model rates a landslide as more likely here because of {factors}.", factors=raising)
        if raising
        else None,
        tr("The model rates a landslide as less likely here because of {factors}.", factors=lowering)
        if lowering
        else None,
    ]
    return sentences(
        *(said if cell.value > cell.reasons.usual else reversed(said)),
        tr("These factors do not protect the site from debris that comes from above.")
        if decided_by == Reason.DEBRIS
        else None,
    )


def _place(answer: SiteAnswer) -> str:
    where = position(answer.grid, *answer.found.spot)
    if area := answer.site.shape.area:
        return tr("A plot of land of {area}, assessed at {position}.", area=_area(area), position=where)
    return where
