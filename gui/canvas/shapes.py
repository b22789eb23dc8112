"""A vector layer in memory, where it can be painted, picked from and patched."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from PySide6.QtGui import QImage

from engine.figures.map_shapes import feature_colours
from engine.grid import Bounds, Grid
from engine.inventory import ID
from engine.io.vector import read_vectors
from engine.progress import Progress
from engine.project import Style
from gui.canvas.painting import SPECK_PIXELS, Symbology, paint_shapes
from gui.canvas.tiles import REACH_PIXELS, overlapping

# A wide pen is slow, so it waits until the usual shape is this large, when few can be in view.
WIDE_FROM_PIXELS = 14
# More shapes than this are drawn finer while they are small, so that the map under them shows.
CROWD = 1000
POINTS, LINES, AREAS = range(3)


@dataclass(frozen=True)
class Shapes:
    """Never changed in place, so that a worker can paint one while the next is being made."""

    style: Style
    ids: np.ndarray
    shapes: np.ndarray
    boxes: np.ndarray
    colours: np.ndarray
    """Indices into `inks`."""
    rows: np.ndarray
    """Where each shape's fields are: a row of `table`, and past its end, of `edits`."""
    inks: tuple[str, ...]
    table: pd.DataFrame
    edits: tuple[dict[str, Any], ...] = field(default=())
    usual_size: float = np.inf
    """Across a shape, in metres."""
    width: float = 1.5
    marker: float = 3.5

    @classmethod
    def of(cls, features: gpd.GeoDataFrame, style: Style) -> Shapes:
        shapes = features.geometry.to_numpy()
        colours, inks = pd.factorize(feature_colours(features, style))
        ids = (
            features[ID] if ID in features and pd.api.types.is_integer_dtype(features[ID]) else features.index
        )
        boxes = np.asfortranarray(shapely.bounds(shapes))
        sizes = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
        return cls(
            style,
            np.asarray(ids, np.int64),
            shapes,
            boxes,
            colours,
            np.arange(len(shapes)),
            tuple(inks),
            pd.DataFrame(features.drop(columns=features.geometry.name)),
            usual_size=float(np.median(sizes[sizes > 0])) if (sizes > 0).any() else np.inf,
            marker=3.5 if len(shapes) < 1000 else 2.5,
        )

    @property
    def dimension(self) -> int:
        """The highest among its first shapes."""
        return int(shapely.get_dimensions(self.shapes[:CROWD]).max()) if len(self.shapes) else AREAS

    @classmethod
    def read(cls, path: Path, style: Style, progress: Progress) -> Shapes:
        return cls.of(read_vectors(path, progress=progress), style)

    def patched(self, changed: gpd.GeoDataFrame | None, removed: Iterable[int]) -> tuple[Shapes, np.ndarray]:
        """The layer after an edit, and the bounds of all that went or came."""
        new = self.only(()) if changed is None or changed.empty else Shapes.of(changed, self.style)
        gone = np.isin(self.ids, [*new.ids, *removed])
        inks = tuple(dict.fromkeys((*self.inks, *new.inks)))
        added = {
            "ids": new.ids,
            "shapes": new.shapes,
            "boxes": new.boxes,
            "colours": np.array([inks.index(new.inks[colour]) for colour in new.colours], int),
            "rows": new.rows + len(self.table) + len(self.edits),
        }
        joined: dict[str, Any] = {
            name: np.concatenate([getattr(self, name)[~gone], more]) for name, more in added.items()
        }
        edits = (*self.edits, *map(new.fields, range(len(new.ids))))
        return replace(self, inks=inks, edits=edits, **joined), np.vstack([self.boxes[gone], new.boxes])

    def only(self, ids: Collection[int]) -> Shapes:
        kept = np.flatnonzero(np.isin(self.ids, list(ids)))
        arrays = ("ids", "shapes", "boxes", "colours", "rows")
        return replace(self, **{name: getattr(self, name)[kept] for name in arrays})

    def bounds(self) -> Bounds | None:
        boxes = self.boxes[~np.isnan(self.boxes[:, 0])]
        return (*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)) if len(boxes) else None

    def fields(self, position: int) -> dict[str, Any]:
        row = int(self.rows[position])
        if row >= len(self.table):
            return self.edits[row - len(self.table)]
        return {name: self.table[name].iloc[row] for name in self.table}

    def pick(self, x: float, y: float, reach: float) -> int | None:
        """The position of the nearest shape, and of several under the point, the smallest."""
        near = np.flatnonzero(overlapping(self.boxes, (x, y, x, y), reach))
        shapes = self.shapes[near]
        # An outline without a fill, such as a district's, is picked by its line and not by all it holds.
        hollow = (shapely.get_dimensions(shapes) == 2) & (self.style.fill == 0)
        distances = shapely.distance(np.where(hollow, shapely.boundary(shapes), shapes), shapely.Point(x, y))
        best = np.lexsort((shapely.area(shapes), distances))[:1]
        return int(near[best[0]]) if len(best) and distances[best[0]] <= reach else None

    def paint(self, frame: Grid, progress: Progress, ratio: float = 1.0) -> QImage | None:
        """`ratio` is the number of the frame's pixels to a pixel of an ordinary screen."""
        seen = np.flatnonzero(overlapping(self.boxes, frame.bounds, REACH_PIXELS * ratio * frame.cell))
        if not len(seen):
            return None
        members = (seen[self.colours[seen] == index] for index in range(len(self.inks)))
        groups = [
            (ink, self.shapes[m], self.boxes[m]) for ink, m in zip(self.inks, members, strict=True) if len(m)
        ]
        width = self.width * ratio if self.usual_size > WIDE_FROM_PIXELS * ratio * frame.cell else 1.0
        crowded = len(self.ids) > CROWD and self.usual_size < SPECK_PIXELS * frame.cell
        if self.style.width and not crowded:
            width = self.style.width * ratio
        symbols = Symbology(self.style.fill, width, self.marker * ratio, crowded, ratio, self.style.outline)
        return paint_shapes(groups, frame, symbols, progress)
