"""What a model's map adds to the words of every map."""

from dataclasses import replace

from engine.maps.wording import describe_map, share_text, zoning_label
from engine.project import Item, Project
from engine.steps.map.record import ModelMapRecord
from engine.text import hint, quoted, sentences, tr, trn
from engine.workflow.description import Description


def describe(project: Project, item: Item) -> Description:
    record, words = item.read(ModelMapRecord), describe_map(project, item)
    notices = [
        tr(
            "These classes of '{factor}' were not in the training data: {classes}. They are mapped, but "
            "marked as unreliable.",
            factor=factor,
            classes=quoted(classes, 6),
        )
        for factor, classes in record.unseen_classes.items()
    ]
    notices += [
        tr(
            "'{factor}' has no value on {share} of the slopes. Its typical value is used there, and those "
            "cells are marked as unreliable.",
            factor=factor,
            share=share_text(share),
        )
        for factor, share in record.gap_shares.items()
    ]
    numbers = (
        [(tr("Unfamiliar ground (unreliable)"), share_text(record.outside_share))] if _learned(record) else []
    )
    if record.basis:
        notices.append(
            tr(
                "The ready-made model ranks gentle slopes low. In clay or other weak ground, they can still fail."
            )
        )
    if squares := record.search_squares:
        notices.append(
            hint(
                trn(
                    "Mapping more landslides would help most in {count} square, which is listed with the map.",
                    "Mapping more landslides would help most in {count} squares, which are listed with the map.",
                    len(squares),
                )
            )
        )
    return replace(words, numbers=[*words.numbers, *numbers], notices=[*notices, *words.notices])


def _learned(record: ModelMapRecord) -> bool:
    return record.basis is None or record.basis.landslides > 0


def method(project: Project, item: Item) -> str:
    record = item.read(ModelMapRecord)
    return sentences(
        tr(
            "The model '{model}' was applied to the DEM, and its values were divided into {zones} zones "
            "({zoning}).",
            model=record.model,
            zones=len(record.zones),
            zoning=zoning_label(record),
        ),
        tr(
            "Ground under {degrees}° was classed as level. Only surveyed slopes were used to set the zone "
            "limits. Every cell that a mapped landslide touches was then put in the highest zone.",
            degrees=record.least_slope,
        )
        if record.least_slope and record.zoning != "expected-share"
        else None,
        tr(
            "The zone limits come from the landslides of other regions, and from the local landslides as "
            "far as their number allows. So a gentle area may have no high zone. Ground under {degrees}° "
            "was classed as level. Every cell that a mapped landslide touches is in the highest zone.",
            degrees=record.least_slope,
        )
        if record.zoning == "expected-share"
        else None,
        tr(
            "The area of applicability follows Meyer and Pebesma (2021), with factors weighted by their "
            "permutation importance. A cell is outside it if its class was not in the training data, or if "
            "a factor has no value there."
        )
        if _learned(record)
        else None,
    )
