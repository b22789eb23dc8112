"""Slope units in words."""

from engine.project import Item, Project
from engine.steps.units.record import CutUnitsRecord
from engine.text import number, tr, trn
from engine.workflow.description import Description


def describe(project: Project, item: Item) -> Description:
    units = item.read(CutUnitsRecord)
    spec = ",.1f" if units.smallest_ha >= 1 else ",.2f"
    low, high = (number(size, spec) for size in units.usual_ha)
    return Description(
        trn(
            "{count:,} slope unit covers {share:.0%} of the DEM.",
            "{count:,} slope units cover {share:.0%} of the DEM.",
            units.count,
            share=units.coverage,
        ),
        (tr("Plains, water and isolated slopes under {size:g} ha have no unit.", size=_smallest(units)),),
        numbers=(
            (tr("Median size"), f"{number(units.median_ha, spec)} ha"),
            (tr("Range of 90% of the units"), tr("{low} to {high} ha", low=low, high=high)),
            (tr("Circular variance of aspect"), number(units.circular_variance, ".2f")),
        ),
    )


def method(project: Project, item: Item) -> str:
    return tr(
        "The slopes were divided along streams and ridges into small half-basins. Neighbours were merged "
        "where that added little to the circular variance of aspect, and until none was under {size:g} ha. "
        "Level ground was left out.",
        size=_smallest(item.read(CutUnitsRecord)),
    )


def _smallest(units: CutUnitsRecord) -> float:
    return round(units.smallest_ha, 2)
