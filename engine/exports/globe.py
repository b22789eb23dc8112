"""A layer for viewers that show the globe: KMZ for Google Earth, and MBTiles for phones."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import escape
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
from rasterio.warp import transform_bounds

from engine.errors import InputError
from engine.exports.balloons import balloon_words
from engine.exports.details import Letterhead, letterhead
from engine.exports.hand_edits import hand_edits
from engine.exports.layers import LayerSource, drawn_layer, guessed_ground, opaque, shows_zones
from engine.exports.tile_painting import tile_painter
from engine.exports.wording import about_layer, scoped
from engine.exports.zoning import override_marks
from engine.figures.map_key import legend_page
from engine.figures.map_layers import MapLayer, layer_label
from engine.figures.map_shapes import feature_colours
from engine.figures.theme import save, themed
from engine.grid import Block, Bounds, Grid
from engine.inventory import ID
from engine.io import kml
from engine.io.datums import crs_on_globe
from engine.io.mbtiles import HIGHEST_LATITUDE, write_mbtiles, zoom_for
from engine.io.pictures import halved, is_clear, png_bytes
from engine.io.placemarks import placemarks
from engine.io.printable import one_line
from engine.io.raster import Raster
from engine.parallel import in_threads
from engine.progress import Progress
from engine.project import Project
from engine.text import sentences, tr
from engine.workflow.kinds import ZONING

METRES_A_DEGREE = 111_320
OVERLAY_PIXELS = 1024
COARSE_PIXELS = OVERLAY_PIXELS // 4
# Google Earth holds every overlay in memory, unless told when each is needed.
MOST_PLAIN_OVERLAYS = 9
MOST_PIXELS_A_CELL, FEW_CELLS = 4, 16_000_000


def write_kmz(source: LayerSource, path: Path, progress: Progress) -> None:
    project, item, layer = source.project, source.item, source.layer
    _require_crs(project)
    shown, guessed = drawn_layer(project, item, layer), guessed_ground(project, item, layer)
    head = letterhead(project, item)
    with ZipFile(path, "w") as archive:
        body: Iterable[bytes]
        if layer.is_raster:
            overlays = list(_overlays(project, [shown, *guessed], archive, progress))
            body = [kml.one_entry(shown.label, overlays).encode()]
        else:
            shown = replace(shown, source=source.features(progress.quiet()))
            body = _placemarks(source, shown, progress)
        has_legend = layer.style.kind != "image"
        with kml.document(archive, *_title_and_text(source, head)) as document:
            document.writelines(body)
            document.write(kml.legend("files/legend.png").encode() * has_legend)
        if has_legend:
            with themed():
                picture = save(legend_page([shown, *guessed], head.warning).figure, ".png", 110, progress)
            archive.writestr("files/legend.png", picture)


def write_tiles(source: LayerSource, path: Path, progress: Progress) -> None:
    """Over hillshade, since a phone in the field may have no other map."""
    project, item, layer = source.project, source.item, source.layer
    _require_crs(project)
    shown, head = drawn_layer(project, item, layer), letterhead(project, item)
    if not (layer.is_raster or shown.as_cells):
        shown = replace(shown, source=source.features(progress.quiet()))
    grid = _grid_of(project, shown)
    _, south, _, north = degrees = _degrees(grid)
    if max(-south, north) > HIGHEST_LATITUDE:
        raise InputError(
            tr("MBTiles cannot show latitudes beyond {degrees:g}°.", degrees=HIGHEST_LATITUDE),
            tr("Export a GeoTIFF instead."),
            field="file",
        )
    zoom = zoom_for(grid.cell / _enlargement(grid), (south + north) / 2)
    texts = *_title_and_text(source, head), head.office
    about = {
        key: escape(one_line(text), quote=False)
        for key, text in zip(("name", "description", "attribution"), texts, strict=True)
    }
    layers = [shown, *guessed_ground(project, item, layer)]
    if is_zoning := shows_zones(item, layer):
        layers = [opaque(shown), *override_marks(project)]
    picture = tile_painter(layers, grid, "EPSG:3857", project.path(project["dem"]), printed=is_zoning)
    write_mbtiles(path, degrees, zoom, lambda frame: picture(frame, 1.0), about, progress)


def _title_and_text(source: LayerSource, head: Letterhead) -> tuple[str, str]:
    project, item, layer = source.project, source.item, source.layer
    title = tr("{title}: {layer}", title=head.title, layer=scoped(project, item, layer_label(item, layer)))
    advice = [
        tr("{zone}: {advice}", zone=one.label, advice=one.advice)
        for one in (reversed(ZONING.read(item).classes) if shows_zones(item, layer) else ())
        if one.area_km2 and str(one.advice)
    ]
    return title, sentences(
        head.warning, about_layer(project, item, layer), *advice, *hand_edits(project, [item])
    )


def _require_crs(project: Project) -> None:
    if not project.grid.crs:
        raise InputError(
            tr(
                "Google Earth and phones need to know where a map lies, and this project is in local coordinates."
            ),
            tr(
                "Export a GeoTIFF or a GeoPackage instead, or start the project again with the DEM's coordinate system."
            ),
            field="file",
        )


def _grid_of(project: Project, layer: MapLayer) -> Grid:
    if layer.is_raster and isinstance(layer.source, Path):
        with Raster(layer.source) as raster:
            return replace(raster.grid, crs=project.grid.crs, datum_shift=project.grid.datum_shift)
    return project.grid


def _degrees(grid: Grid) -> Bounds:
    west, south, east, north = transform_bounds(crs_on_globe(grid), "EPSG:4326", *grid.bounds)
    return west, south, east + 360 * (east < west), north


def _enlargement(grid: Grid) -> int:
    """Several pixels a cell keep the cells' edges sharp, where the file stays small."""
    return min(max(int(math.sqrt(FEW_CELLS / 4 / grid.size)), 1), MOST_PIXELS_A_CELL)


def _overlays(
    project: Project, layers: list[MapLayer], archive: ZipFile, progress: Progress
) -> Iterator[str]:
    grid = _grid_of(project, layers[0])
    west, south, east, north = _degrees(grid)
    squash = math.cos(math.radians((south + north) / 2))
    step = grid.cell / _enlargement(grid) / METRES_A_DEGREE / squash
    whole = Grid(
        west, north, step, math.ceil((east - west) / step), math.ceil((north - south) / step / squash)
    )
    blocks, picture = whole.blocks(OVERLAY_PIXELS, OVERLAY_PIXELS), tile_painter(layers, grid, "EPSG:4326")

    def draw(block: Block) -> tuple[Bounds, list[bytes]]:
        frame = replace(whole.part(block), top=north - block[0].start * step * squash, crs="EPSG:4326")
        frame = replace(frame, left=frame.left - 360 * (frame.left > 180))
        image = picture(frame, squash)
        sizes = [image] if len(blocks) <= MOST_PLAIN_OVERLAYS else [image, halved(halved(image))]
        bounds = frame.left, frame.top - frame.height * step * squash, frame.bounds[2], frame.top
        return bounds, [] if is_clear(image) else list(map(png_bytes, sizes))

    for n, (bounds, files) in enumerate(in_threads(draw, blocks, progress)):
        for size, (file, pixels) in enumerate(
            zip(files, ((COARSE_PIXELS, -1), (0, COARSE_PIXELS)), strict=False)
        ):
            archive.writestr(name := f"files/{n}-{size}.png", file)
            yield kml.ground_overlay(name, bounds, pixels if len(files) > 1 else None)


def _placemarks(source: LayerSource, layer: MapLayer, progress: Progress) -> Iterator[bytes]:
    features, style = source.features(progress), layer.style
    colours = pd.Series(feature_colours(features, style), features.index, "category")
    yield "".join(kml.style(colour, style.fill * layer.opacity) for colour in colours.unique()).encode()
    named_by = layer.names or next((f for name in ("name", ID) for f in features if f.lower() == name), None)
    names = features.get(named_by, pd.Series(index=features.index))
    words = balloon_words(source.item, source.layer)
    if layer.covers:
        names = features[style.field].map({one.value: str(one.label) for one in style.classes})
    for piece in source.pieces(progress):
        rows = piece.fields.index
        if layer.covers:
            piece = piece._replace(
                fields=piece.fields.assign(advice=piece.fields[style.field].map(layer.remarks))
            )
        yield placemarks(piece, names[rows], colours[rows], words)
