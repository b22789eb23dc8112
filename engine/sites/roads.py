"""Roads, cut into kilometres and ranked by how much of each lies in the worst zones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.ops import substring

from engine.io.vector import read_vectors
from engine.maps.ground import values_at
from engine.progress import SILENT, Progress
from engine.project import Item, Project
from engine.sites.places import Site
from engine.text import tr
from engine.workflow.kinds import ZONING
from engine.workflow.kinds.zoning import ZONING_CELLS_FILE
from engine.zoning.rules import LOWEST, NOT_ASSESSED, SEVERITY

STRETCH_M, LONGEST_STEP_M = 1000.0, 5.0
STRETCHES_AT_ONCE = 500


@dataclass(frozen=True, eq=False)
class Stretch:
    road: str
    start: float
    """Metres from the first point of the road."""
    shape: shapely.LineString
    metres: np.ndarray
    """In each zone. What is off the map is not assessed."""

    @property
    def zone(self) -> int:
        return max(np.flatnonzero(self.metres).tolist(), key=SEVERITY.__getitem__)


def ranked_stretches(
    project: Project, zoning: Item, roads: Sequence[Site], progress: Progress = SILENT
) -> list[Stretch]:
    """The worst first: by the length on landslides and in the highest class, then by that in each lower one."""
    on_map = shapely.box(*project.grid.bounds)
    cut = [
        (name, float(start), substring(line, start, start + STRETCH_M))
        for name, line in _lines(roads)
        for start in np.arange(0, max(line.length - 0.5, 1e-9), STRETCH_M)
    ]
    cut = [one for one in cut if one[2].intersects(on_map)]
    found: list[Stretch] = []
    for first in progress.each(range(0, len(cut), STRETCHES_AT_ONCE)):
        some = cut[first : first + STRETCHES_AT_ONCE]
        metres = _metres_by_zone(project, zoning, np.array([shape for _, _, shape in some]))
        found += [Stretch(*one, row) for one, row in zip(some, metres, strict=True)]

    def badness(one: Stretch) -> tuple[float, ...]:
        metres = one.metres.round(3)
        return metres[-2:].sum(), metres[-1], *metres[-3:LOWEST:-1], metres[NOT_ASSESSED]

    return sorted(found, key=badness, reverse=True)


def _lines(roads: Sequence[Site]) -> Iterator[tuple[str, shapely.LineString]]:
    """Pieces of one name that follow each other are one road, and keep their direction."""
    pieces: dict[str, list[shapely.LineString]] = defaultdict(list)
    for road in roads:
        parts = shapely.get_parts(shapely.force_2d(road.shape))
        pieces[road.name] += [part for part in parts if 0 < part.length < np.inf]
    for name, parts in pieces.items():
        lines = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(parts), directed=True))
        for count, line in enumerate(lines, 1):
            yield tr("{road}, part {number}", road=name, number=count) if len(lines) > 1 else name, line


def _metres_by_zone(project: Project, zoning: Item, lines: np.ndarray) -> np.ndarray:
    """Short steps each take the worse of the polygon and the cell under their middle."""
    lengths, severity = shapely.length(lines), np.array(SEVERITY)
    counts = np.ceil(lengths / min(LONGEST_STEP_M, project.grid.cell / 2)).astype(int)
    owners = np.repeat(np.arange(len(lines)), counts)
    shares = np.concatenate([(np.arange(count) + 0.5) / count for count in counts])
    points = shapely.line_interpolate_point(lines[owners], shares, normalized=True)
    cells = values_at(project.path(zoning, ZONING_CELLS_FILE), *shapely.get_coordinates(points).T)
    zones = np.nan_to_num(cells, nan=NOT_ASSESSED).astype(int)
    polygons = read_vectors(project.path(zoning), bounds=tuple(shapely.total_bounds(lines)), columns=["zone"])
    polygon, point = shapely.STRtree(points).query(polygons.geometry.to_numpy(), "intersects")
    drawn = polygons["zone"].to_numpy(int)[polygon]
    for zone in np.unique(drawn):
        under = point[drawn == zone]
        zones[under[severity[zones[under]] < severity[zone]]] = zone
    metres = np.zeros((len(lines), len(ZONING.read(zoning).classes)))
    np.add.at(metres, (owners, zones), (lengths / counts)[owners])
    return metres
