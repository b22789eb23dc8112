"""What goes on a map of an item, on the sheet and in the report."""

from collections.abc import Iterable
from dataclasses import replace

from engine.errors import InputError
from engine.exports.results import inventory_behind, require_current
from engine.figures.map_layers import MapLayer, MapView, map_layer
from engine.figures.map_shapes import features_of
from engine.figures.palette import ON_WARM_COLOURS
from engine.grid import Bounds
from engine.io.vector import read_vectors
from engine.progress import SILENT, Progress
from engine.project import Item, Layer, Project, Style

ZONES_FILE = "zones.tif"
GUESSED = "Unfamiliar ground: the zone is a guess"
OPACITY = 0.85
LANDSLIDES = Style(kind="shapes", colour="#111111", fill=0.3)
LANDSLIDES_ON_ZONES = Style(kind="shapes", colour=ON_WARM_COLOURS, fill=0.5)
DISTRICTS = Style(kind="shapes", colour="#3d3d3d", fill=0)
# How many large landslides, side by side, fill a close view.
CLOSE_VIEW = 30
HAZARDS = ("map", "reach")


def best_layer(item: Item) -> Layer:
    """People plan by zones, not by shades."""
    if not item.layers:
        raise InputError(f"'{item.name}' has nothing to show on a map.", "Choose another item.", field="map")
    return next((layer for layer in item.layers if layer.file == ZONES_FILE), item.layers[0])


def view_of(
    project: Project,
    item: Item,
    layer: Layer | None = None,
    *,
    landslides: bool = True,
    context: bool = True,
    bounds: Bounds | None = None,
    progress: Progress = SILENT,
) -> tuple[MapView, list[Item]]:
    """The view, and the items in it. The context is the surveyed area, districts, and houses and roads."""
    # The tables rank the districts; the map of exposure shows which houses and roads it is.
    assets = [other for other in item.layers if item.kind == "exposure" and other.file.startswith("assets")]
    assets = [] if layer else assets
    layer = layer or next(iter(assets), None) or best_layer(item)
    main = map_layer(project, item, layer)
    if main.is_raster and item.kind != "dem":
        main = replace(main, opacity=max(main.opacity, OPACITY))
    if item.kind == "map" and layer.style.classes:
        main = _with_zone_shares(main, item)
    layers, shown = [main, *(map_layer(project, item, other) for other in assets[1:])], [item]
    if item.kind == "map":
        layers += [
            replace(map_layer(project, item, other), label=GUESSED)
            for other in item.layers
            if other.style.kind == "hatch" and other != layer
        ]
    if item.kind == "inventory":
        layers = [
            replace(main, label=_landslides_label(item), style=main.style.model_copy(update={"fill": 0.7}))
        ]
    elif landslides and main.is_raster and (inventory := inventory_behind(project, item)):
        style = LANDSLIDES_ON_ZONES if item.kind == "map" else LANDSLIDES
        layers.append(replace(map_layer(project, inventory), label=_landslides_label(inventory), style=style))
        shown.append(inventory)
    kinds = ("area", "assets", "districts") if item.kind in HAZARDS else ("area", "districts")
    for other in project.of_kind(*kinds) if context else ():
        if other.name != item.name:
            over = map_layer(project, other)
            layers.append(replace(over, style=DISTRICTS) if other.kind == "districts" else over)
            shown.append(other)
    require_current(project, shown)
    ground = project.grid.bounds
    return MapView(
        tuple(_read(layers, progress.quiet())), project.path(project["dem"]), bounds or ground, ground
    ), shown


def close_view(project: Project, item: Item, progress: Progress) -> Bounds:
    """A window in which the item's shapes are large enough to see, where those that fit it cover most."""
    features = read_vectors(project.path(item), columns=[], progress=progress)
    width = max(CLOSE_VIEW * float(features.area.quantile(0.9)) ** 0.5, 20 * project.grid.cell)
    features = features[features.area <= (width / 10) ** 2]
    middles = features.centroid
    squares = features.area.groupby([middles.x // (width / 2), middles.y // (width / 2)])
    largest = middles[squares.get_group(squares.sum().idxmax()).idxmax()]
    x, y = largest.x, largest.y
    return x - width / 2, y - width / 4, x + width / 2, y + width / 4


def _read(layers: Iterable[MapLayer], progress: Progress) -> list[MapLayer]:
    return [
        layer if layer.is_raster else replace(layer, source=features_of(layer, progress=progress))
        for layer in layers
    ]


def _landslides_label(inventory: Item) -> str:
    return f"Mapped landslides ({inventory.summary['count']:,})"


def _with_zone_shares(layer: MapLayer, item: Item) -> MapLayer:
    shares = {zone["zone"]: zone["area_share"] for zone in item.summary.get("zones", ())}
    classes = tuple(
        zone.model_copy(update={"label": f"{zone.label} ({shares[zone.value]:.0%} of the area)"})
        if zone.value in shares
        else zone
        for zone in sorted(layer.style.classes, key=lambda zone: zone.value, reverse=True)
    )
    return replace(layer, label="Susceptibility", style=layer.style.model_copy(update={"classes": classes}))
