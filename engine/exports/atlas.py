"""The atlas: an index map, a list of figures, and a sheet for each district or tile."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import geopandas as gpd
import numpy as np
import shapely
from matplotlib.figure import Figure

from engine.errors import InputError
from engine.exports.contents import best_layer
from engine.exports.options import ExportOptions
from engine.exports.places import Place, chosen_place, districts_on_ground
from engine.exports.sheet import DPI, compose_sheet, scale_limit
from engine.exports.views import PLACE, rounded_shares
from engine.exports.zoning import zoning_figures
from engine.figures.artists import MM_AN_INCH
from engine.figures.atlas_table import draw_table_page, table_pages
from engine.figures.map_layers import MapLayer, Pen
from engine.figures.memory import remembering
from engine.figures.sheet import PAPERS, draw_sheet, plan_sheet, room_for_tiles, round_scale
from engine.figures.theme import free_marks, save_pages, themed
from engine.grid import Bounds
from engine.io.raster import Raster
from engine.maps.statistics import zone_statistics
from engine.progress import Progress
from engine.project import Item, Project
from engine.text import number, tr
from engine.text.phrases.exports import PAGES_CROPPED
from engine.workflow.kinds import DISTRICTS, MAP, ZONING
from engine.zoning.rules import automatic_scale

MOST_PIXELS, LEAST_DPI, MAP_SHARE = 250_000_000, 100, 0.75
"""Of all pages together, so that the file stays small enough to open. A map takes at most this share of its page."""
TILE_SHARE = 0.92
"""Of the frame's sides. The rest shows the neighbouring tiles."""
TILE_PEN = Pen(0.8, casing="#ffffff", name_size=14)


def write_atlas(project: Project, item: Item, path: Path, options: ExportOptions, progress: Progress) -> None:
    with themed(), remembering(), path.open("wb") as file:
        save_pages(_pages(project, item, options, progress), file, DPI, progress)


def tile_bounds(area: Bounds, width: float, height: float) -> dict[str, Bounds]:
    """Equal tiles no larger than this, which cover the area. Rows have letters, from the top, and columns numbers."""
    left, bottom, right, top = area
    x = np.linspace(left, right, math.ceil((right - left) / width) + 1).tolist()
    y = np.linspace(top, bottom, math.ceil((top - bottom) / height) + 1).tolist()
    return {
        f"{_letters(row)}{column + 1}": (x[column], y[row + 1], x[column + 1], y[row])
        for row, column in np.ndindex(len(y) - 1, len(x) - 1)
    }


def _dpi(options: ExportOptions, count: int) -> int:
    """Of the pictures under the lines and the words. A long atlas has coarser ones, and too long a one is refused."""
    square_inches = MAP_SHARE * math.prod(PAPERS[options.paper]) / MM_AN_INCH**2
    if count > (most := int(MOST_PIXELS / square_inches / LEAST_DPI**2)):
        raise InputError(
            tr(
                "An atlas on {paper} can have at most {most} sheets, and this one would have {count:,}.",
                count=count,
                paper=options.paper,
                most=most,
            ),
            tr("Make it by tiles at a smaller scale, or for a part of the area at a time."),
            field="scale",
        )
    return min(DPI, int(math.sqrt(MOST_PIXELS / square_inches / max(count, 1))))


def _letters(row: int) -> str:
    return (_letters(row // 26 - 1) if row >= 26 else "") + chr(ord("A") + row % 26)


def _pages(project: Project, item: Item, options: ExportOptions, progress: Progress) -> Iterator[Figure]:
    quiet, within = progress.quiet(), chosen_place(project, options)
    index, whole = compose_sheet(project, item, None, options.model_copy(update={"scale": None}), quiet)
    by_district = options.pages == "districts" or (
        options.pages == "automatic" and within is None and bool(DISTRICTS.items(project))
    )
    if by_district:
        places, paper = districts_on_ground(project, within), options
    else:
        tiles, paper = _tiles(project, item, within, options, whole.scale, quiet)
        places = [Place(outline, tr("tile {name}", name=name)) for name, outline in tiles.items()]
        outlines = gpd.GeoDataFrame({"name": list(tiles)}, geometry=list(tiles.values()))
        marks = MapLayer(outlines, PLACE, tr("Tiles of this atlas"), names="name", pen=TILE_PEN)
        index = replace(index, view=replace(index.view, layers=(*index.view.layers, marks)))
    index = replace(index, subtitle=tr("{subject}: index of the atlas", subject=index.subtitle))
    plan = plan_sheet(
        index, options.paper, options.orientation, None, scale_limit(project, item, best_layer(item))
    )
    dpi = _dpi(options, len(places))
    note, headings, figures = _figures(project, item, places, progress.part(0, 0.1))

    def listed(first: int) -> list[list[str]]:
        names = (
            place.name[:1].upper() + place.name[1:] if not by_district else place.name for place in places
        )
        return [
            [name, number(first + n), *row] for n, (name, row) in enumerate(zip(names, figures, strict=True))
        ]

    headings = [tr("District") if by_district else tr("Tile"), tr("Page"), *headings]
    first = 2 + len(table_pages(index, plan, note, headings, listed(0)))
    count = first - 1 + len(places)

    def page_text(page: int) -> str:
        return tr("Page {page:,} of {count:,}", page=page, count=count)

    yield draw_sheet(replace(index, page=page_text(1)), plan, dpi=dpi, progress=quiet)
    for page, content in enumerate(table_pages(index, plan, note, headings, listed(first)), 2):
        yield draw_table_page(content, plan, page_text(page)).figure
    cropped = 0
    for page, place in enumerate(progress.part(0.15, 1).each(places), first):
        sheet, its_plan = compose_sheet(project, item, None, paper, quiet, place)
        cropped += its_plan.cropped
        yield (figure := draw_sheet(replace(sheet, page=page_text(page)), its_plan, dpi=dpi, progress=quiet))
        free_marks(figure)
    if cropped:
        progress.notice(PAGES_CROPPED(count=cropped))


def _tiles(
    project: Project,
    item: Item,
    within: Place | None,
    options: ExportOptions,
    on_one_page: int,
    progress: Progress,
) -> tuple[dict[str, shapely.Geometry], ExportOptions]:
    """Those with ground, and the options that print them all at one scale and one way up."""
    area = within.outline if within else shapely.box(*project.grid.bounds)
    trial, _ = compose_sheet(
        project, item, None, options, progress, Place(area, tr("tile {name}", name="A1"))
    )
    limit = scale_limit(project, item, best_layer(item))
    usual = ZONING.read(item).scale if ZONING.holds(item) else automatic_scale(project.grid.cell)
    # An area that fits one page at its usual scale is worth seeing closer, though that adds no detail.
    scale = options.scale or max(usual if usual < on_one_page else round_scale(usual / 2), limit)
    orientation, width, height, count = room_for_tiles(
        trial, options.paper, options.orientation, scale, TILE_SHARE
    )
    _dpi(options, count)  # Refuses before the tiles are read.
    tiles = {}
    with Raster(project.path(project["dem"])) as dem:
        for name, bounds in tile_bounds(area.bounds, width, height).items():
            progress.check()
            outline = shapely.intersection(area, shapely.box(*bounds))
            if outline.area and not np.isnan(dem.read(dem.grid.block_around(outline.bounds))).all():
                tiles[name] = outline
    return tiles, options.model_copy(update={"scale": scale, "orientation": orientation})


def _figures(
    project: Project, item: Item, places: list[Place], progress: Progress
) -> tuple[str, list[str], list[list[str]]]:
    """What the list says above it, its headings and its rows. They are the figures of each page's legend."""
    if ZONING.holds(item):
        classes = [one for one in reversed(ZONING.read(item).classes) if one.area_km2]
        zoned = [zoning_figures(project, item, place, progress.quiet()) for place in progress.each(places)]
        return (
            tr("The share of each place that lies in each zone."),
            [tr("Zoned area (km²)"), *(str(one.label) for one in classes)],
            [[found.area_text, *(found.percentages[one.zone] for one in classes)] for found in zoned],
        )
    if MAP.holds(item):
        zones = MAP.read(item).zones[::-1]
        shares = [
            rounded_shares(zone_statistics(project, item, place.outline, progress.quiet()))
            for place in progress.each(places)
        ]
        return (
            tr("The share of each place's slopes that lies in each zone."),
            [str(zone.label) for zone in zones],
            [[number(found[zone.zone], ".0%") if found else "–" for zone in zones] for found in shares],
        )
    return "", [], [[] for _ in places]
