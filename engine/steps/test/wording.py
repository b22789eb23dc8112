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
            "For a model trained up to {until}, the most susceptible 20% of the slopes contain {share:.0%} "
            "of the {count:,} later landslide.",
            "For a model trained up to {until}, the most susceptible 20% of the slopes contain {share:.0%} "
            "of the {count:,} later landslides.",
            record.landslides,
            until=record.until,
            share=record.top_fifth_share,
        )
    else:
        held = trn(
            "The most susceptible 20% of the slopes contain {share:.0%} of the {count:,} landslide of "
            "'{inventory}'. It was not used to compute the map's values.",
            "The most susceptible 20% of the slopes contain {share:.0%} of the {count:,} landslides of "
            "'{inventory}'. They were not used to compute the map's values.",
            record.landslides,
            inventory=record.inventory,
            share=record.top_fifth_share,
        )
    details = [scores.graded(skill), scores.against_slope(skill)]
    if skill.is_inconclusive:
        warnings.append(
            tr(
                "This test gives no conclusion: its landslides are too few, or too close together. The "
                "result could be due to chance."
            )
        )
        details = [scores.guessing(skill)]
    elif skill.has_failed:
        warnings.append(
            tr(
                "The test failed: the result is not clearly better than guessing. Do not base decisions on "
                "the map."
            )
        )
        details = [scores.guessing(skill)]
    if record.until:
        details.append(tr("This tests the method, with a separate model. It is not the score of any map."))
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
                "By year, the AUROC ranges from {low:.2f} in {worst} to {high:.2f} in {best}.",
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
                "{count:,} landslide that moved again has the same outline. It may only have been mapped twice.",
                "{count:,} landslides that moved again have the same outlines. They may only have been "
                "mapped twice.",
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
        found.append((tr("Average per year"), number(share / again.years, ".2%")))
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
        (tr("Left out because they touch a known landslide"), number(record.left_out)),
        *(_rates(record.reactivation) if record.reactivation else ()),
    ]


def method(project: Project, item: Item) -> str:
    record = TEST.read(item)
    if record.until:
        start = tr(
            "The landslides of {names} were split by the field {field}. A separate model was trained on the "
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
        scores.counted_once(record.scored_on),
        tr("The interval comes from resampling regions."),
    )
