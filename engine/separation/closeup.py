"""One landslide in detail: its split, its long profile, and the source that a drawn line gives it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from scipy.ndimage import median_filter
from shapely import ops

from engine.errors import InputError
from engine.inventory.movements import NO_KIND
from engine.separation import measures, parts
from engine.separation.meshing import LandslideMeshes, build_meshes
from engine.separation.share import ShareModel
from engine.separation.split import RUNOUT, SOURCE, split_meshes
from engine.terrain.dem_reader import DemReader
from engine.text import tr

OUTCOMES = ("right runout", "false source", "missed source", "right source")
"""In the order of twice the true class plus the class found, source being 1."""


@dataclass(frozen=True, eq=False)
class Closeup:
    meshes: LandslideMeshes
    facts: dict[str, Any]
    """Its parts and measures, under the names of their fields."""
    outcomes: dict[str, shapely.Geometry]
    """Where the automatic split is right and wrong; empty unless the true source is known."""

    @property
    def outline(self) -> shapely.Geometry:
        return self.meshes.outlines[0]

    @property
    def source(self) -> shapely.Geometry:
        return self.facts[SOURCE]

    @property
    def runout(self) -> shapely.Geometry:
        return self.facts[RUNOUT]

    def long_profile(self) -> dict[str, np.ndarray]:
        """Distance from the crown, height and width at each station, and which ones lie in a channel."""
        profiles = self.meshes.profiles
        share = np.array([self.facts["source_pct"] / 100])
        return {
            "distance": profiles.distance[0, 1:] - profiles.length[0] / 2,
            "height": profiles.height[0],
            "width": median_filter(profiles.width[0], 5, mode="nearest"),
            "channel": measures.channel_stations(self.meshes, share)[0],
        }

    def source_above(self, line: shapely.LineString) -> shapely.Geometry:
        """The source, were `line` its lower edge. Heads that the line leaves alone keep theirs."""
        crossing = _carried_to_edges(line, self.outline)
        fragments = shapely.get_parts(ops.split(self.outline, crossing))
        if len(fragments) <= shapely.get_num_geometries(self.outline):
            raise InputError(
                tr("The line does not cross the landslide."),
                tr("Draw it from one side to the other, along the lower edge of the source."),
            )
        positions = np.array([self._position(fragment) for fragment in fragments])
        upper = positions < self._position(shapely.intersection(crossing, self.outline))
        beside = np.flatnonzero(shapely.dwithin(fragments, crossing, 1e-6))
        upper[beside[positions[beside].argmin()]], upper[beside[positions[beside].argmax()]] = True, False
        drawn, heads = shapely.union_all(fragments[upper]), shapely.get_parts(self.source)
        if self.facts["heads"] > 1 and len(heads) > 1:
            drawn = shapely.union_all([drawn, *heads[shapely.disjoint(heads, drawn)]])
        return parts.polygons_only(np.array([drawn]))[0]

    def _position(self, shape: shapely.Geometry) -> float:
        """The mean position of a part of the outline, or of a line within it."""
        field = self.meshes.fields[0]
        x, y = field.grid.centres(*np.indices(field.grid.shape))
        if shape.area and (inside := shapely.contains_xy(shape, x, y)).any():
            return float(field.position[inside].mean())
        return float(field.at(*shapely.get_coordinates(shape.segmentize(field.grid.cell)).T).mean())


def close_up(
    outline: shapely.Geometry,
    known: shapely.Geometry | None,
    ground: DemReader,
    model: ShareModel,
    slider: float = 0,
    kind: str = NO_KIND,
) -> Closeup:
    meshes = build_meshes(np.array([outline]), ground)
    facts = split_meshes(meshes, np.array([known]), model, slider, kind)[0].iloc[0].to_dict()
    if known is None:
        return Closeup(meshes, facts, {})
    automatic = split_meshes(meshes, np.array([None]), model, slider, kind)[0].iloc[0]
    pairs = [(facts[true], automatic[found]) for true in (RUNOUT, SOURCE) for found in (RUNOUT, SOURCE)]
    shapes = parts.polygons_only(np.array([shapely.intersection(*pair) for pair in pairs]))
    return Closeup(meshes, facts, dict(zip(OUTCOMES, shapes, strict=True)))


def _carried_to_edges(line: shapely.LineString, outline: shapely.Geometry) -> shapely.LineString:
    """A line that stops short inside the landslide is taken to run straight on to its edge."""
    points = shapely.get_coordinates(line)
    if len(np.unique(points, axis=0)) < 2:
        return shapely.LineString()
    points = shapely.get_coordinates(shapely.remove_repeated_points(line))
    for _ in range(2):
        end, heading = points[-1], points[-1] - points[-2]
        heading = heading / np.hypot(*heading)
        if shapely.intersects_xy(outline, *end):
            ray = shapely.LineString([end, end + heading * outline.length])
            edges = shapely.get_coordinates(shapely.intersection(ray, outline.boundary))
            reach = min(np.hypot(*(edges - end).T), default=0)
            points = np.vstack([points, end + heading * (reach + 1e-3)])
        points = points[::-1]
    return shapely.LineString(points)
