"""Exposure in plain words, from its record."""

from engine.maps.standing import warnings_of
from engine.project import Item, Project
from engine.text import number, quoted, sentences, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds import EXPOSURE
from engine.workflow.kinds.runout import ExposureRecord, Measure


def digits(measure: Measure) -> int:
    return int(measure.unit == "km" or (measure.total < 1000 and measure.total % 1 > 0))


def _amount(value: float, measure: Measure) -> str:
    return number(value, f",.{digits(measure)}f")


def _noun(measure: Measure) -> str:
    return tr("km of {assets}", assets=measure.subject) if measure.unit == "km" else measure.subject


def _places(record: ExposureRecord, *, highly: bool) -> list[str]:
    return [
        tr("the reach zone '{zone}'", zone=zone) if key == "reach" else tr("the zone '{zone}'", zone=zone)
        for key, zones in record.maps.items()
        for zone in (zones.highly_exposed if highly else zones.exposed)
    ]


def exposed_means(record: ExposureRecord) -> str:
    if signed := record.maps.get("zoning"):
        return tr("Exposed means in the zone {zones:or}.", zones=quoted(signed.exposed))
    if not record.counts_landslides:
        return tr("Exposed means in {zones:or}.", zones=_places(record, highly=False))
    if not (zones := record.maps.get("susceptibility")):
        return tr("Exposed means on a mapped landslide, or within the reach of debris.")
    if "reach" in record.maps:
        return tr(
            "Exposed means on a mapped landslide, in the zone {zones:or}, or within the reach of debris.",
            zones=quoted(zones.exposed),
        )
    return tr("Exposed means on a mapped landslide, or in the zone {zones:or}.", zones=quoted(zones.exposed))


def highly_exposed_means(record: ExposureRecord) -> str:
    if signed := record.maps.get("zoning"):
        return tr("Highly exposed means in the zone {zones:or}.", zones=quoted(signed.highly_exposed))
    if not record.counts_landslides:
        return tr("Highly exposed means in {zones:or}.", zones=_places(record, highly=True))
    if not (zones := record.maps.get("susceptibility")):
        return tr("Highly exposed means on a mapped landslide, or within the high reach of debris.")
    names = quoted(zones.highly_exposed)
    if "reach" in record.maps:
        return tr(
            "Highly exposed means on a mapped landslide, in the zone {zones:or}, or within the high reach of debris.",
            zones=names,
        )
    return tr("Highly exposed means on a mapped landslide, or in the zone {zones:or}.", zones=names)


def _part_of_all(value: float, measure: Measure) -> str:
    """The layer's name is the user's and has no singular, so it never follows the part itself."""
    return tr(
        "{part} of {whole} {things}",
        part=_amount(value, measure),
        whole=_amount(measure.total, measure),
        things=_noun(measure),
    )


def describe(project: Project, item: Item) -> Description:
    record = EXPOSURE.read(item)
    measures, lead = record.measures, record.measures[0]
    exposed = [_part_of_all(m.exposed, m) for m in measures]
    details = [exposed_means(record)]
    if worst := [district for district in record.districts[:3] if district.highly_exposed]:
        places = [f"{district.name} ({_amount(district.highly_exposed, lead)})" for district in worst]
        details.append(
            tr("The most highly exposed {things} are in {places}.", things=_noun(lead), places=places)
        )
    if unmapped := [_part_of_all(m.unmapped, m) for m in measures if m.unmapped >= 0.05]:
        details.append(
            tr(
                "There is no result for {amounts}, because the map is empty or not assessed there.",
                amounts=unmapped,
            )
        )
    details.append(tr("These are the places to inspect first. This is not a forecast of losses."))
    numbers = [
        row
        for m in measures
        for row in (
            (tr("Highly exposed: {things}", things=_noun(m)), _with_share(m.highly_exposed, m)),
            (tr("Exposed: {things}", things=_noun(m)), _with_share(m.exposed, m)),
        )
    ]
    count = len(measures) if digits(lead) == 0 and lead.exposed == 1 else 2
    return Description(
        trn("{amounts} is exposed.", "{amounts} are exposed.", count, amounts=exposed),
        details,
        warnings_of(project, item),
        numbers,
    )


def _with_share(value: float, measure: Measure) -> str:
    amount, share = _amount(value, measure), value / (measure.total - measure.unmapped or 1)
    if measure.unmapped:
        return tr("{amount} ({share:.0%} of those mapped)", amount=amount, share=share)
    return f"{amount} ({number(share, '.0%')})"


def method(project: Project, item: Item) -> str:
    record = EXPOSURE.read(item)
    return sentences(
        tr(
            "Each point and polygon was given the worst zone that it touches, and lines were cut where they change "
            "zone, to a quarter of a cell."
        ),
        exposed_means(record),
        highly_exposed_means(record),
        tr("The vulnerability of the assets was not assessed."),
    )
