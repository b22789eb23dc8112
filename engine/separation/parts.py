"""Cut outlines into a source and a runout that tile them exactly."""

from typing import Any

import contourpy
import numpy as np
import shapely

from engine.separation.meshing import LandslideMeshes, PositionRaster

SPECK = 0.05
"""A piece smaller than this share of the largest piece of its part goes to the part around it."""

SHARE_AN_EDGE = "****1****"
EMPTY = shapely.MultiPolygon()

# Made directly: the checks in `contour_generator` take longer than tracing a mesh this small.
_Contours: Any = contourpy.SerialContourGenerator
CONTOUR_OPTIONS = {
    "corner_mask": False,
    "line_type": contourpy.LineType.Separate,
    "fill_type": contourpy.FillType.ChunkCombinedOffsetOffset,
    "quad_as_tri": False,
    "z_interp": contourpy.ZInterp.Linear,
}


def above(fields: list[PositionRaster], levels: np.ndarray) -> np.ndarray:
    """The ground of each field whose position is under its level. It reaches a little past the outline."""
    points, ring_sizes, ring_counts, polygon_counts = [np.empty((0, 2))], [0], [0], [0]
    for field, level in zip(fields, levels, strict=True):
        rows, columns = np.indices(field.grid.shape, float)
        contours = _Contours(columns, rows, field.position, None, **CONTOUR_OPTIONS)
        (found,), (rings,), (polygons,) = contours.filled(-np.inf, level)
        polygon_counts.append(0 if found is None else len(polygons) - 1)
        if found is not None:
            points.append(np.column_stack(field.grid.centres(found[:, 1], found[:, 0])))
            ring_sizes += (rings[1:] - rings[:-1]).tolist()
            ring_counts += (polygons[1:] - polygons[:-1]).tolist()
    offsets = [np.cumsum(counts) for counts in (ring_sizes, ring_counts, polygon_counts)]
    regions = shapely.from_ragged_array(shapely.GeometryType.MULTIPOLYGON, np.concatenate(points), offsets)
    broken = ~shapely.is_valid(regions)
    regions[broken] = shapely.make_valid(regions[broken], method="structure", keep_collapsed=False)
    return regions


def cut(meshes: LandslideMeshes, shares: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sources and runouts of the `chosen` landslides, with these shares of their area in the source."""
    regions = above([meshes.fields[number] for number in chosen], meshes.profiles.level(shares)[chosen])
    sources, runouts = hand_over_specks(*tile(meshes.outlines[chosen], regions))
    runouts, sources = hand_over_specks(runouts, sources)
    return sources, runouts


def tile(outlines: np.ndarray, regions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What lies inside each region, and the rest. Both keep the vertices that the cut adds."""
    sources = polygons_only(shapely.intersection(outlines, regions))
    return sources, polygons_only(shapely.difference(outlines, regions))


def polygons_only(shapes: np.ndarray) -> np.ndarray:
    """Multipolygons, without the lines and points that an overlay leaves where edges touch."""
    fragments, owners = shapely.get_parts(shapes, return_index=True)
    fragments, within = shapely.get_parts(fragments, return_index=True)
    kept = shapely.area(fragments) > 0
    result = np.full(len(shapes), EMPTY)
    if kept.any():
        shapely.multipolygons(fragments[kept], indices=owners[within][kept], out=result)
    return result


def hand_over_specks(givers: np.ndarray, takers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    givers, takers = givers.copy(), takers.copy()
    for number in np.flatnonzero(shapely.get_num_geometries(givers) > 1):
        fragments = shapely.get_parts(givers[number])
        area = shapely.area(fragments)
        specks = area < SPECK * area.max()
        # An island of the outline itself has no neighbour to go to.
        specks[specks] = shapely.relate_pattern(fragments[specks], takers[number], SHARE_AN_EDGE)
        if specks.any():
            givers[number] = shapely.multipolygons(fragments[~specks])
            joined = shapely.union(takers[number], shapely.multipolygons(fragments[specks]))
            takers[number] = shapely.multipolygons(shapely.get_parts(joined))
    return givers, takers
