"""A test in plain words, from its record."""

from engine.maps import scores
from engine.project import Item, Project
from engine.project.methods import made_before_1_2
from engine.text import number, quoted, sentences, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds import TEST
from engine.workflow.kinds.models import Reactivation, TestRecord


def describe(project: Project, item: Item) -> Description:
    record = TEST.read(item)
    skill, warnings = record.skill, scores.suspicions(record)
    if made_before_1_2(item):
        held = scores.held_by_whole_area(record)
    elif record.until:
        held = trn(
            "For a model trained up to {until}, the most susceptible 20% of the slopes hold {share:.0%} of the "
            "{count:,} later landslide.",
            "For a model trained up to {until}, the most susceptible 20% of the slopes hold {share:.0%} of the "
            "{count:,} later landslides.",
            record.landslides,
            until=record.until,
            share=record.top_fifth_share,
        )
    else:
        held = trn(
            "The most susceptible 20% of the slopes hold {share:.0%} of the {count:,} landslide of '{inventory}', "
            "which had no part in the map's values.",
            "The most susceptible 20% of the slopes hold {share:.0%} of the {count:,} landslides of '{inventory}', "
            "which had no part in the map's values.",
            record.landslides,
            inventory=record.inventory,
            share=record.top_fifth_share,
        )
    details = [scores.graded(skill), scores.against_slope(skill)]
    if skill.is_inconclusive:
        warnings.append(
            tr(
                "This test settles nothing: its landslides are too few, or too close together, to rule out luck."
            )
        )
        details = [scores.guessing(skill)]
    elif skill.has_failed:
        warnings.append(
            tr("The test failed: the result cannot be told from guessing. Do not base decisions on the map.")
        )
        details = [scores.guessing(skill)]
    if record.until:
        details.append(tr("This tests the method, with a model of its own. It is not the score of any map."))
    return Description(
        held, [*details, *scores.disguises(record), *_history(record)], warnings, _numbers(record)
    )


def _history(record: TestRecord) -> list[str]:
    said, again = [], record.reactivation
    by_year = sorted((row.auroc, row.year) for row in record.years if row.auroc is not None)
    if len(by_year) > 1:
        (low, worst), (high, best) = by_year[0], by_year[-1]
        said.append(
            tr(
                "By year, the AUROC runs from {low:.2f} in {worst} to {high:.2f} in {best}.",
                low=low,
                worst=str(worst),
                high=high,
                best=str(best),
            )
        )
    if again and again.moved_again:
        said += [
            trn(
                "{count:,} of the {earlier:,} earlier landslides moved again: a later one touches it.",
                "{count:,} of the {earlier:,} earlier landslides moved again: a later one touches them.",
                again.moved_again,
                earlier=again.earlier,
            ),
            tr(
                "The earlier landslides cover {ground:.1%} of the surveyed slopes, and {later:.1%} of the later ones "
                "lie on them.",
                ground=again.ground_share,
                later=again.later_share,
            ),
        ]
    if again and again.same_outline:
        said.append(
            trn(
                "{count:,} that moved again kept its outline, and may only have been mapped twice.",
                "{count:,} that moved again kept their outlines, and may only have been mapped twice.",
                again.same_outline,
            )
        )
    return said


def _rates(again: Reactivation) -> list[tuple[str, str]]:
    share = again.moved_again / again.earlier
    shares = tr(
        "{share:.1%} ({low:.1%} to {high:.1%})", share=share, low=again.share_low, high=again.share_high
    )
    found = [(tr("Earlier landslides that moved again"), shares)]
    if round(again.years, 1) >= 1:
        found.append((tr("In a year, on average"), number(share / again.years, ".2%")))
    return found


def _numbers(record: TestRecord) -> list[tuple[str, str]]:
    found = [(tr("AUROC on the test"), scores.with_interval(record.skill))]
    if record.map:
        found.append((tr("Map"), record.map))
    if record.auroc_spatial is not None:
        found.append((tr("AUROC, spatial folds"), number(record.auroc_spatial, ".2f")))
    found += scores.baselines(record.skill)
    if record.until:
        found.append((tr("Landslides up to {until}", until=record.until), number(record.trained_on or 0)))
    return [
        *found,
        (tr("Landslides tested"), number(record.landslides)),
        (tr("Left out for touching a known one"), number(record.left_out)),
        *(_rates(record.reactivation) if record.reactivation else ()),
    ]


def method(project: Project, item: Item) -> str:
    record = TEST.read(item)
    if record.until:
        start = tr(
            "The landslides of {names} were split by the field {field}. A model of the test's own was trained on the "
            "{earlier:,} up to {until}, and scored on {later:,} later ones.",
            names=quoted(record.inventories or (record.inventory,)),
            field=record.date_field,
            earlier=record.trained_on,
            until=record.until,
            later=record.landslides,
        )
    else:
        start = tr(
            "The map '{map}' was scored on {count:,} landslides of '{inventory}'.",
            map=record.map,
            count=record.landslides,
            inventory=record.inventory,
        )
    return sentences(
        start,
        tr(
            "Those that touch a known landslide ({count:,}) were left out.",
            count=record.left_out,
        ),
        tr(
            "Each counts once, through random points in its source, against surveyed slopes that no landslide touches."
        )
        if record.scored_on == "source"
        else tr(
            "Each counts once, through random points in its outline, against surveyed slopes that no landslide touches."
        ),
        tr("The interval comes from resampling regions."),
    )
