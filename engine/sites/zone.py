"""The zone of a site: the worst of the zoning's polygons and cells that it touches."""

from dataclasses import dataclass

import numpy as np
import shapely

from engine.errors import InputError
from engine.io.raster import read_raster
from engine.io.vector import read_vectors
from engine.project import Item, Project
from engine.rasterise import burn
from engine.sites.places import OffTheMapError, off_the_map
from engine.text import tr
from engine.workflow.kinds import OVERRIDES, ZONING
from engine.workflow.kinds.zoning import REASONS_FILE, STABILITY_FILE, ZONING_CELLS_FILE, Override
from engine.zoning.rules import LOWEST, NOT_ASSESSED, SEVERITY, Reason

HAIR = 1e-3
"""Metres. A plot does not touch what only shares its border."""
MOST_CELLS = 4_000_000
MODELLED = Reason.SUSCEPTIBILITY, Reason.DEBRIS, Reason.SURROUNDINGS


@dataclass(frozen=True)
class SiteZone:
    zone: int
    reason: Reason
    spot: tuple[float, float]
    """The point of the site that decides its zone."""
    stability: float | None
    shares: dict[int, float]
    """Of the site, in each zone as the polygons draw it; the worst first."""
    off_map_share: float
    override: Override | None = None


def chosen_zoning(project: Project, name: str | None = None) -> Item:
    """By default the latest."""
    if name:
        if not ZONING.holds(project[name]):
            raise InputError(tr("'{name}' is not a zoning.", name=name), tr("Choose a zoning."), field="map")
        return project[name]
    if not (found := ZONING.items(project)):
        raise InputError(
            tr("The project has no zoning yet. An answer for a site needs one."),
            tr("Make it first, with 'scarpline run PROJECT zoning'."),
        )
    return found[-1]


def zone_of(project: Project, zoning: Item, shape: shapely.Geometry) -> SiteZone:
    grid, record = project.grid, ZONING.read(zoning)
    if not shape.intersects(shapely.box(*grid.bounds)):
        raise off_the_map(grid)
    # Smooth outlines stray a cell or so from the cells that hold their reasons.
    part = grid.part(block := grid.block_around(shape.bounds, margin=2))
    if part.size > MOST_CELLS:
        raise InputError(
            tr("The plot of land is too large for one site."),
            tr("Draw a smaller one, or export a map sheet of it."),
            field="at",
        )
    inner = (shape.buffer(-HAIR) or shape) if shape.area else shape
    zones = read_raster(project.path(zoning, ZONING_CELLS_FILE), block)
    touched = burn(np.array([inner]), part, all_touched=True) & ~np.isnan(zones)
    polygons = read_vectors(project.path(zoning), bounds=shape.bounds, columns=["zone"])
    pieces = shapely.intersection(polygons.geometry.to_numpy(), inner)
    drawn, pieces = (values[~shapely.is_empty(pieces)] for values in (polygons["zone"].to_numpy(int), pieces))
    if not (met := {*drawn.tolist(), *zones[touched].astype(int).tolist()}):
        raise OffTheMapError(
            tr("This place is outside the map: the DEM has no heights there."),
            tr("Check the coordinate, or start from a DEM that covers the place."),
            field="at",
        )
    sizes = shapely.area(pieces) / inner.area if shape.area else np.ones(len(pieces)) / max(len(pieces), 1)
    # Only a plot can lie partly beyond the polygons.
    off_map = float(1 - sizes.sum()) if shape.area and sizes.sum() < 1 - 1e-6 else 0.0
    zone = max(met | ({NOT_ASSESSED} if off_map else set()), key=SEVERITY.__getitem__)
    shares = {
        one: float(sizes[drawn == one].sum())
        for one in sorted(set(drawn.tolist()), key=lambda z: -SEVERITY[z])
    }

    on_cells = touched & (zones == zone)
    rows, columns = np.nonzero(on_cells if on_cells.any() else zones == zone)
    x, y = part.centres(rows, columns)
    worst = shapely.union_all(pieces[drawn == zone]) or inner
    middle = worst.representative_point()
    away = np.hypot(x - middle.x, y - middle.y)
    if not on_cells.any():
        rows, columns, x, y, away = (values[np.argsort(away)[:1]] for values in (rows, columns, x, y, away))
    reason, stability = Reason.UNFAMILIAR if zone == NOT_ASSESSED else Reason.SURROUNDINGS, None
    if zone == record.landslide.zone:
        reason = Reason.LANDSLIDE
    elif len(rows) and zone != NOT_ASSESSED:
        reasons = read_raster(project.path(zoning, REASONS_FILE), block)[rows, columns].astype(int)
        reason = Reason(int(np.bincount(reasons).argmax()))
        if record.resamples and reason in MODELLED:
            kept = read_raster(project.path(zoning, STABILITY_FILE), block)[rows, columns] / 100
            if len(kept := kept[~np.isnan(kept)]):
                # A plot leaves the lowest class with any one cell, and another class only with them all.
                stability = float(kept.min() if zone == LOWEST else kept.max())
    if len(rows):
        middle = shapely.Point(x[away.argmin()], y[away.argmin()])
    spot = shapely.shortest_line(worst, middle).coords[0]
    override = _override(project, zoning, shape, zone) if reason == Reason.OVERRIDE else None
    return SiteZone(zone, reason, spot, stability, shares, off_map, override)


def _override(project: Project, zoning: Item, shape: shapely.Geometry, zone: int) -> Override | None:
    listed = {one.number: one for one in ZONING.read(zoning).overrides if one.zone == zone}
    near = shape.buffer(1.5 * project.grid.cell)
    for item in OVERRIDES.items(project):
        drawn = read_vectors(project.path(item), bounds=near.bounds, columns=["number"])
        drawn = drawn[drawn["number"].isin(listed)]
        if len(drawn):
            latest_first = drawn.iloc[::-1]
            return listed[latest_first["number"].iloc[latest_first.distance(shape).argmin()]]
    return None
