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
            "Classes of '{factor}' that training never saw are mapped, but marked as guesses: {classes}.",
            factor=factor,
            classes=quoted(classes, 6),
        )
        for factor, classes in record.unseen_classes.items()
    ]
    notices += [
        tr(
            "'{factor}' has no value on {share} of the slopes. Its usual value stands in there, and those cells are "
            "marked as guesses.",
            factor=factor,
            share=share_text(share),
        )
        for factor, share in record.gap_shares.items()
    ]
    numbers = (
        [(tr("Unfamiliar ground (a guess)"), share_text(record.outside_share))] if _learned(record) else []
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
                    "More landslides would help most in {count} square, which is listed with the map.",
                    "More landslides would help most in {count} squares, which are listed with the map.",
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
            "The model '{model}' was applied to the DEM, and its values were cut into {zones} zones ({zoning}).",
            model=record.model,
            zones=len(record.zones),
            zoning=zoning_label(record),
        ),
        tr(
            "Ground that falls by less than {degrees}° was set apart as level, and only surveyed slopes decided where "
            "the zones begin. Every cell that a mapped landslide touches was then put in the highest zone.",
            degrees=record.least_slope,
        )
        if record.least_slope and record.zoning != "expected-share"
        else None,
        tr(
            "The zones begin at values taken from the landslides of other regions, and from the local ones as far "
            "as their number allows. So gentle country may have no high zone. Ground that falls by less than "
            "{degrees}° was set apart as level, and every cell that a mapped landslide touches is in the highest zone.",
            degrees=record.least_slope,
        )
        if record.zoning == "expected-share"
        else None,
        tr(
            "The area of applicability follows Meyer and Pebesma (2021), with factors weighted by their permutation "
            "importance; cells with a class that training never saw, or with a gap in a factor, lie outside it."
        )
        if _learned(record)
        else None,
    )
