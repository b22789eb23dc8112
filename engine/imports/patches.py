"""A raster of landslides as polygons: one for each patch of touching cells of one value, other than 0 or nodata."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import shapely

from engine.errors import InputError
from engine.grid import Block, Grid
from engine.inventory.groups import linked_groups, united
from engine.inventory.pairs import neighbours
from engine.io.outlines import outlines
from engine.io.raster_source import open_source
from engine.limits import require_features, require_room
from engine.parallel import in_batches
from engine.progress import Progress
from engine.text import tr

SIDE = 1024
FEWEST_DIFFERING = 1000


def read_patches(
    path: Path, band: int | None, progress: Progress, variable: str | None = None
) -> gpd.GeoDataFrame:
    with open_source([path], band, variable=variable) as source:
        height, width = source.dataset.shape
        require_room(source.name, Grid(0, 0, source.dataset.res[0], width, height))
        # Traced on whole numbers, the edges of neighbouring blocks meet exactly.
        cells = Grid(0, 0, 1, width, height)
        blocks = [
            (block, np.nan_to_num(source.read(block), copy=False))
            for block in progress.part(0, 0.4).each(cells.blocks(SIDE, SIDE))
        ]
        (a, b, c, d, e, f), crs = source.dataset.transform[:6], source.crs or source.stated_crs
    _settle_marks([values for _, values in blocks], progress)
    fragments, marks = _traced(path, blocks, cells, progress.part(0.4, 0.6))
    shapes, marks = _joined(fragments, marks, progress.part(0.6, 0.9))
    for some in in_batches(np.arange(len(shapes)), progress.part(0.9, 1)):
        shapes[some] = shapely.transform(shapes[some], lambda xy: xy @ [[a, d], [-b, -e]] + (c, f))
    index = range(1, len(shapes) + 1)
    return gpd.GeoDataFrame({"value": marks.astype(np.int64)}, index=index, geometry=shapes, crs=crs)


def _settle_marks(blocks: list[np.ndarray], progress: Progress) -> None:
    highest, next_highest, whole = 0.0, 0.0, True
    for values in progress.quiet().each(blocks):
        marked = values[values != 0]
        highest = max(highest, marked.max(initial=0))
        next_highest = max(next_highest, marked[marked != 255].max(initial=0))
        whole &= np.array_equal(marked, np.round(marked))
    for values in progress.quiet().each(blocks):
        # In a mask of 0, 1 and 255, the last is the empty margin; in one of 0 and 255, it is the mark.
        if highest == 255 and 0 < next_highest < 128:
            values[values == 255] = 0
        if not whole:
            values[:] = values != 0


def _traced(
    path: Path, blocks: list[tuple[Block, np.ndarray]], cells: Grid, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    fragments, marks, count = [], [], 0
    for block, values in progress.each(blocks):
        # A DEM or an image, given by mistake, would become a shape for nearly every cell.
        if _is_surface(values):
            raise InputError(
                tr(
                    "{name} changes from cell to cell, like a DEM or an image. It shows no landslides.",
                    name=path.name,
                ),
                tr("Choose another file or role. A raster of landslides is 0 or empty outside them."),
                field="file",
            )
        shapes, bits = outlines(values.view(np.int32), values != 0, cells.part(block))
        require_features(path.name, count := count + len(shapes), 0)
        fragments.append(shapes)
        marks.append(bits.view(np.float32))
    return np.concatenate(fragments), np.concatenate(marks)


def _is_surface(values: np.ndarray) -> bool:
    """Whether most marked cells differ from their neighbour, as measurements do and patches do not."""
    marked = (values[:, :-1] != 0) & (values[:, 1:] != 0)
    differing = np.count_nonzero(marked & (values[:, :-1] != values[:, 1:]))
    return bool(differing > max(marked.sum() / 2, FEWEST_DIFFERING))


def _joined(fragments: np.ndarray, marks: np.ndarray, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """Pieces of one value that meet at a corner, or across the edge of a block, are one landslide."""
    tree, links = shapely.STRtree(fragments), [np.empty((2, 0), int)]
    for rows in in_batches(np.arange(len(fragments)), progress.part(0, 0.5)):
        pairs = neighbours(tree, rows)
        pairs = pairs[:, (pairs[0] < pairs[1]) & (marks[pairs[0]] == marks[pairs[1]])]
        links.append(pairs[:, shapely.intersects(*fragments[pairs])])
    shapes, firsts = united(
        fragments, linked_groups(len(fragments), *np.hstack(links)), progress.part(0.5, 1)
    )
    return shapes, marks[firsts]
