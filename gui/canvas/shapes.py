"""A vector layer in memory, where it can be painted, picked from and patched."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from PySide6.QtGui import QImage

from engine.figures.map_shapes import feature_colours
from engine.grid import Bounds, Grid
from engine.inventory import ID
from engine.io.vector import read_fields
from engine.progress import Progress
from engine.project import Style
from gui.canvas.painting import REACH_PIXELS, SPECK_PIXELS, InkGroup, Symbology, paint_shapes
from gui.canvas.runs import AREAS, POINTS, Runs, longer_sides, overlapping

# A wide pen is slow, so it waits until the usual shape is this large, when few can be in view.
WIDE_FROM_PIXELS = 14
# More shapes than this are drawn finer while they are small, so that the map under them shows.
CROWD = 1000
BY_SHAPE = ("ids", "boxes", "dimensions", "colours", "rows")


class _Piece(NamedTuple):
    """Shapes that were read at once."""

    runs: Runs
    boxes: np.ndarray
    dimensions: np.ndarray

    @classmethod
    def of(cls, shapes: np.ndarray, first: int) -> _Piece:
        return cls(Runs.of(shapes, first), shapely.bounds(shapes), shapely.get_dimensions(shapes))


@dataclass(frozen=True)
class Shapes:
    """Never changed in place, so that a worker can paint one while the next is being made."""

    style: Style
    ids: np.ndarray
    boxes: np.ndarray
    dimensions: np.ndarray
    colours: np.ndarray
    """Indices into `inks`."""
    rows: np.ndarray
    """Each shape's number in `blocks`, and where its fields are: a row of `table`, and past its end, of `edits`."""
    inks: tuple[str, ...]
    blocks: tuple[Runs, ...]
    table: pd.DataFrame
    edits: tuple[dict[str, Any], ...] = field(default=())
    usual_size: float = np.inf
    """Across a shape, in metres."""
    width: float = 1.5
    marker: float = 3.5

    @classmethod
    def of(cls, features: gpd.GeoDataFrame, style: Style) -> Shapes:
        table = pd.DataFrame(features.drop(columns=features.geometry.name))
        return cls._from_pieces([_Piece.of(features.geometry.to_numpy(), 0)], table, style)

    @classmethod
    def read(cls, path: Path, style: Style, progress: Progress) -> Shapes:
        pieces: list[_Piece] = []

        def take(shapes: np.ndarray) -> None:
            pieces.append(_Piece.of(shapes, sum(len(piece.boxes) for piece in pieces)))

        return cls._from_pieces(pieces, read_fields(path, progress=progress, take_shapes=take), style)

    @classmethod
    def _from_pieces(cls, pieces: list[_Piece], table: pd.DataFrame, style: Style) -> Shapes:
        blocks, boxes, dimensions = zip(*pieces, strict=True)
        ids = table[ID] if ID in table and pd.api.types.is_integer_dtype(table[ID]) else table.index
        colours, inks = pd.factorize(feature_colours(table, style))
        sizes = longer_sides(bounds := np.asfortranarray(np.concatenate(boxes)))
        return cls(
            style,
            np.asarray(ids, np.int64),
            bounds,
            np.concatenate(dimensions),
            colours,
            np.arange(len(table)),
            tuple(inks),
            blocks,
            table,
            usual_size=float(np.median(sizes[sizes > 0])) if (sizes > 0).any() else np.inf,
            marker=3.5 if len(table) < CROWD else 2.5,
        )

    @property
    def dimension(self) -> int:
        """The highest among its first shapes."""
        return int(self.dimensions[:CROWD].max()) if len(self.ids) else AREAS

    def restyled(self, style: Style) -> Shapes:
        """Of a layer that has no `edits`."""
        colours, inks = pd.factorize(feature_colours(self.table, style))
        return replace(self, style=style, colours=colours[self.rows], inks=tuple(inks))

    def patched(self, changed: gpd.GeoDataFrame | None, removed: Iterable[int]) -> tuple[Shapes, np.ndarray]:
        """The layer after an edit, and the bounds of all that went or came."""
        if changed is None or changed.empty:
            gone = np.isin(self.ids, list(removed))
            return self._at(~gone), self.boxes[gone]
        new, first = Shapes.of(changed, self.style), len(self.table) + len(self.edits)
        gone = np.isin(self.ids, [*new.ids, *removed])
        inks = tuple(dict.fromkeys((*self.inks, *new.inks)))
        colours = np.array([inks.index(ink) for ink in new.inks])[new.colours]
        added = replace(new, colours=colours, rows=new.rows + first)
        joined: dict[str, Any] = {
            name: np.concatenate([getattr(self, name)[~gone], getattr(added, name)]) for name in BY_SHAPE
        }
        runs = replace(new.blocks[0], owners=new.blocks[0].owners + first)
        # All edits share one block, after those of the file.
        blocks = (*self.blocks[:-1], self.blocks[-1] + runs) if self.edits else (*self.blocks, runs)
        edits = (*self.edits, *map(new.fields, range(len(new.ids))))
        patched = replace(self, inks=inks, blocks=blocks, edits=edits, **joined)
        return patched, np.vstack([self.boxes[gone], new.boxes])

    def only(self, ids: Collection[int]) -> Shapes:
        return self._at(np.isin(self.ids, list(ids)))

    def _at(self, kept: np.ndarray) -> Shapes:
        return replace(self, **{name: getattr(self, name)[kept] for name in BY_SHAPE})

    def parts(
        self, positions: np.ndarray, bounds: Bounds, *, hollow: bool = False, rough: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """These shapes without the parts and holes that lie outside `bounds`, and the position of each part's shape.

        `rough` parts are true only within the bounds, and need not be valid.
        """
        position_of = np.full(len(self.table) + len(self.edits), -1)
        position_of[self.rows[positions]] = positions
        found = [(np.empty(0, object), np.empty(0, int))]
        for runs in self.blocks:
            if (chosen := position_of[runs.owners] >= 0).any():
                found += runs.parts(
                    chosen & overlapping(runs.boxes, bounds), bounds if rough else None, hollow=hollow
                )
        parts, rows = map(np.concatenate, zip(*found, strict=True))
        return parts, position_of[rows]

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
        around = x - reach, y - reach, x + reach, y + reach
        near = np.flatnonzero(overlapping(self.boxes, around))
        # An outline without a fill, such as a district's, is picked by its line and not by all it holds.
        parts, near = self.parts(near, around, hollow=self.style.fill == 0, rough=True)
        distances = shapely.distance(parts, shapely.Point(x, y))
        sizes = (self.boxes[near, 2:] - self.boxes[near, :2]).prod(axis=1)
        best = np.lexsort((near, sizes, distances))[:1]
        return int(near[best[0]]) if len(best) and distances[best[0]] <= reach else None

    def paint(self, frame: Grid, progress: Progress, ratio: float = 1.0) -> QImage | None:
        """`ratio` is the number of the frame's pixels to a pixel of an ordinary screen."""
        seen = np.flatnonzero(overlapping(self.boxes, frame.bounds, REACH_PIXELS * ratio * frame.cell))
        if not len(seen):
            return None
        sizes, groups = longer_sides(self.boxes[seen]), []
        is_speck = (sizes < SPECK_PIXELS * frame.cell) & (self.dimensions[seen] != POINTS)
        for index in np.unique(colours := self.colours[seen]):
            drawn = np.zeros(len(self.table) + len(self.edits), bool)
            drawn[self.rows[seen[(colours == index) & ~is_speck]]] = True
            specks = self.boxes[seen[(colours == index) & is_speck]]
            groups.append(InkGroup(self.inks[index], drawn, (specks[:, :2] + specks[:, 2:]) / 2))
        width = self.width * ratio if self.usual_size > WIDE_FROM_PIXELS * ratio * frame.cell else 1.0
        crowded = len(self.ids) > CROWD and self.usual_size < SPECK_PIXELS * frame.cell
        if self.style.width and not crowded:
            width = self.style.width * ratio
        symbols = Symbology(self.style.fill, width, self.marker * ratio, crowded, ratio, self.style.outline)
        return paint_shapes(self.blocks, groups, frame, symbols, progress)
