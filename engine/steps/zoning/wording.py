"""A zoning in plain words, from its record."""

from engine.maps.standing import warnings_of
from engine.maps.wording import zone_shares
from engine.project import Item, Project
from engine.text import number, quantity, sentences, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds import ZONING
from engine.workflow.kinds.zoning import ZoningRecord
from engine.zoning.rules import NOT_ASSESSED, debris_zone


def describe(project: Project, item: Item) -> Description:
    record = ZONING.read(item)
    shares = zone_shares(record, [one.area_km2 for one in record.classes])
    details = [_promise(record)]
    if record.stability is not None:
        details.append(
            tr(
                "When the model is trained again without one of its regions, a slope keeps its zone "
                "{times:.0f} times in 100.",
                times=100 * record.stability,
            )
        )
    if record.classes[NOT_ASSESSED].area_km2:
        details.append(
            tr("Where a place is not assessed, the susceptibility map is unreliable or has no value.")
        )
    if record.overrides:
        details.append(
            trn(
                "The geologist has set the zone by hand in {count:,} place.",
                "The geologist has set the zone by hand in {count:,} places.",
                len(record.overrides),
            )
        )
    numbers = [
        (tr("Susceptibility map"), record.map),
        (tr("Scale"), f"1:{number(record.scale)}"),
        (tr("Smallest patch"), quantity(record.smallest_patch_m2 / 1e4, "ha")),
        (tr("Polygons, without landslides"), number(record.polygons)),
    ]
    if record.level_km2:
        numbers.append((tr("Level ground or water, in the lowest class"), quantity(record.level_km2, "km²")))
    return Description(
        tr("Of the area, {shares}.", shares=shares), details, warnings_of(project, item), numbers
    )


def _promise(record: ZoningRecord) -> str:
    lowest, highest = record.ranked[0], record.ranked[-1]
    if record.basis == "map-zones":
        return tr(
            "Too few landslides are mapped to set the classes. The classes follow the zones of the "
            "susceptibility map, and do not predict a share of new landslides."
        )
    promise = tr(
        "The classes are drawn so that about {most:.0%} of new landslides start in {highest} or on a mapped "
        "landslide, and about {least:.0%} in {lowest}.",
        most=highest.promised_share,
        highest=highest.label,
        least=lowest.promised_share,
        lowest=lowest.label,
    )
    if record.basis == "elsewhere":
        return sentences(
            promise, tr("This is based on landslides of other regions, and has not been checked here.")
        )
    return promise


def method(project: Project, item: Item) -> str:
    record = ZONING.read(item)
    shares = [f"{one.label} {number(one.promised_share or 0, '.0%')}" for one in record.ranked]
    basis = {
        "held-out": tr(
            "The classes of '{map}' contain these shares of the landslides kept aside for testing: {shares}.",
            map=record.map,
            shares=shares,
        ),
        "elsewhere": tr(
            "The classes of '{map}' contain these shares of the landslides of other regions: {shares}.",
            map=record.map,
            shares=shares,
        ),
        "mapped": tr(
            "The classes of '{map}' contain these shares of the mapped landslides: {shares}.",
            map=record.map,
            shares=shares,
        ),
        "map-zones": tr("The classes follow the zones of '{map}'.", map=record.map),
    }
    units = {
        "cells": tr(
            "Its values were smoothed over 1 mm at 1:{scale:,}, and each class kept its area.",
            scale=record.scale,
        ),
        "slope-units": tr("Each slope unit got the mean of its values, and each class kept its area."),
        "parcels": tr(
            "Its values were smoothed over 1 mm at 1:{scale:,}, and each class kept its area. At the end, "
            "each parcel got the worst zone that it touches.",
            scale=record.scale,
        ),
    }
    return sentences(
        basis[record.basis],
        units[record.unit],
        tr(
            "Level ground is {lowest}. Ground that debris may reach is at least {middle}, and its high reach "
            "is {highest}.",
            lowest=record.ranked[0].label,
            middle=record.classes[debris_zone(len(record.ranked))].label,
            highest=record.ranked[-1].label,
        ),
        tr(
            "Patches under {area} were merged with their neighbours. This never lowered the minimum class "
            "of a place that debris may reach, and narrow paths of the high reach were kept. Mapped "
            "landslides keep their exact outlines.",
            area=quantity(record.smallest_patch_m2 / 1e4, "ha"),
        ),
        tr(
            "Stability is the share of {count} models that give a place the same zone. Each model was "
            "trained without one region. The reach was the same for all of them.",
            count=record.resamples,
        )
        if record.resamples
        else None,
    )
