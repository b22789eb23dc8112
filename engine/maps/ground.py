"""A project's slopes and mapped landslides, as every map, model and test sees them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.grid import Block
from engine.inventory import ID
from engine.io.raster import Raster, read_dem, sample_raster
from engine.io.vector import read_vectors
from engine.modelling.level_ground import falls, margin_for
from engine.modelling.study_area import ID_BLOCK, Shapes
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.project import Item, Project

BLOCK = 512, 1024
ROWS_AT_ONCE = 2048


def read_falls(project: Project, progress: Progress = SILENT) -> np.ndarray:
    """`level_ground.falls` for the whole DEM."""
    grid, dem = project.grid, project.path(project["dem"])
    margin, found = margin_for(grid.cell), np.empty(grid.shape, np.uint8)

    def measure(block: Block) -> None:
        wider, beyond = grid.widened(block, margin)
        found[block] = falls(
            np.pad(read_dem(dem, grid.shape, wider), beyond, constant_values=np.nan), grid.cell
        )

    list(in_threads(measure, grid.blocks(*BLOCK), progress))
    return found


def read_landslides(
    project: Project,
    inventories: Sequence[Item],
    parts: Mapping[str, Item] | None = None,
    progress: Progress = SILENT,
) -> Shapes:
    """In the order of their places, so that the order of files and rows changes nothing.

    Samples come from the sources where `parts` has them for an inventory, and else from the outlines.
    """
    found = [(np.empty(0, np.int64), np.empty(0, object))]
    for number, inventory in enumerate(inventories):
        rows = read_vectors(project.path(inventory), columns=[ID], progress=progress)
        rows = rows[~(rows.is_empty | rows.geometry.isna())]
        found.append((rows[ID].to_numpy(np.int64) + number * ID_BLOCK, rows.geometry.to_numpy()))
    ids, outlines = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((shapely.area(outlines), *shapely.bounds(outlines).T))
    shapes = ids[order], outlines[order], outlines[order]
    return with_sources(shapes, read_parts(project, inventories, parts or {}, progress))


def read_parts(
    project: Project, inventories: Sequence[Item], parts: Mapping[str, Item], progress: Progress
) -> gpd.GeoDataFrame | None:
    """Sources and runouts, under the ids that `read_landslides` gives."""
    tables = []
    for number, inventory in enumerate(inventories):
        if split := parts.get(inventory.name):
            table = read_vectors(project.path(split), columns=[ID, "part"], progress=progress)
            tables.append(table.assign(**{ID: table[ID].astype(np.int64) + number * ID_BLOCK}))
    return pd.concat(tables, ignore_index=True) if tables else None


def with_sources(shapes: Shapes, parts: gpd.GeoDataFrame | None) -> Shapes:
    if parts is None:
        return shapes
    ids, outlines, targets = *shapes[:2], shapes[2].copy()
    sources = parts[(parts["part"] == "source") & ~parts.is_empty].set_index(ID).geometry
    rows = sources.index.get_indexer(ids)
    targets[rows >= 0] = sources.to_numpy()[rows[rows >= 0]]
    return ids, outlines, targets


def without_repeats(shapes: Shapes, progress: Progress = SILENT) -> Shapes:
    """A landslide that several inventories record counts once, by its largest outline."""
    ids, outlines, targets = shapes
    if len(np.unique(ids // ID_BLOCK)) < 2:
        return shapes
    from engine.inventory.pairs import Likeness, find_pairs

    pairs = find_pairs(outlines, np.full(len(ids), np.nan), Likeness(), progress.quiet(), ids // ID_BLOCK)
    kept = np.setdiff1d(np.arange(len(ids)), pairs["smaller"][pairs["duplicate"]])
    return ids[kept], outlines[kept], targets[kept]


def values_at(path: Path, x: np.ndarray, y: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
    """Strip by strip, since GDAL keeps what it has read until the file is closed."""
    with Raster(path) as raster:
        strips = raster.grid.cells(x, y)[0].clip(0, raster.grid.height) // ROWS_AT_ONCE
    values = np.empty(len(x), np.float32)

    def read(strip: int) -> None:
        if len(own := np.flatnonzero(strips == strip)):
            values[own] = sample_raster(path, x[own], y[own])

    list(in_threads(read, range(strips.max(initial=0) + 1), progress.quiet()))
    return values
