"""What a model's map adds to the words of every map."""

from dataclasses import replace

from engine.maps.wording import ZONINGS, describe_map, share_text
from engine.project import Item, Project
from engine.steps.map.record import ModelMapRecord
from engine.text import number, quoted, sentences, tr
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
    numbers = [
        (tr("Unfamiliar ground (a guess)"), share_text(record.outside_share)),
        (tr("Usual uncertainty (spread)"), f"± {number(record.spread_median, '.2f')}"),
    ]
    return replace(words, numbers=[*words.numbers, *numbers], notices=[*notices, *words.notices])


def method(project: Project, item: Item) -> str:
    record = item.read(ModelMapRecord)
    return sentences(
        tr(
            "The model '{model}' was applied to the DEM, and its values were cut into {zones} zones ({zoning}).",
            model=record.model,
            zones=len(record.zones),
            zoning=ZONINGS[record.zoning],
        ),
        tr(
            "Ground that falls by less than {degrees}° was set apart as level, and only surveyed slopes decided where "
            "the zones begin. Every cell that a mapped landslide touches was then put in the highest zone.",
            degrees=record.least_slope,
        )
        if record.least_slope
        else None,
        tr(
            "The spread is the standard deviation between the models of the folds, measured every {metres:.4g} m.",
            metres=record.spread_cell,
        ),
        tr(
            "The area of applicability follows Meyer and Pebesma (2021), with factors weighted by their permutation "
            "importance; cells with a class that training never saw, or with a gap in a factor, lie outside it."
        ),
    )
