"""The features of a whole scene, made tile by tile when they are asked for."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from engine.detection.change import Image, VegetationChange
from engine.detection.clues import Clue
from engine.detection.features import Exposure, TileFeatures
from engine.detection.network import ImageNetwork
from engine.detection.pixels import CLOUD, EMPTY, VEIL
from engine.grid import Block, Grid
from engine.parallel import in_threads
from engine.progress import Progress

T = TypeVar("T")
R = TypeVar("R")

TILE, MARGIN = 512, 48
"""Cells. Both are multiples of the network's stride, so that neighbouring tiles agree."""
TILES_KEPT = 24
_libraries = cache(ThreadpoolController)


@dataclass(frozen=True)
class SceneTile:
    block: Block
    around: Block
    """With the margin, which is what features are made of."""

    @property
    def inner(self) -> Block:
        return within(self.block, self.around)


class SceneEvidence:
    def __init__(
        self,
        change: VegetationChange,
        images: Mapping[Clue, Image],
        heights: Image,
        dem_cell: float,
        network: ImageNetwork | None,
    ) -> None:
        """`images` hold colour or false colour, and may hold the near-infrared and the picture from before."""
        self.change, self.grid, self._network = change, change.grid, network
        self.images, self._heights, self._dem_cell = images, heights, dem_cell
        self._picture = Clue.COLOUR if Clue.COLOUR in images else Clue.FALSE_COLOUR
        self.vegetation = Clue.LOSS if change.paired else Clue.BARENESS
        self.clues = {*images, self.vegetation, Clue.TERRAIN, *([Clue.NETWORK] if network else [])}
        self.tiles = [
            SceneTile(block, self.grid.widened(block, MARGIN)[0])
            for block in self.grid.blocks(TILE, TILE)
            if (change.flags[block] != EMPTY).any()
        ]
        self._threshold = change.automatic_threshold
        self.exposure = cache(self._exposure)
        self.features = lru_cache(TILES_KEPT)(self._features)
        """Of the tile with this number."""

    def map(self, work: Callable[[T], R], tasks: Collection[T], progress: Progress) -> list[R]:
        """Each thread multiplies alone, so that the sums do not depend on the number of threads."""
        with _libraries().limit(limits=1, user_api="blas"):
            return list(in_threads(work, tasks, progress))

    def tiles_in(self, block: Block) -> list[int]:
        return [number for number, tile in enumerate(self.tiles) if overlap(tile.block, block)]

    def is_clear(self, block: Block) -> np.ndarray:
        return self.change.flags[block] & (CLOUD | EMPTY) == 0

    def overexposed(self, number: int) -> np.ndarray:
        """The cells of a tile, with its margin, that are as bright as the picture gets in every band."""
        picture = self.features(number).planes(self._picture)
        brightest = picture.max(axis=(1, 2), keepdims=True)
        return (picture > 0.97 * brightest).all(axis=0) & (
            self.change.flags[self.tiles[number].around] & VEIL > 0
        )

    def _exposure(self, clue: Clue) -> Exposure:
        blocks = [block for block in self.grid.blocks(256, 256) if self.is_clear(block)[::4, ::4].any()]
        found = [
            self.images[clue](self.grid.part(block))[:, self.is_clear(block)][:, ::7]
            for block in evenly(blocks, 48)
        ]
        cells = np.hstack(found) if found else np.zeros((1, 1))
        cells = cells[:, np.isfinite(cells).all(axis=0)]
        return Exposure.of(cells if cells.size else np.zeros((1, 1)), self._picture == Clue.COLOUR)

    def _features(self, number: int) -> TileFeatures:
        block = self.tiles[number].around
        part = self.grid.part(block)

        @cache
        def planes(clue: Clue) -> np.ndarray:
            if clue == self.vegetation:
                return np.clip(self.change.loss[None, *block] / np.float32(100), 0, 1) - self._threshold
            if clue == Clue.TERRAIN:
                return self._terrain(part)
            return self.exposure(clue).picture(self.images[clue](part))

        picture = planes(self._picture).transpose(1, 2, 0)
        return TileFeatures(planes, self._network.stages(picture) if self._network else [])

    def _terrain(self, part: Grid) -> np.ndarray:
        """Measured across the DEM's own cells, however fine the image is."""
        step = max(1, round(self._dem_cell / part.cell))
        reach = step * part.cell
        wider = replace(
            part,
            left=part.left - reach,
            top=part.top + reach,
            width=part.width + 2 * step,
            height=part.height + 2 * step,
        )
        heights, middle = self._heights(wider)[0], slice(step, -step)
        north, south = heights[: -2 * step, middle], heights[2 * step :, middle]
        west, east = heights[middle, : -2 * step], heights[middle, 2 * step :]
        slope = np.hypot(east - west, north - south) / (2 * reach)
        bend = (4 * heights[middle, middle] - north - south - east - west) / reach
        return np.array([np.nan_to_num(slope, nan=0.4), np.nan_to_num(bend)], "float32")


def evenly(things: Sequence[T], most: int) -> list[T]:
    """Steps of the golden ratio spread over a scene's rows and columns alike."""
    order = np.argsort(np.arange(len(things)) * 0.6180339887 % 1)
    return [things[place] for place in np.sort(order[:most])]


def overlap(one: Block, other: Block) -> Block | None:
    rows, columns = (
        slice(max(a.start, b.start), min(a.stop, b.stop)) for a, b in zip(one, other, strict=True)
    )
    return (rows, columns) if rows.start < rows.stop and columns.start < columns.stop else None


def within(inner: Block, outer: Block) -> Block:
    """`inner`, counted from the corner of `outer`."""
    rows, columns = (slice(a.start - b.start, a.stop - b.start) for a, b in zip(inner, outer, strict=True))
    return rows, columns
