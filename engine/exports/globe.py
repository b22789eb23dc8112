"""A layer for viewers that show the globe: KMZ for Google Earth, and MBTiles for phones."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from html import escape
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np
from PIL import Image
from pyproj import Transformer
from rasterio.warp import transform_bounds

from engine.errors import InputError
from engine.exports.details import letterhead
from engine.figures.map_key import legend_page
from engine.figures.map_layers import MapLayer, map_layer
from engine.figures.map_shapes import feature_colours
from engine.figures.painting import Painter, painter
from engine.figures.theme import save, themed
from engine.grid import Block, Bounds, Grid
from engine.inventory import ID
from engine.io import kml
from engine.io.datums import crs_on_globe
from engine.io.mbtiles import HIGHEST_LATITUDE, png_bytes, write_mbtiles, zoom_for
from engine.io.printable import one_line
from engine.io.raster import Raster
from engine.io.vector import read_vectors
from engine.parallel import in_threads
from engine.progress import Progress
from engine.project import Item, Layer, Project
from engine.workflow.registry import describe

METRES_A_DEGREE = 111_320
OVERLAY_PIXELS, COARSE_PIXELS = 1024, 256
# Google Earth holds every overlay in memory, unless told when each is needed.
MOST_PLAIN_OVERLAYS = 9
# Within squares this wide, a change of projection is as good as linear.
MESH_PIXELS = 128
PLACEMARKS_AT_ONCE = 2000
MOST_PIXELS_A_CELL, FEW_CELLS = 4, 16_000_000


def write_kmz(project: Project, item: Item, layer: Layer, path: Path, progress: Progress) -> None:
    _require_crs(project, "Google Earth")
    shown, head = map_layer(project, item, layer), letterhead(project, item)
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        # The first KML in the archive is its root, but it need not be the first file.
        if layer.is_raster:
            overlays = list(_overlays(project, shown, archive, progress))
            body: Iterator[str] = iter([kml.one_entry(shown.label, overlays)])
        else:
            features = read_vectors(project.path(item, layer.file), progress=progress)
            shown = replace(shown, source=features.set_crs(crs_on_globe(project.grid), allow_override=True))
            body = _placemarks(shown, progress)
        has_legend = layer.style.kind != "image"
        with archive.open("doc.kml", "w") as document:
            about = " ".join(filter(None, (head.warning, describe(project, item).verdict)))
            document.write(kml.opening(f"{head.title}: {shown.label}", about).encode())
            for text in body:
                document.write(text.encode())
            document.write((kml.legend("files/legend.png") * has_legend + kml.CLOSING).encode())
        if has_legend:
            with themed():
                picture = save(legend_page([shown], head.warning).figure, ".png", 110, progress)
            archive.writestr("files/legend.png", picture, ZIP_STORED)


def write_tiles(project: Project, item: Item, layer: Layer, path: Path, progress: Progress) -> None:
    """Over hillshade, since a phone in the field may have no other map."""
    _require_crs(project, "A phone's map")
    shown, head = map_layer(project, item, layer), letterhead(project, item)
    grid = _grid_of(project, shown)
    _, south, _, north = degrees = _degrees(grid)
    if max(-south, north) > HIGHEST_LATITUDE:
        raise InputError(
            f"MBTiles end at {HIGHEST_LATITUDE:g}° of latitude.", "Export a GeoTIFF instead.", field="file"
        )
    zoom = zoom_for(grid.cell / _enlargement(grid), (south + north) / 2)
    about = {
        "name": f"{head.title}: {shown.label}",
        "description": f"{head.warning} {describe(project, item).verdict}",
    }
    about = {
        key: escape(one_line(text), quote=False)
        for key, text in (about | {"attribution": head.office}).items()
    }
    picture = _warped(painter([shown], project.path(project["dem"])), grid, "EPSG:3857")
    write_mbtiles(path, degrees, zoom, lambda frame: picture(frame, 1.0), about, progress)


def _require_crs(project: Project, viewer: str) -> None:
    if not project.grid.crs:
        raise InputError(
            f"{viewer} needs to know where on Earth a map lies, and this project is in local coordinates.",
            "Export a GeoTIFF or a GeoPackage instead, or start the project again with the DEM's coordinate system.",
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


def _warped(colours: Painter, grid: Grid, crs: str) -> Callable[[Grid, float], Image.Image]:
    """Paint in the project's coordinates, and move the pixels into a frame whose rows are `squash` cells high."""
    to_project = Transformer.from_crs(crs, crs_on_globe(grid), always_xy=True)

    def picture(frame: Grid, squash: float) -> Image.Image:
        size = frame.width, frame.height
        across, down = (np.append(np.arange(0, side, MESH_PIXELS), side) for side in size)
        x, y = to_project.transform(
            *np.meshgrid(frame.left + across * frame.cell, frame.top - down * frame.cell * squash)
        )
        part = grid.part(grid.block_around((x.min(), y.min(), x.max(), y.max()), 1))
        if not part.size:
            return Image.new("RGBA", size)
        n = max(1, round(grid.cell * across[1] / math.hypot(x[0, 1] - x[0, 0], y[0, 1] - y[0, 0])))
        part = replace(part, cell=part.cell / n, width=part.width * n, height=part.height * n)
        corners = np.dstack([x - part.left, part.top - y]) / part.cell
        mesh = [
            (
                (int(across[i]), int(down[j]), int(across[i + 1]), int(down[j + 1])),
                corners[(j, j + 1, j + 1, j), (i, i, i + 1, i + 1)].ravel().tolist(),
            )
            for j, i in np.ndindex(len(down) - 1, len(across) - 1)
        ]
        return Image.fromarray(colours(part)).transform(size, Image.Transform.MESH, mesh)

    return picture


def _overlays(project: Project, layer: MapLayer, archive: ZipFile, progress: Progress) -> Iterator[str]:
    grid = _grid_of(project, layer)
    west, south, east, north = _degrees(grid)
    squash = math.cos(math.radians((south + north) / 2))
    step = grid.cell / _enlargement(grid) / METRES_A_DEGREE / squash
    whole = Grid(
        west, north, step, math.ceil((east - west) / step), math.ceil((north - south) / step / squash)
    )
    blocks, picture = (
        whole.blocks(OVERLAY_PIXELS, OVERLAY_PIXELS),
        _warped(painter([layer]), grid, "EPSG:4326"),
    )

    def draw(block: Block) -> tuple[Bounds, list[bytes]]:
        frame = replace(whole.part(block), top=north - block[0].start * step * squash, crs="EPSG:4326")
        frame = replace(frame, left=frame.left - 360 * (frame.left > 180))
        image = picture(frame, squash)
        sizes = (
            [image]
            if len(blocks) <= MOST_PLAIN_OVERLAYS
            else [image, image.reduce(OVERLAY_PIXELS // COARSE_PIXELS)]
        )
        bounds = frame.left, frame.top - frame.height * step * squash, frame.bounds[2], frame.top
        return bounds, [png_bytes(size) for size in sizes] if image.getbbox() else []

    for n, (bounds, files) in enumerate(in_threads(draw, blocks, progress)):
        for size, (file, pixels) in enumerate(
            zip(files, ((COARSE_PIXELS, -1), (0, COARSE_PIXELS)), strict=False)
        ):
            archive.writestr(name := f"files/{n}-{size}.png", file, ZIP_STORED)
            yield kml.ground_overlay(name, bounds, pixels if len(files) > 1 else None)


def _placemarks(layer: MapLayer, progress: Progress) -> Iterator[str]:
    features, style = layer.source, layer.style
    assert not isinstance(features, Path | tuple)
    colours = feature_colours(features, style)
    yield "".join(kml.style(colour, style.fill * layer.opacity) for colour in dict.fromkeys(colours))
    fields = list(features.columns.drop("geometry"))
    named_by = layer.names or next((f for name in ("name", ID) for f in fields if f.lower() == name), None)
    for start in progress.each(range(0, len(features), PLACEMARKS_AT_ONCE)):
        rows = features.iloc[start : start + PLACEMARKS_AT_ONCE]
        table = rows[fields]
        records = [
            {field: str(value) for field, value, there in zip(fields, values, present, strict=True) if there}
            for values, present in zip(table.astype(object).to_numpy(), table.notna().to_numpy(), strict=True)
        ]
        names = [record.get(named_by or "", "") for record in records]
        shapes = rows.geometry.to_crs(4326).to_numpy()
        yield "".join(kml.placemarks(shapes, names, colours[start : start + len(rows)].tolist(), records))
