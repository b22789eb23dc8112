"""Which layers are on the map, in what order and how strongly. Nothing here draws."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from engine.figures.map_layers import label_field
from engine.figures.palette import GREEN, ON_WARM_COLOURS, RUNOUT, RUNOUT_ON_REACH, SOURCE, VERMILION
from engine.maps.scope import mapped_inventories
from engine.project import Item, Layer, Project, Style
from engine.workflow.kinds import INVENTORY, MAP, MODEL, PARTS, REACH, ZONING, DrawnAs, kind_of

# For the inventories on the map in turn: over relief or images, and over a ramp from yellow to red.
INKS = (VERMILION, "#6a3d9a", GREEN, "#111111")
INKS_ON_WARM = (ON_WARM_COLOURS, "#111111", "#ffffff", GREEN)
SOURCE_ON_WARM = "#10308f"


@dataclass(frozen=True)
class Entry:
    name: str
    file: str
    opacity: float
    pinned: bool
    """The user asked for it. A layer that only came with a result gives way to the next of its sort."""

    @property
    def key(self) -> tuple[str, str]:
        return self.name, self.file

    @property
    def is_raster(self) -> bool:
        return self.file.endswith(".tif")


class LayerStack:
    """From the bottom up. Shapes always lie above rasters."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.entries: list[Entry] = []
        self._put_away: set[str] = set()
        """What the user took off the map does not come back by itself."""

    def find(self, name: str, file: str | None = None) -> Entry | None:
        return next(
            (entry for entry in self.entries if entry.name == name and file in (None, entry.file)), None
        )

    def resolve(self, name: str, file: str | None = None) -> tuple[Item, Layer] | None:
        """An item and one of its layers, by default the main one, if the project still holds them."""
        item = self._project.get(name)
        layer = next((layer for layer in item.layers if file in (None, layer.file)), None) if item else None
        return (item, layer) if item and layer else None

    def add(self, name: str, file: str | None = None, *, pinned: bool) -> None:
        if found := self.resolve(name, file):
            layer = found[1]
            self._put_away.discard(name)
            before = self.find(name, layer.file)
            entry = Entry(
                name,
                layer.file,
                before.opacity if before else layer.opacity,
                pinned or bool(before and before.pinned),
            )
            self.arrange([other for other in self.entries if other is not before] + [entry])

    def follow_rename(self, old: str, new: str) -> None:
        self.entries = [replace(entry, name=new) if entry.name == old else entry for entry in self.entries]
        self._put_away = {new if name == old else name for name in self._put_away}

    def remove(self, name: str, file: str | None = None) -> None:
        self._put_away.add(name)
        self.entries = [
            entry for entry in self.entries if entry.name != name or file not in (None, entry.file)
        ]

    def present(self, name: str, file: str | None = None) -> None:
        """Show an item's main layer with its hatching, or another of its layers, in place of the last of its sort."""
        item = self._project[name]
        if not item.layers:
            return
        hatches = [layer.file for layer in item.layers if layer.style.kind == "hatch"]
        files = [file] if file else [item.layers[0].file, *hatches]
        drawn_as = kind_of(item).drawn_as
        sort = None if drawn_as is DrawnAs.MARKS else _sort(item)

        def stays(entry: Entry) -> bool:
            if entry.name == name:
                return entry.file in files or entry.file in hatches or not entry.is_raster
            other = self._project.get(entry.name)
            if other is None:
                return False
            if ZONING.holds(item) and _sort(other) == "landslides":
                return False  # They would hide its own class of mapped landslides.
            if kind_of(other).drawn_as is DrawnAs.SCORED_LANDSLIDES and sort == "surface":
                return MAP.holds(item)
            return sort is None or _sort(other) != sort

        self.entries = [entry for entry in self.entries if entry.pinned or stays(entry)]
        for wanted in files:
            self.add(name, wanted, pinned=False)
        if MAP.holds(item) or REACH.holds(item):
            self._add_landslides()
        if drawn_as is DrawnAs.REGIONS:  # Under them, landslides would be out of reach of a click.
            self.arrange(sorted(self.entries, key=lambda entry: not entry.is_raster and entry.name != name))

    def clear_results(self) -> None:
        """Take off the models and maps that cover the ground, unless the user asked for them."""
        covering = {
            item.name for item in self._project.of_kind(MODEL.name, MAP.name, REACH.name, ZONING.name)
        }
        self.entries = [entry for entry in self.entries if entry.pinned or entry.name not in covering]

    def style(self, item: Item, layer: Layer) -> Style:
        """Landslides that were not given a colour get one that stands out from the rest of the map."""
        return self._coloured(item, layer).model_copy(update={"names": label_field(item, layer)})

    def _add_landslides(self) -> None:
        shown = (found for entry in self.entries if (found := self.resolve(*entry.key)))
        if not any(_sort(item) == "landslides" for item, _ in shown):
            for inventory in mapped_inventories(self._project):
                if inventory.name not in self._put_away:
                    self.add(inventory.name, pinned=False)

    def _coloured(self, item: Item, layer: Layer) -> Style:
        shown = [found for entry in self.entries if (found := self.resolve(*entry.key))]
        on_warm = any(_is_warm(*found) for found in shown)
        if PARTS.holds(item):
            on_reach = any(REACH.holds(other) for other, _ in shown)
            swaps = {RUNOUT: RUNOUT_ON_REACH} if on_reach else {SOURCE: SOURCE_ON_WARM} if on_warm else {}
            classes = tuple(
                part.model_copy(update={"colour": swaps.get(part.colour, part.colour)})
                for part in layer.style.classes
            )
            return layer.style.model_copy(update={"classes": classes})
        if not _is_plain_inventory(item, layer):
            return layer.style
        names = {other.name for other, drawn in shown if _is_plain_inventory(other, drawn)}
        in_turn = [other.name for other in self._project.items if other.name in names]
        inks = INKS_ON_WARM if on_warm else INKS
        turn = in_turn.index(item.name) if item.name in names else 0
        return layer.style.model_copy(update={"colour": inks[turn % len(inks)]})

    def set_opacity(self, name: str, file: str, opacity: float) -> None:
        self.entries = [replace(e, opacity=opacity) if e.key == (name, file) else e for e in self.entries]

    def arrange(self, entries: list[Entry]) -> None:
        kept = (entry for entry in entries if self.resolve(*entry.key))
        self.entries = sorted(kept, key=lambda entry: not entry.is_raster)

    def state(self) -> list[dict[str, Any]]:
        return [{"name": entry.name, "file": entry.file, "pinned": entry.pinned} for entry in self.entries]


def _sort(item: Item) -> Literal["landslides", "surface"] | None:
    """Items of one sort would hide each other."""
    if kind_of(item).drawn_as in (DrawnAs.LANDSLIDES, DrawnAs.SCORED_LANDSLIDES):
        return "landslides"
    return "surface" if item.recipe or item.layers[0].is_raster else None


def _is_plain_inventory(item: Item, layer: Layer) -> bool:
    return INVENTORY.holds(item) and layer.style.colour == VERMILION and not layer.style.classes


def _is_warm(item: Item, layer: Layer) -> bool:
    is_zones = kind_of(item).drawn_as is DrawnAs.ZONES and layer.style.kind == "classes"
    return is_zones or (layer.style.kind == "ramp" and layer.style.ramp.startswith("YlOr"))
