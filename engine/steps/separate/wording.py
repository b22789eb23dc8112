"""A split inventory in words."""

from engine.inventory.movements import LABELS, NO_KIND
from engine.project import Item, Project
from engine.separation.methods import FEWEST_TO_LEARN
from engine.steps.separate.settings import SeparateSettings
from engine.text import number, sentences, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds.separation import PARTS, PartsRecord


def describe(project: Project, item: Item) -> Description:
    record = PARTS.read(item)
    headline = trn(
        "{split:,} of {count:,} landslide is split into source and runout.",
        "{split:,} of {count:,} landslides are split into source and runout.",
        record.count,
        split=record.split,
    )
    counts = (
        (tr("With several heads"), record.several_heads),
        (tr("Following a channel"), record.in_channel),
        (tr("Slope direction uncertain"), record.doubtful + record.unknown),
        (tr("Mapped or corrected"), record.mapped + record.corrected),
    )
    return Description(
        headline,
        (tr("Sources make up {share:.0%} of their area.", share=record.source_share), accuracy_note(item)),
        numbers=(
            (tr("Source area"), f"{number(record.source_km2, ',.3g')} km²"),
            (tr("Runout area"), f"{number(record.runout_km2, ',.3g')} km²"),
            *(
                (
                    str(LABELS[kind.movement or NO_KIND]),
                    tr("{count:,}, {share:.0%} source", count=kind.count, share=kind.source_share),
                )
                for kind in record.by_movement
            ),
            *((label, number(count)) for label, count in counts if count is not None),
        ),
    )


def accuracy_note(item: Item) -> str:
    """How well the cuts match the examples."""
    record, size = PARTS.read(item), _source_size(item)
    if not record.default_accuracy and record.by_movement:
        return tr(
            "The splits are based on terrain, shape and the kind of movement. They have not been checked "
            "against any example."
        )
    if not record.default_accuracy:
        return tr(
            "The splits are based only on terrain and shape. They have not been checked against any example."
        )
    said = [_comparison(record, record.default_accuracy.mean_overlap)]
    if record.corrected:
        said.append(tr("Splits that you confirmed without changes make these scores too high."))
    if size:
        said.append(
            tr(
                "The scores are for a source size of 0. Your source size of {size:+d} moves the split lines "
                "from there.",
                size=size,
            )
        )
    return sentences(*said)


def _comparison(record: PartsRecord, default: float) -> str:
    if not record.learned_accuracy:
        return tr(
            "The default overlaps your examples by {default:.0%}. Learning needs {fewest} or more examples, "
            "some of them with a runout.",
            default=default,
            fewest=FEWEST_TO_LEARN,
        )
    overlaps = {"default": default, "learned": record.learned_accuracy.mean_overlap}
    if record.uses_learned:
        return trn(
            "The splits are learned from {count:,} example. On examples kept aside, they overlap the true "
            "source by {learned:.0%} on average, compared with {default:.0%} for the default.",
            "The splits are learned from {count:,} examples. On examples kept aside, they overlap the true "
            "source by {learned:.0%} on average, compared with {default:.0%} for the default.",
            record.examples,
            **overlaps,
        )
    return trn(
        "The default is kept. It overlaps your {count:,} example by {default:.0%} on average. The learned "
        "model is not clearly better on examples kept aside ({learned:.0%}).",
        "The default is kept. It overlaps your {count:,} examples by {default:.0%} on average. The learned "
        "model is not clearly better on examples kept aside ({learned:.0%}).",
        record.examples,
        **overlaps,
    )


def method(project: Project, item: Item) -> str:
    record, size = PARTS.read(item), _source_size(item)
    said = [
        tr(
            "Each outline was placed on its own fine mesh, with heights interpolated from the DEM. It was "
            "split across the slope below each of its heads. The split line lies where the head is about as "
            "long as it is wide. The line is then adjusted so that the source is closer to a quarter of "
            "the landslide's area."
        ),
    ]
    kinds = {kind.movement for kind in record.by_movement}
    if "slide" in kinds:
        said.append(tr("For slides that share was 37%, and the shape of the head had little weight."))
    if "flow" in kinds:
        said.append(tr("For flows that share was 15%, and the shape of the head had the most weight."))
    if record.uses_learned:
        said.append(
            trn(
                "That share was corrected by a Bayesian regression on {count:,} example, which did "
                "better than the default when each example was left out in turn.",
                "That share was corrected by a Bayesian regression on {count:,} examples, which did "
                "better than the default when each example was left out in turn.",
                record.examples,
            )
        )
    if size > 0:
        said.append(tr("The split lines were moved down the slope (source size {size:+d}).", size=size))
    if size < 0:
        said.append(tr("The split lines were moved up the slope (source size {size:+d}).", size=size))
    if record.mapped:
        said.append(
            trn(
                "{count:,} mapped source was kept as given.",
                "{count:,} mapped sources were kept as given.",
                record.mapped,
            )
        )
    if record.corrected:
        said.append(
            trn(
                "{count:,} source was corrected or confirmed by hand, and kept as given.",
                "{count:,} sources were corrected or confirmed by hand, and kept as given.",
                record.corrected,
            )
        )
    if record.unknown:
        said.append(tr("Where the DEM showed no slope direction, no automatic split was made."))
    return sentences(
        *said, tr("This is Scarpline's own method, and not the classification of cells by Lai (2020).")
    )


def _source_size(item: Item) -> int:
    assert item.recipe
    return SeparateSettings.parse(item.recipe.settings).source_size
