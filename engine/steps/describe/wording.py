"""The statistics of an inventory in words."""

from engine.inventory.completeness import COMPLETE_ROLLOVER, SizePattern, size_pattern
from engine.project import Item, Project
from engine.steps.describe.settings import GUZZETTI_LAW, DescribeSettings
from engine.text import msg, number, sentences, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds.reviews import STATISTICS, StatisticsRecord

MEASURES = {
    "area_m2": msg("Area (m²)"),
    "length_m": msg("Length (m)"),
    "width_m": msg("Width (m)"),
    "relief_m": msg("Relief (m)"),
    "slope_deg": msg("Slope (°)"),
    "aspect_deg": msg("Aspect (°)"),
    "volume_m3": msg("Estimated volume (m³)"),
}
MALAMUD_2004 = (
    "Malamud, B. D., Turcotte, D. L., Guzzetti, F. and Reichenbach, P. (2004). Landslide inventories and their "
    "statistical properties. Earth Surface Processes and Landforms 29, 687–711."
)
GUZZETTI_2009 = (
    "Guzzetti, F., Ardizzone, F., Cardinali, M., Rossi, M. and Valigi, D. (2009). Landslide volumes and landslide "
    "mobilization rates in Umbria, central Italy. Earth and Planetary Science Letters 279, 222–229."
)
REFERENCES = GUZZETTI_2009, MALAMUD_2004


def describe(project: Project, item: Item) -> Description:
    record = STATISTICS.read(item)
    if record.medians.area_m2 is None:
        headline = trn(
            "'{inventory}' contains {count:,} landslide, mapped as a point, so its size is unknown.",
            "'{inventory}' contains {count:,} landslides, mapped as points, so their sizes are unknown.",
            record.count,
            inventory=record.inventory,
        )
        return Description(headline, numbers=_numbers(record))
    headline = trn(
        "'{inventory}' contains {count:,} landslide, covering {area} km².",
        "'{inventory}' contains {count:,} landslides, covering {area} km².",
        record.count,
        inventory=record.inventory,
        area=_rounded(record.area_km2, 3),
    )
    half = tr("Half are smaller than {area} m².", area=_rounded(record.medians.area_m2))
    return Description(headline, [half, *_sizes(record)], numbers=_numbers(record))


def _sizes(record: StatisticsRecord) -> list[str]:
    if not (fit := record.fit):
        return [tr("There are too few landslides, or their sizes are too similar, to fit a curve.")]
    pattern = size_pattern(fit.rollover_m2, fit.misfit, record.polygons)
    if pattern is SizePattern.IRREGULAR:
        return [
            tr(
                "Their sizes do not follow the usual curve. This happens when tiny shapes are included, "
                "small landslides are left out, or neighbouring landslides are drawn as one."
            )
        ]
    commonest = tr(
        "The most common size is about {area} m²; in complete inventories it is {usual} m².",
        area=_rounded(fit.rollover_m2),
        usual=COMPLETE_ROLLOVER,
    )
    if pattern is SizePattern.FEW_SMALL:
        return [commonest, tr("Small landslides may be missing here, or several may be drawn as one.")]
    return [commonest]


def _numbers(record: StatisticsRecord) -> list[tuple[str, str]]:
    found = [(tr("Landslides"), number(record.count))]
    if record.polygons:
        found += [
            (tr("Total area"), f"{_rounded(record.area_km2, 3)} km²"),
            (tr("Estimated total volume"), f"{_rounded(record.volume_m3)} m³"),
        ]
    if record.medians.slope_deg is not None:
        found.append((tr("Median slope"), number(record.medians.slope_deg, ".0f") + "°"))
    found.append((tr("Highest density"), tr("{number} per km²", number=_rounded(record.peak_per_km2))))
    if record.fit:
        found.append((tr("Exponent of large sizes"), number(record.fit.exponent, ".2f").replace("-", "−")))
    return found


def method(project: Project, item: Item) -> str:
    assert item.recipe
    used = DescribeSettings.parse(item.recipe.settings)
    law = f"{number(used.volume_factor, 'g')} A^{number(used.volume_exponent, 'g')}"
    if (used.volume_factor, used.volume_exponent) == GUZZETTI_LAW:
        law += " (Guzzetti et al. 2009)"
    fitted = tr(
        "An inverse-gamma distribution (Malamud et al. 2004) was fitted to the areas by maximum likelihood."
    )
    return sentences(
        tr(
            "Each landslide's length is its extent in the mean downhill direction, and its width is its "
            "area divided by that length."
        ),
        tr("Volume was estimated from area as {law}.", law=law),
        tr("Density was smoothed with Gaussian weights over about {radius:,g} m.", radius=used.radius),
        fitted if STATISTICS.read(item).fit else None,
    )


def _rounded(value: float, digits: int = 2) -> str:
    rounded = float(f"{value:.{digits}g}")
    places = f"{rounded:.6f}".partition(".")[2].rstrip("0")
    return number(rounded, f",.{len(places)}f")
