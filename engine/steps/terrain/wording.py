"""Terrain factors in words."""

from engine.project import Item, Project
from engine.project.methods import made_before_1_2
from engine.steps.terrain.record import TerrainFactorRecord
from engine.terrain.catalogue import FACTORS
from engine.text import number, quantity, tr
from engine.workflow.description import Description
from engine.workflow.kinds.terrain import STREAMS, StreamsRecord


def describe(project: Project, item: Item) -> Description:
    if STREAMS.holds(item):
        area = STREAMS.read(item).stream_area_km2
        return Description(tr("Streams start where an area of {area:.3g} km² drains to one cell.", area=area))
    record, factor = item.read(TerrainFactorRecord), FACTORS[item.output or item.name]
    numbers = [(tr("Median"), quantity(record.median, factor.unit))]
    if record.usual_range:
        low, high = (quantity(value, factor.unit) for value in record.usual_range)
        numbers.append((tr("Range of 96% of the cells"), tr("{low} to {high}", low=low, high=high)))
    if item.output == "aspect" and made_before_1_2(item):
        return Description(
            tr("The direction that the slope faces, clockwise from the top of the grid."), numbers=numbers
        )
    return Description(str(factor.meaning), numbers=numbers)


def method(project: Project, item: Item) -> str:
    record = item.read(StreamsRecord)
    return tr(
        "Slope, aspect and curvature were derived from the DEM's {cell:.4g} m cells after "
        "Zevenbergen and Thorne (1987), and ruggedness after Riley et al. (1999). Depressions were filled and "
        "water was shared among all lower neighbours with an exponent of 1.1 (Freeman 1991), which gives the "
        "catchment area and the wetness and stream power indices. Streams follow the steepest descent from "
        "where {area:.3g} km² drain to one cell. Position, relief, relative height "
        "and mean slope were measured in square windows {widths} m wide.",
        cell=project.grid.cell,
        area=record.stream_area_km2,
        widths=[number(width, ",.0f") for width in record.windows_m],
    )
