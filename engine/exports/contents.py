"""What can be exported of an item, and in which formats."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from engine.errors import InputError
from engine.figures.content import Plot, Table
from engine.figures.map_layers import layer_label
from engine.project import Item, Layer, Project
from engine.workflow.registry import describe, present

FORMATS = {
    ".tif": "GeoTIFF",
    ".gpkg": "GeoPackage",
    ".shp": "Shapefile",
    ".geojson": "GeoJSON",
    ".kmz": "KMZ for Google Earth",
    ".mbtiles": "MBTiles for phones",
    ".xlsx": "Excel workbook",
    ".csv": "CSV",
    ".pdf": "PDF",
    ".docx": "Word document",
    ".png": "PNG picture",
    ".svg": "SVG drawing",
    ".json": "JSON",
}
SHAPES, GLOBE, TABLES = (".gpkg", ".shp", ".geojson"), (".kmz", ".mbtiles"), (".xlsx", ".csv")
PICTURES, DOCUMENTS = (".pdf", ".png", ".svg"), (".pdf", ".docx")
# What these found is in their tables and plots; their layers only show where.
TOLD_IN_NUMBERS = ("model", "study", "signatures", "test", "exposure")


@dataclass(frozen=True)
class Content:
    key: str
    title: str
    what: Layer | Table | Plot | Item
    formats: tuple[str, ...]

    @property
    def noun(self) -> str:
        return {Layer: "Layer", Table: "Table", Plot: "Plot"}.get(type(self.what), "Record")


def format_of(path: Path) -> str:
    return path.suffix.lower().replace(".tiff", ".tif")


def layers_of(item: Item) -> list[Content]:
    return [
        Content(Path(layer.file).stem, layer_label(item, layer), layer, _formats(layer))
        for layer in item.layers
    ]


def tables_and_plots(project: Project, item: Item) -> list[Content]:
    import pandas as pd

    shown = present(project, item)
    if (words := describe(project, item)).numbers:
        numbers = pd.DataFrame(words.numbers, columns=["Measure", "Value"])
        shown = [*shown, Table("numbers", "Main numbers", numbers, words.verdict)]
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
    numbers_first = item.kind in TOLD_IN_NUMBERS and suffix in TABLES + PICTURES
    if suffix != ".json":
        yield from () if numbers_first else layers_of(item)
        yield from tables_and_plots(project, item)
        yield from layers_of(item) if numbers_first else ()
    yield Content("record", "Verdict, settings and inputs", item, (".json",))


def choose(project: Project, item: Item, target: Path, key: str | None) -> Content:
    suffix = format_of(target)
    for content in contents(project, item, suffix):
        if suffix in content.formats and key in (None, content.key):
            return content
    every = list(contents(project, item))
    if key is not None and key not in (keys := tuple(content.key for content in every)):
        raise InputError(
            f"'{item.name}' has no layer, table or plot '{key}'.",
            f"Choose one of: {', '.join(keys)}.",
            field="content",
            choices=keys,
        )
    formats = dict.fromkeys(
        form for content in every if key in (None, content.key) for form in content.formats
    )
    raise wrong_format(f"'{key or item.name}'", target, tuple(formats))


def wrong_format(subject: str, target: Path, formats: tuple[str, ...]) -> InputError:
    return InputError(
        f"{subject} cannot be written as {target.name}: the extension picks the format.",
        f"End the name in one of: {', '.join(formats)}.",
        field="file",
        choices=formats,
    )


def _formats(layer: Layer) -> tuple[str, ...]:
    if not layer.is_raster:
        return (*SHAPES, *GLOBE, *TABLES, *PICTURES)
    return (".tif", *(SHAPES if layer.style.kind in ("classes", "hatch") else ()), *GLOBE, *PICTURES)
