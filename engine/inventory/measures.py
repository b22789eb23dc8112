"""The size of each landslide, and the ground that it lies on."""

import numpy as np
import pandas as pd
import shapely
from contourpy import contour_generator
from shapely import Geometry

from engine.errors import InputError
from engine.grid import Grid
from engine.inventory import lattice
from engine.inventory.outlines import gathered, polygons_of
from engine.north import compass_at
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.terrain.dem_reader import DemReader, batches
from engine.text import tr

FACTS = (
    "on_dem",
    "top_m",
    "bottom_m",
    "slope_deg",
    "steepest_deg",
    "aspect_deg",
    "length_m",
    "divergence_deg",
)
SCRAP_SHARE = 0.1


def measure(
    shapes: np.ndarray, ground: DemReader, progress: Progress = SILENT, *, find_ridges: bool = False
) -> pd.DataFrame:
    """A row for each valid shape, NaN where a measure has no meaning. A point stands for the cell around it."""
    areas = shapely.area(shapes)
    outlines, is_point = shapes.copy(), areas == 0
    present = np.flatnonzero(~shapely.is_empty(shapes) & ~shapely.is_missing(shapes))
    outlines[is_point] = shapely.buffer(shapes[is_point], ground.grid.cell / 2, cap_style="square")

    def survey(batch: np.ndarray) -> np.ndarray:
        patch = ground.around(outlines[batch], 0)
        corners, ring_starts, first_rings, cells = _in_cells(outlines[batch], patch.grid)
        return lattice.survey_outlines(
            corners, ring_starts, first_rings, cells, patch.heights, float(patch.grid.cell), find_ridges
        )

    groups = [present[batch] for batch in batches(outlines[present], ground.grid)]
    facts = np.full((len(shapes), lattice.FACTS), np.nan)
    for batch, found in zip(groups, in_threads(survey, groups, progress), strict=True):
        facts[batch] = found
    table = pd.DataFrame(facts, columns=FACTS).assign(area_m2=areas)
    middles = shapely.bounds(outlines).reshape(-1, 2, 2).mean(axis=1)
    table["aspect_deg"] = compass_at(ground.grid, *middles.T).aspect(table["aspect_deg"].to_numpy())
    table["relief_m"] = table["top_m"] - table["bottom_m"]
    table["width_m"] = areas / table["length_m"]
    table.loc[is_point, ["area_m2", "length_m", "width_m", "relief_m", "divergence_deg"]] = np.nan
    return table


def split_at_ridge(shape: Geometry, ground: DemReader) -> list[Geometry]:
    """The pieces on either side of the ridge that an outline crosses, the largest first."""
    from scipy.ndimage import distance_transform_edt, gaussian_filter

    shapes = np.array([shape])
    patch = ground.around(shapes, 0)
    grid = patch.grid
    corners, ring_starts, _, area = _in_cells(shapes, grid)
    nodes, _, left, top, spacing = lattice.lay_lattice(
        corners, ring_starts, area[0], patch.heights, float(grid.cell)
    )
    angle, first = lattice.two_sides(nodes) if len(nodes) else (0, None)
    if angle:
        rows, columns = nodes[:, [lattice.ROW, lattice.COLUMN]].astype(int).T
        side = np.full((rows.max() + 2, columns.max() + 2), np.nan)
        side[rows, columns] = first
        nearest = distance_transform_edt(np.isnan(side), return_distances=False, return_indices=True)
        lines = contour_generator(z=gaussian_filter(side[tuple(nearest)], 1), fill_type="OuterOffset")
        scale, origin = np.array([1, -1]) * grid.cell, (grid.left, grid.top)
        regions = []
        for points, starts in zip(*lines.filled(0.5, 2), strict=True):
            shell, *holes = np.split(origin + scale * ((left, top) + (points + 0.5) * spacing), starts[1:-1])
            regions.append(shapely.make_valid(shapely.Polygon(shell, holes)))
        region = shapely.union_all(regions).simplify(spacing * grid.cell / 4)
        parts = shapely.get_parts([polygons_of(shape & region), polygons_of(shape - region)])
        if len(parts) > 1:
            sizes = shapely.area(parts)
            large = sizes >= min(SCRAP_SHARE * shape.area, np.sort(sizes)[-2])
            return gathered(list(parts[large]), list(parts[~large]))
    raise InputError(tr("No ridge divides this outline."), tr("Split it by hand."))


def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    roof = (100 - 10 * np.abs(np.arange(12) - 5.5)) * np.ones((12, 1))
    ground, outline = DemReader(Grid(0, 120, 10, 12, 12), roof.__getitem__), shapely.box(10, 40, 110, 80)
    measure(np.array([outline]), ground, find_ridges=True)
    split_at_ridge(outline, ground)


def _in_cells(outlines: np.ndarray, grid: Grid) -> tuple[np.ndarray, ...]:
    """The vertices, where each ring starts, each outline's first ring, and its area."""
    parts, owners = shapely.get_parts(shapely.orient_polygons(outlines), return_index=True)
    counts = np.bincount(owners, shapely.get_num_interior_rings(parts) + 1, len(outlines)).astype(np.int64)
    ring_starts = np.r_[0, np.cumsum(shapely.get_num_coordinates(shapely.get_rings(parts)), dtype=np.int64)]
    corners = (shapely.get_coordinates(parts) - (grid.left, grid.top)) / (grid.cell, -grid.cell)
    return corners, ring_starts, np.r_[0, np.cumsum(counts)], shapely.area(outlines) / grid.cell**2
