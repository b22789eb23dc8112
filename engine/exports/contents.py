"""What can be exported of an item, and in which formats."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.figures.content import Plot, Table
from engine.figures.map_layers import layer_label
from engine.project import Item, Layer, Project
from engine.text import Words, msg, tr
from engine.workflow.kinds import INVENTORY, ZONING, kind_of
from engine.workflow.kinds.maps import ZONES_FILE
from engine.workflow.kinds.reviews import DETECTOR_FILE
from engine.workflow.registry import describe, get_step, present
from engine.workflow.step import SettingsFile

FORMATS: dict[str, Words] = {
    ".tif": "GeoTIFF",
    ".gpkg": "GeoPackage",
    ".shp": msg("Shapefile"),
    ".geojson": "GeoJSON",
    ".kmz": msg("KMZ for Google Earth"),
    ".mbtiles": msg("MBTiles for phones"),
    ".xlsx": msg("Excel workbook"),
    ".csv": "CSV",
    ".pdf": "PDF",
    ".docx": msg("Word document"),
    ".png": msg("PNG picture"),
    ".svg": msg("SVG drawing"),
    ".json": "JSON",
    ".toml": msg("Scheme of ratings and weights"),
}
SHAPES, GLOBE, TABLES = (".gpkg", ".shp", ".geojson"), (".kmz", ".mbtiles"), (".xlsx", ".csv")
PICTURES, DOCUMENTS = (".pdf", ".png", ".svg"), (".pdf", ".docx")


@dataclass(frozen=True)
class Content:
    key: str
    title: str
    what: Layer | Table | Plot | Item | SettingsFile[Any] | Path
    formats: tuple[str, ...]

    @property
    def noun(self) -> str:
        return {Layer: tr("Layer"), Table: tr("Table"), Plot: tr("Plot")}.get(type(self.what), tr("Record"))


def format_of(path: Path) -> str:
    return path.suffix.lower().replace(".tiff", ".tif")


def best_layer(item: Item) -> Layer:
    """People plan by zones, not by shades, and by a zoning's outlines, not by its cells."""
    if not item.layers:
        raise InputError(
            tr("'{name}' has nothing to show on a map.", name=item.name),
            tr("Choose another item."),
            field="map",
        )
    zones = (layer for layer in item.layers if layer.file == ZONES_FILE and not ZONING.holds(item))
    return next(zones, item.layers[0])


def layers_of(item: Item) -> list[Content]:
    return [
        Content(Path(layer.file).stem, layer_label(item, layer), layer, _formats(layer))
        for layer in item.layers
    ]


def tables_and_plots(project: Project, item: Item) -> list[Content]:
    import pandas as pd

    shown = present(project, item)
    if (words := describe(project, item)).numbers:
        numbers = pd.DataFrame(words.numbers, columns=[tr("Quantity"), tr("Value")])
        shown = [*shown, Table("numbers", tr("Main numbers"), numbers, words.verdict)]
    taken, found = {content.key for content in layers_of(item)}, []
    for part in shown:
        ending, formats = ("table", TABLES) if isinstance(part, Table) else ("plot", (".png", ".svg", ".pdf"))
        found.append(
            Content(f"{part.key}-{ending}" if part.key in taken else part.key, part.title, part, formats)
        )
        taken.add(part.key)
    return found


def contents(project: Project, item: Item, suffix: str = "") -> Iterator[Content]:
    """The likeliest for a format first. Tables and plots, which take time to make, come only if reached."""
    numbers_first = kind_of(item).numbers_first and suffix in TABLES + PICTURES
    if suffix != ".json":
        yield from () if numbers_first else layers_of(item)
        yield from tables_and_plots(project, item)
        yield from layers_of(item) if numbers_first else ()
    yield Content("record", tr("Verdict, settings and inputs"), item, (".json",))
    if item.facts.get("taught") and INVENTORY.holds(item):
        yield Content("detector", tr("Taught detector"), project.path(item, DETECTOR_FILE), (".json",))
    yield from settings_files(item)


def settings_files(item: Item) -> Iterator[Content]:
    if item.recipe and (shared := get_step(item.recipe.step).settings_file):
        yield Content(shared.key, str(shared.title), shared, (shared.suffix,))


def choose(project: Project, item: Item, target: Path, key: str | None) -> Content:
    suffix = format_of(target)
    for content in contents(project, item, suffix):
        if suffix in content.formats and key in (None, content.key):
            return content
    every = list(contents(project, item))
    if key is not None and key not in (keys := tuple(content.key for content in every)):
        raise InputError(
            tr("'{name}' has no layer, table or plot '{key}'.", name=item.name, key=key),
            tr("Choose one of: {names}.", names=", ".join(keys)),
            field="content",
            choices=keys,
        )
    formats = dict.fromkeys(
        form for content in every if key in (None, content.key) for form in content.formats
    )
    raise wrong_format(key or item.name, target, tuple(formats))


def wrong_format(name: str, target: Path, formats: tuple[str, ...]) -> InputError:
    return InputError(
        tr(
            "'{name}' cannot be written as {file}: the extension sets the format.",
            name=name,
            file=target.name,
        ),
        tr("End the name in one of: {formats}.", formats=", ".join(formats)),
        field="file",
        choices=formats,
    )


def _formats(layer: Layer) -> tuple[str, ...]:
    if not layer.is_raster:
        return (*SHAPES, *GLOBE, *TABLES, *PICTURES)
    return (".tif", *(SHAPES if layer.style.kind in ("classes", "hatch") else ()), *GLOBE, *PICTURES)
