"""What a sheet shows and says of a zoning, for the whole area or for one place in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import geopandas as gpd
import numpy as np
import shapely

from engine.exports.places import Place
from engine.figures.map_layers import MapLayer, Pen
from engine.figures.map_shapes import shapes_in
from engine.figures.memory import remembered
from engine.io.chunks import free_in_chunks
from engine.io.vector import read_vectors
from engine.maps.wording import zone_shares
from engine.progress import Progress
from engine.project import Item, Project, Style
from engine.text import number, sentences, tr, trn
from engine.workflow.kinds import OVERRIDES, ZONING
from engine.workflow.kinds.zoning import ZONING_FILE, ZoningRecord
from engine.zoning.shares import whole_percentages

OVERRIDE, OVERRIDE_PEN = Style(kind="shapes", colour="#000000", fill=0), Pen(1.0, (2.5, 1.2), "#ffffff")
MOST_LISTED, RINGS_AT_ONCE = 5, 50


@dataclass(frozen=True)
class ZoningFigures:
    areas_km2: Sequence[float]
    """By zone."""
    overrides: gpd.GeoDataFrame
    """Those that touch the place."""

    @property
    def area_text(self) -> str:
        area = sum(self.areas_km2)
        return number(area, ",.0f" if area >= 100 else ".1f" if area >= 1 else ".2g")

    @property
    def percentages(self) -> list[str]:
        """By zone. They add up to 100, and no zone that is there reads as absent."""
        return [
            "<" + number(0.01, ".0%") if area and not percent else number(percent / 100, ".0%")
            for area, percent in zip(self.areas_km2, whole_percentages(self.areas_km2), strict=True)
        ]


def zoning_figures(project: Project, item: Item, place: Place | None, progress: Progress) -> ZoningFigures:
    record, overrides = ZONING.read(item), _overrides(project)
    if place is None:
        return ZoningFigures([one.area_km2 for one in record.classes], overrides)

    def by_zone() -> list[float]:
        zones = shapes_in(project.path(item, ZONING_FILE), ["zone"], progress)
        inside = areas_within(zones.geometry.to_numpy(), place.outline, progress)
        return np.bincount(zones["zone"].to_numpy(int), inside / 1e6, len(record.classes)).tolist()

    areas = remembered((item.identity, place.outline), by_zone)
    return ZoningFigures(areas, overrides[overrides.intersects(place.outline)])


def areas_within(shapes: np.ndarray, place: shapely.Geometry, progress: Progress) -> np.ndarray:
    """Ring by ring, since GEOS takes seconds to cut a patch that has thousands of holes."""

    def split(shapes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The areas of those that lie inside, and which may cross the edge."""
        areas, boxes = np.zeros(len(shapes)), shapely.bounds(shapes)
        (near,) = np.nonzero(
            ((boxes[:, :2] < place.bounds[2:]) & (boxes[:, 2:] > place.bounds[:2])).all(axis=1)
        )
        frames = shapely.box(*boxes[near].T)
        free_in_chunks(frames)
        inside = shapely.covers(place, frames)
        areas[near[inside]] = shapely.area(shapes[near[inside]])
        return areas, near[~inside][shapely.intersects(place, frames[~inside])]

    shapely.prepare(place)
    areas, crossing = split(shapes)
    parts, owners = shapely.get_parts(shapes[crossing], return_index=True)
    rings, part = shapely.get_rings(parts, return_index=True)
    filled = shapely.polygons(rings)
    within, cut = split(filled)
    for batch in progress.each(np.array_split(cut, len(cut) // RINGS_AT_ONCE + 1)):
        within[batch] = shapely.area(shapely.intersection(filled[batch], place))
    within[np.diff(part, prepend=-1) == 0] *= -1
    areas[crossing] = np.bincount(owners[part], within, len(crossing))
    # Where the place lies in a hole, rounding may leave a trace of the patch around it.
    return np.where(areas > 1e-3, areas, 0)


def with_shares(layer: MapLayer, figures: ZoningFigures, place: Place | None) -> MapLayer:
    shares = figures.percentages
    classes = tuple(
        one.model_copy(update={"label": tr("{zone} ({share})", zone=one.label, share=shares[int(one.value)])})
        for one in layer.style.classes
    )
    if place is None:
        label = tr("Zones (share of the area)")
    elif place.name:
        label = tr("Zones (share of {place})", place=place.name)
    else:
        label = tr("Zones (share of this sheet)")
    return replace(
        layer, label=label, style=layer.style.model_copy(update={"classes": classes}), pen=Pen(0.2)
    )


def override_marks(project: Project) -> list[MapLayer]:
    if not len(overrides := _overrides(project)):
        return []
    return [MapLayer(overrides, OVERRIDE, tr("Zone set by the geologist"), names="number", pen=OVERRIDE_PEN)]


def shares_in_words(record: ZoningRecord, figures: ZoningFigures, place: Place | None) -> str:
    shares, size = zone_shares(record, figures.areas_km2), figures.area_text
    if not shares:
        return tr("No part of this area is zoned.")
    if place and place.name:
        return tr("Of the {area} km² zoned in {place}, {shares}.", area=size, place=place.name, shares=shares)
    return tr("Of the {area} km² zoned on this sheet, {shares}.", area=size, shares=shares)


def overrides_in_words(record: ZoningRecord, figures: ZoningFigures) -> str:
    here = [one for one in record.overrides if one.number in set(figures.overrides["number"])]
    listed = [
        tr(
            "No. {number}, {zone}: {reason} ({author}, {date}).",
            number=one.number,
            zone=record.classes[one.zone].label,
            reason=one.reason.rstrip(".") if len(one.reason) <= 120 else one.reason[:119] + "…",
            author=one.author,
            date=one.date,
        )
        for one in here[:MOST_LISTED]
    ]
    if (more := len(here) - MOST_LISTED) > 0:
        listed.append(trn("The report lists {count:,} more.", "The report lists the other {count:,}.", more))
    return sentences(*listed)


def _overrides(project: Project) -> gpd.GeoDataFrame:
    items = OVERRIDES.items(project)
    return read_vectors(project.path(items[0])) if items else gpd.GeoDataFrame({"number": []}, geometry=[])
