"""Everything that is said of one site. Only windows of the rasters are read."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import shapely

from engine.grid import Grid
from engine.io.raster import Raster, sample_raster
from engine.io.vector import read_vectors
from engine.maps.scope import learned_inventories, mapped_inventories
from engine.maps.why import CellAnswer, Explainer
from engine.north import compass_at
from engine.progress import SILENT, Progress
from engine.project import Item, Project
from engine.sites.places import Site, usable
from engine.sites.zone import SiteZone, zone_of
from engine.terrain.slope_above import SlopeSection, search_radius, slope_above
from engine.workflow.kinds import AREA, MAP, ZONING
from engine.workflow.kinds.zoning import ZONING_CELLS_FILE, ZoneClass, ZoningRecord
from engine.zoning.rules import LOWEST, Reason

NEARBY_M, NEAREST, CLOSE_M = 2000.0, 3, 100.0
SECTION_CELLS = 400
"""From the site to the end of the search, at most. A finer DEM is thinned."""


@dataclass(frozen=True)
class NearLandslide:
    distance: float
    bearing: float
    above: float
    """Its nearest point over the site, in metres; NaN off the DEM."""
    area: float


@dataclass(frozen=True)
class WorseGround:
    zone: int
    distance: float
    bearing: float


@dataclass(frozen=True, eq=False)
class SiteAnswer:
    site: Site
    grid: Grid
    record: ZoningRecord
    found: SiteZone
    worse: WorseGround | None
    """The worst of the higher classes close by."""
    landslides: tuple[NearLandslide, ...]
    """The nearest first."""
    has_inventory: bool
    is_unsurveyed: bool
    """The project has a surveyed area, and the site is outside it."""
    section: SlopeSection
    section_zones: np.ndarray
    uphill: float
    """The bearing of the section."""
    cell: CellAnswer | None
    out_of_date: str | None
    """Why the zoning is."""

    @property
    def zone(self) -> ZoneClass:
        return self.record.classes[self.found.zone]


@dataclass(frozen=True, eq=False)
class SiteFinder:
    """Holds the model, so that one site after another is answered at once."""

    project: Project
    zoning: Item
    explainer: Explainer | None

    @classmethod
    def of(
        cls, project: Project, zoning: Item, progress: Progress = SILENT, *, factors: bool = True
    ) -> SiteFinder:
        source = project.get(ZONING.read(zoning).map)
        can_tell = factors and source and zoning.name not in project.stale()
        return cls(project, zoning, Explainer.of(project, source, progress) if source and can_tell else None)

    def answer(self, site: Site) -> SiteAnswer:
        project, record, shape = self.project, ZONING.read(self.zoning), usable(site.shape)
        grid, found = project.grid, zone_of(project, self.zoning, shape)
        outlines = self._landslides_within(shape.envelope.buffer(NEARBY_M))
        distances = shapely.distance(outlines, shape)
        order = [one for one in np.argsort(distances, kind="stable")[:NEAREST] if distances[one] <= NEARBY_M]
        links = shapely.shortest_line(shape, outlines[order])
        # Also one that was mapped after the zoning was made.
        if order and distances[order[0]] == 0 and found.reason != Reason.LANDSLIDE:
            found = replace(
                found,
                zone=record.landslide.zone,
                reason=Reason.LANDSLIDE,
                stability=None,
                spot=links[0].coords[0],
            )
        (x, y), radius = found.spot, search_radius(grid.cell)
        compass, ends = compass_at(grid, x, y), shapely.get_coordinates(links).reshape(-1, 2, 2)
        with Raster(project.path(project["dem"])) as dem:
            heights = dem.sample(*ends.reshape(-1, 2).T).reshape(-1, 2)
            part = grid.part(block := grid.block_around((x - radius, y - radius, x + radius, y + radius), 2))
            step = max(1, min(int(radius / grid.cell / SECTION_CELLS), *part.shape))
            rows, columns = (slice(span.start, span.stop - (span.stop - span.start) % step) for span in block)
            part = replace(part, cell=grid.cell * step, width=part.width // step, height=part.height // step)
            section = slope_above(dem.read((rows, columns), shape=part.shape), part, x, y, radius)
        near = tuple(
            NearLandslide(
                float(distances[one]),
                float(compass.bearing(*(end - start))),
                float(z[1] - z[0]),
                outlines[one].area,
            )
            for one, (start, end), z in zip(order, ends, heights, strict=True)
        )
        stale = project.stale().get(self.zoning.name)
        return SiteAnswer(
            replace(site, shape=shape),
            grid,
            record,
            found,
            self._worse_ground(shape, found.zone),
            near,
            bool(self._inventories()),
            self._is_unsurveyed(shape),
            section,
            sample_raster(project.path(self.zoning, ZONING_CELLS_FILE), section.x, section.y),
            float(compass.bearing(section.x[-1] - section.x[0], section.y[-1] - section.y[0])),
            self.explainer.at(x, y) if self.explainer and not stale else None,
            stale,
        )

    def _worse_ground(self, shape: shapely.Geometry, zone: int) -> WorseGround | None:
        around = shape.envelope.buffer(close := max(CLOSE_M, self.project.grid.cell))
        polygons = read_vectors(self.project.path(self.zoning), bounds=around.bounds, columns=["zone"])
        # Landslides are told by themselves.
        polygons = polygons[
            polygons["zone"].between(max(zone, LOWEST) + 1, len(ZONING.read(self.zoning).ranked))
        ]
        polygons = polygons.assign(distance=polygons.distance(shape))
        polygons = polygons[polygons["distance"].between(0, close, "right")]
        if polygons.empty:
            return None
        worst = polygons.sort_values(["zone", "distance"], ascending=[False, True]).iloc[0]
        start, end = shapely.get_coordinates(shapely.shortest_line(shape, worst.geometry))
        bearing = compass_at(self.project.grid, *start).bearing(*(end - start))
        return WorseGround(int(worst["zone"]), float(worst["distance"]), float(bearing))

    def _is_unsurveyed(self, shape: shapely.Geometry) -> bool:
        paths = [self.project.path(item) for item in AREA.items(self.project)]
        return bool(paths) and not any(
            read_vectors(path, columns=[]).intersects(shape).any() for path in paths
        )

    def _landslides_within(self, area: shapely.Geometry) -> np.ndarray:
        found = [
            read_vectors(self.project.path(item), bounds=area.bounds, columns=[]).geometry.to_numpy()
            for item in self._inventories()
        ]
        outlines = np.concatenate([np.empty(0, object), *found])
        # A copy of an inventory holds the same landslides again.
        return outlines[np.unique(shapely.to_wkb(outlines), return_index=True)[1]]

    def _inventories(self) -> list[Item]:
        source = self.project.get(ZONING.read(self.zoning).map)
        learned = learned_inventories(self.project, source) if source and MAP.holds(source) else []
        return list({item.name: item for item in (*mapped_inventories(self.project), *learned)}.values())
