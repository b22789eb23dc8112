"""A detection's result and method in words."""

from collections.abc import Iterator

from engine.detection.clues import Clue
from engine.detection.masks import Mask
from engine.project import Item, Project
from engine.steps.detect.record import DetectionBasis, DetectionRecord, TeachingRecord
from engine.steps.detect.settings import DetectSettings
from engine.text import hint, msg, number, sentences, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds.landslides import inventory_headline

CLUES = {
    Clue.COLOUR: msg("colour and texture"),
    Clue.FALSE_COLOUR: msg("red and near-infrared without colour"),
    Clue.INFRARED: msg("near-infrared"),
    Clue.BEFORE: msg("the image from before"),
    Clue.LOSS: msg("loss of vegetation between two images"),
    Clue.BARENESS: msg("bare ground in a single image"),
    Clue.TERRAIN: msg("slope and curvature"),
    Clue.NETWORK: msg("the neural network"),
}
REFERENCES = (
    "He, K., Zhang, X., Ren, S. and Sun, J. (2016). Deep residual learning for image recognition. "
    "IEEE Conference on Computer Vision and Pattern Recognition, 770–778.",
    "Chavez, P. S. (1988). An improved dark-object subtraction technique for atmospheric scattering correction "
    "of multispectral data. Remote Sensing of Environment 24, 459–479.",
    "Tucker, C. J. (1979). Red and photographic infrared linear combinations for monitoring vegetation. "
    "Remote Sensing of Environment 8, 127–150.",
)


def describe(project: Project, item: Item) -> Description:
    assert item.recipe
    settings, record = DetectSettings.parse(item.recipe.settings), item.read(DetectionRecord)
    details = list(_details(record, settings)) if record.count else []
    return Description(
        _headline(record), details, numbers=_numbers(record), notices=list(_notices(record, settings))
    )


def _headline(record: DetectionRecord) -> str:
    if not record.count:
        return tr("No candidate has been accepted.") if record.set_aside else tr("No landslides were found.")
    if record.accepted == record.count:
        return inventory_headline(record)
    return trn(
        "{count:,} possible landslide, covering {area:,.3g} km².",
        "{count:,} possible landslides, covering {area:,.3g} km².",
        record.count,
        area=record.area_km2,
    )


def _details(record: DetectionRecord, settings: DetectSettings) -> Iterator[str]:
    if undecided := record.count - record.accepted:
        if record.accepted:
            yield trn("{count:,} not yet reviewed.", "{count:,} not yet reviewed.", undecided)
        else:
            yield tr("None has been accepted in review yet.")
        if not settings.before:
            yield tr("With no image from before, old scars and other bare slopes are among them.")
        elif record.basis == DetectionBasis.READY_MADE:
            yield tr("The image from before shows little vegetation, so old scars may be among them.")
    if record.teaching:
        yield _left_out(record.teaching)
    if score := record.by_area:
        yield tr(
            "They cover {recall:.0%} of the area of '{reference}', and {precision:.0%} of their own area lies in it.",
            recall=score.recall,
            precision=score.precision,
            reference=settings.reference,
        )
    elif score := record.by_landslide:
        yield tr(
            "They find {recall:.0%} of the landslides of '{reference}'.",
            recall=score.recall,
            reference=settings.reference,
        )


def _left_out(teaching: TeachingRecord) -> str:
    if not teaching.left_out:
        return tr(
            "To measure its accuracy, the detector needs at least four landslides as examples or strokes."
        )
    if score := teaching.left_out.surveyed:
        return tr(
            "In parts of the surveyed area that were left out of learning, the detector found {recall:.0%} of the "
            "landslide area, and {precision:.0%} of what it found was landslide.",
            recall=score.recall,
            precision=score.precision,
        )
    return sentences(
        tr(
            "The detector found {recall:.0%} of the area of examples that were left out of learning.",
            recall=teaching.left_out.recall,
        ),
        tr("False outlines can be counted only in a surveyed area with complete examples."),
    )


def _numbers(record: DetectionRecord) -> list[tuple[str, str]]:
    threshold = number(record.threshold, ".2f")
    if record.threshold == record.automatic_threshold:
        threshold = tr("{threshold} (automatic)", threshold=threshold)
    found = [
        (tr("Outlines"), number(record.count)),
        (tr("Total area"), f"{number(record.area_km2, ',.3g')} km²"),
        (tr("Threshold"), threshold),
    ]
    if not record.clues:
        found.append((tr("Bands"), tr("Red, near-infrared") if record.infrared else tr("Red, green, blue")))
    if record.accepted or record.rejected:
        found += [(tr("Accepted"), number(record.accepted)), (tr("Rejected"), number(record.rejected))]
    if record.teaching and (left_out := record.teaching.left_out):
        found.append((tr("Recall on examples left out"), number(left_out.recall, ".2f")))
        if left_out.surveyed:
            found.append((tr("F1 on examples left out"), number(left_out.surveyed.f1, ".2f")))
    scores = ((tr("F1 by area"), record.by_area), (tr("F1 by landslide"), record.by_landslide))
    return found + [(label, number(score.f1, ".3f")) for label, score in scores if score]


def _notices(record: DetectionRecord, settings: DetectSettings) -> Iterator[str]:
    if record.teaching and record.reference_count and settings.examples:
        yield tr("If the inventory to compare with holds the examples, the agreement with it is too high.")
    if record.is_mostly_gentle:
        gentle = record.masked[Mask.SLOPE]
        removed = trn(
            "The slope mask removed more than it left: {count:,} outline of {area:,.3g} km².",
            "The slope mask removed more than it left: {count:,} outlines of {area:,.3g} km².",
            gentle.count,
            area=gentle.area_km2,
        )
        yield sentences(
            removed,
            hint(
                tr(
                    "To find flows on gentle ground, or with a flat or unrelated DEM, set the gentlest slope to 0."
                )
            ),
        )
    if not record.infrared and (white := record.masked.get(Mask.CLOUD)):
        removed = trn(
            "The cloud mask removed {count:,} outline of {area:,.3g} km².",
            "The cloud mask removed {count:,} outlines of {area:,.3g} km².",
            white.count,
            area=white.area_km2,
        )
        yield sentences(
            removed, tr("A white scar can look like a cloud. If the image has no clouds, turn off that mask.")
        )


def method(project: Project, item: Item) -> str:
    assert item.recipe
    settings, record = DetectSettings.parse(item.recipe.settings), item.read(DetectionRecord)
    if record.clues:
        threshold = tr(
            "Cells with a score of {threshold:.2f} or more were outlined.", threshold=record.threshold
        )
        return sentences(*_detector(record, settings), threshold, _masks(settings), _review(record))
    if settings.threshold is None:
        threshold = tr(
            "The threshold, found automatically, was {threshold:.2f} of the step from lush to bare ground.",
            threshold=record.threshold,
        )
    else:
        threshold = tr(
            "The threshold, set by the user, was {threshold:.2f} of the step from lush to bare ground.",
            threshold=record.threshold,
        )
    return sentences(_basis(record, settings), threshold, _masks(settings), _review(record))


def _detector(record: DetectionRecord, settings: DetectSettings) -> Iterator[str]:
    yield tr(
        "Each cell of {cell:.3g} m in the image '{after}' was scored by logistic regression on: {evidence}.",
        cell=record.cell,
        after=settings.after,
        evidence="; ".join(str(CLUES[clue]) for clue in record.clues),
    )
    if Clue.NETWORK in record.clues:
        yield tr("The neural network is ResNet-18 (He et al. 2016), trained on ordinary photographs.")
    yield {
        DetectionBasis.VEGETATION: tr("Learning started from the loss of vegetation (Tucker 1979)."),
        DetectionBasis.READY_MADE: tr(
            "Learning started from a ready-made detector, fitted on four sets of mapped landslides in Asia."
        ),
        DetectionBasis.SAVED: tr("The saved detector '{name}' was used.", name=settings.detector),
    }[record.basis]
    if teaching := record.teaching:
        yield tr(
            "It was taught with mapped landslides ({examples:,}), brush strokes ({strokes:,}) and decisions in review "
            "({decisions:,}).",
            examples=teaching.examples,
            strokes=teaching.strokes,
            decisions=teaching.decisions,
        )
        if teaching.surveyed:
            yield tr("Other ground in the surveyed area was taken to have no landslides.")
        yield _left_out(teaching)


def _basis(record: DetectionRecord, settings: DetectSettings) -> str:
    index = tr("NDVI") if record.infrared else tr("green-red vegetation index")
    if settings.before:
        return tr(
            "Landslides were outlined from the fall of the {index} from the image '{before}' to the image "
            "'{after}' (Tucker 1979), on cells of {cell:.3g} m, after dark-object subtraction (Chavez 1988).",
            index=index,
            before=settings.before,
            after=settings.after,
            cell=record.cell,
        )
    return tr(
        "Landslides were outlined from how far the {index} of the image '{after}' lies below that of its "
        "vegetation (Tucker 1979), on cells of {cell:.3g} m, after dark-object subtraction (Chavez 1988).",
        index=index,
        after=settings.after,
        cell=record.cell,
    )


def _masks(settings: DetectSettings) -> str:
    masks = {
        tr("outlines under {area:,g} m²", area=settings.min_area): settings.min_area,
        tr("outlines whose steepest fifth is under {slope:g}°", slope=settings.min_slope): settings.min_slope,
        tr("water and deep shadow"): settings.mask_water,
        tr("clouds"): settings.mask_cloud,
    }
    used = "; ".join(words for words, on in masks.items() if on)
    return tr("Masks removed: {masks}.", masks=used) if used else tr("No mask was applied.")


def _review(record: DetectionRecord) -> str:
    if not record.accepted and not record.rejected:
        return tr("The outlines were not reviewed.")
    return trn(
        "In review, {count:,} outline was accepted and {rejected:,} rejected.",
        "In review, {count:,} outlines were accepted and {rejected:,} rejected.",
        record.accepted,
        rejected=record.rejected,
    )
