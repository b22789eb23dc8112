"""A detection's result and method in words."""

from collections.abc import Iterator

from engine.detection.masks import Mask
from engine.project import Item, Project
from engine.steps.detect.record import DetectionRecord
from engine.steps.detect.settings import DetectSettings
from engine.text import hint, number, sentences, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds.landslides import inventory_headline

REFERENCES = (
    "Chavez, P. S. (1988). An improved dark-object subtraction technique for atmospheric scattering correction "
    "of multispectral data. Remote Sensing of Environment 24, 459–479.",
    "Tucker, C. J. (1979). Red and photographic infrared linear combinations for monitoring vegetation. "
    "Remote Sensing of Environment 8, 127–150.",
)


def describe(project: Project, item: Item) -> Description:
    assert item.recipe
    settings, record = DetectSettings.parse(item.recipe.settings), item.read(DetectionRecord)
    details = list(_details(record, settings)) if record.count else []
    return Description(_headline(record), details, numbers=_numbers(record), notices=list(_notices(record)))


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


def _numbers(record: DetectionRecord) -> list[tuple[str, str]]:
    threshold = number(record.threshold, ".2f")
    if record.threshold == record.automatic_threshold:
        threshold = tr("{threshold} (automatic)", threshold=threshold)
    found = [
        (tr("Outlines"), number(record.count)),
        (tr("Area"), f"{number(record.area_km2, ',.3g')} km²"),
        (tr("Threshold"), threshold),
        (tr("Bands"), tr("Red, near-infrared") if record.infrared else tr("Red, green, blue")),
    ]
    if record.accepted or record.rejected:
        found += [(tr("Accepted"), number(record.accepted)), (tr("Rejected"), number(record.rejected))]
    scores = ((tr("F1 by area"), record.by_area), (tr("F1 by landslide"), record.by_landslide))
    return found + [(label, number(score.f1, ".3f")) for label, score in scores if score]


def _notices(record: DetectionRecord) -> Iterator[str]:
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
