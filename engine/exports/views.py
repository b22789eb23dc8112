"""What goes on a map of an item, on the sheet and in the report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import geopandas as gpd
import numpy as np

from engine.exports.contents import best_layer
from engine.exports.landmarks import crs_for_degrees, landmarks, topography
from engine.exports.layers import drawn_layer, guessed_ground, opaque, shows_zones
from engine.exports.places import Place
from engine.exports.results import require_current
from engine.exports.zoning import ZoningFigures, override_marks, with_shares, zoning_figures
from engine.figures.map_layers import MapLayer, MapView, Pen
from engine.figures.map_shapes import features_of, shapes_in
from engine.grid import Bounds
from engine.maps.scope import learned_inventories, mapped_inventories, originals
from engine.maps.statistics import ZoneStatistics, count_landslides, zone_statistics
from engine.north import compass_at
from engine.progress import SILENT, Progress
from engine.project import Item, Layer, Project, Style
from engine.text import tr
from engine.workflow.kinds import DEM, EXPOSURE, INVENTORY, MAP, ZONING, Section, kind_of
from engine.workflow.kinds.maps import ZONES_FILE

LANDSLIDES = Style(kind="shapes", colour="#111111", fill=0.3)
LANDSLIDES_ON_ZONES = Style(kind="shapes", colour="#111111", fill=1)
LANDSLIDE_PEN = Pen(0.2, casing="#ffffff", marker="^")
PLACE, PLACE_PEN = Style(kind="shapes", colour="#111111", fill=0), Pen(1.3, casing="#ffffff")
# How many large landslides, side by side, fill a close view.
CLOSE_VIEW = 30


@dataclass(frozen=True)
class ItemView:
    view: MapView
    shown: list[Item]
    zones: ZoneStatistics | None
    """For a map."""
    zoning: ZoningFigures | None = None


def view_of(
    project: Project,
    item: Item,
    layer: Layer | None = None,
    *,
    landslides: bool = True,
    context: bool = True,
    bounds: Bounds | None = None,
    place: Place | None = None,
    together_with: Sequence[Item] = (),
    progress: Progress = SILENT,
) -> ItemView:
    """The context is what `landmarks` gives, with contours and streams. The legend's figures are of the `place`.

    An inventory can be drawn `together_with` others.
    """
    progress = progress.quiet()
    # The tables rank the districts; the map of exposure shows which houses and roads it is.
    assets = [other for other in item.layers if EXPOSURE.holds(item) and other.file.startswith("assets")]
    assets = [] if layer else assets
    layer = layer or next(iter(assets), None) or best_layer(item)
    main, shown = drawn_layer(project, item, layer), [item, *together_with]
    if main.is_surface and not DEM.holds(item):
        main = opaque(main)
    zoning = zoning_figures(project, item, place, progress) if shows_zones(item, layer) else None
    if zoning:
        main = with_shares(main, zoning, place)
    zones = (
        zone_statistics(project, item, place.outline if place else None, progress)
        if MAP.holds(item)
        else None
    )
    if zones and layer.file == ZONES_FILE:
        main = _with_zone_shares(main, zones, place, of_slopes=MAP.read(item).least_slope > 0)
    layers = [main, *(drawn_layer(project, item, other) for other in assets[1:])]
    if assets:
        layers = [replace(one, pen=Pen(marks_small=True)) for one in layers]
    spots: dict[object, str] = {None: tr("Areas too small for the scale are not hatched.")}
    layers += [replace(guessed, remarks=spots) for guessed in guessed_ground(project, item, layer)]
    if INVENTORY.holds(item) and layer == item.layers[0]:
        style = main.style.model_copy(update={"fill": 0.7})
        layers = [_landslides(project, shown, style, place, progress)]
    elif landslides and main.is_raster and not zoning and (inventories := _inventories_on(project, item)):
        require_current(project, inventories)
        style = LANDSLIDES_ON_ZONES if MAP.holds(item) else LANDSLIDES
        layers.append(replace(_landslides(project, inventories, style, place, progress), pen=LANDSLIDE_PEN))
        shown += inventories
    built = kind_of(item).section is Section.MAPS or ZONING.holds(item)
    for other, over in landmarks(project, item, progress, built=built) if context else ():
        layers.append(over)
        shown.append(other)
    layers += override_marks(project) if zoning else []
    if place and place.name:
        outline = gpd.GeoDataFrame(geometry=[place.outline])
        layers.append(MapLayer(outline, PLACE, tr("Edge of {place}", place=place.name), pen=PLACE_PEN))
    require_current(project, shown)
    ground = project.grid.bounds
    left, bottom, right, top = bounds = bounds or ground
    north = float(compass_at(project.grid, (left + right) / 2, (bottom + top) / 2).north_angle)
    view = MapView(
        tuple(_read(layers, progress)),
        project.path(project["dem"]),
        bounds,
        ground,
        north,
        topography(project) if context else None,
        crs_for_degrees(project),
    )
    return ItemView(view, shown, zones, zoning)


def close_view(project: Project, item: Item, progress: Progress) -> Bounds:
    """A window in which the item's shapes are large enough to see, where those that fit it cover most."""
    features = features_of(drawn_layer(project, item), progress=progress)
    areas, boxes = features.area, features.bounds
    width = max(CLOSE_VIEW * float(areas.quantile(0.9)) ** 0.5, 20 * project.grid.cell)
    middles = (boxes["minx"] + boxes["maxx"]) / 2, (boxes["miny"] + boxes["maxy"]) / 2
    squares = areas[areas <= (width / 10) ** 2].groupby([middle // (width / 2) for middle in middles])
    x, y = (float(middle[squares.get_group(squares.sum().idxmax()).idxmax()]) for middle in middles)
    return x - width / 2, y - width / 4, x + width / 2, y + width / 4


def _read(layers: Iterable[MapLayer], progress: Progress) -> list[MapLayer]:
    return [
        layer if layer.is_raster else replace(layer, source=features_of(layer, progress=progress))
        for layer in layers
    ]


def _inventories_on(project: Project, item: Item) -> list[Item]:
    """All the mapped ones, and any detections that a map learned from."""
    mapped = mapped_inventories(project)
    learned = learned_inventories(project, item) if MAP.holds(item) else []
    return mapped + [one for one in learned if not originals(project, [one]) <= originals(project, mapped)]


def _landslides(
    project: Project, inventories: Sequence[Item], style: Style, place: Place | None, progress: Progress
) -> MapLayer:
    fields = [style.field] if style.field and len(inventories) == 1 else []
    tables = [shapes_in(project.path(item), fields, progress) for item in inventories]
    shapes = [table.geometry.to_numpy() for table in tables]
    count = count_landslides(shapes, place.outline if place else None, progress)
    if place is None:
        label = tr("Mapped landslides ({count:,})", count=count)
    elif place.name:
        label = tr("Mapped landslides ({count:,} in {place})", count=count, place=place.name)
    else:
        label = tr("Mapped landslides ({count:,} on this sheet)", count=count)
    if len(tables) == 1:
        return MapLayer(tables[0], style, label)
    plain = style.model_copy(update={"field": None, "classes": ()})
    return MapLayer(gpd.GeoDataFrame(geometry=np.concatenate(shapes)), plain, label)


def rounded_shares(zones: ZoneStatistics) -> dict[int, float]:
    """Whole percentages of running totals from the top, so that they add up to 100, and to the high zones' share."""
    order = sorted(zones.shares, reverse=True)
    totals = [round(total, 2) for total in accumulate(zones.shares[zone] for zone in order)]
    return dict(zip(order, np.diff([0, *totals]).tolist(), strict=True))


def _with_zone_shares(
    layer: MapLayer, zones: ZoneStatistics, place: Place | None, *, of_slopes: bool
) -> MapLayer:
    shares = rounded_shares(zones)
    classes = tuple(
        zone.model_copy(
            update={"label": tr("{zone} ({share:.0%})", zone=zone.label, share=shares[int(zone.value)])}
        )
        if zone.value in zones.shares
        else zone
        for zone in sorted(layer.style.classes, key=lambda zone: zone.value, reverse=True)
    )
    if not zones.shares:
        label = tr("Susceptibility")
    elif not of_slopes:
        label = tr("Susceptibility (share of the area)")
    elif place is None:
        label = tr("Susceptibility (share of the slopes)")
    elif place.name:
        label = tr("Susceptibility (share of the slopes in {place})", place=place.name)
    else:
        label = tr("Susceptibility (share of the slopes on this sheet)")
    return replace(layer, label=label, style=layer.style.model_copy(update={"classes": classes}))
