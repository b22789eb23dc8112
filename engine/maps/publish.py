"""The one way to make a map of a ranking. It owns the zones and the layers, and the rules that hold for every map:

- Level ground and water cannot fail. They have a class of their own, and no part in where the zones begin.
- Ground on a mapped landslide is in the highest zone, whatever its value.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely

from engine.errors import InputError
from engine.grid import Block, Grid
from engine.io.raster import read_raster
from engine.io.raster_writer import RasterWriter
from engine.maps.ground import read_falls, read_landslides, values_at, without_repeats
from engine.modelling.level_ground import NO_GROUND, can_fail
from engine.modelling.rates import one_vote_each
from engine.modelling.sampling import cells_of
from engine.modelling.study_area import Landslides, Shapes, least_slope_for
from engine.modelling.zone_rules import LEVEL_GROUND, Zoning, least_unsurveyed_zone
from engine.modelling.zones import LANDSLIDE_SHARES, LEVELS, find_breaks, histogram, zone_of
from engine.parallel import in_threads, side_by_side, thread_count
from engine.progress import Progress
from engine.project import Category, Draft, Layer, Style
from engine.rasterise import covered
from engine.text import Phrase, tr
from engine.text.phrases import maps as words
from engine.workflow.kinds import INVENTORY
from engine.workflow.kinds.maps import (
    LANDSLIDES_FILE,
    OUTSIDE_FILE,
    SURVEYED_FILE,
    VALUES_FILE,
    ZONES_FILE,
    MapRecord,
    Zone,
)
from engine.workflow.step import Run

RAMP = "YlOrRd"
ZONE_COLOURS = (
    "#ffffcc", "#ffeda0", "#fed976", "#feb24c", "#fd8d3c", "#fc6b32", "#f43d25", "#e31a1c", "#bd0026", "#800026",
)  # fmt: skip
LEVEL_COLOUR = "#d5e3dc"
NAMES = {
    2: (words.LOW, words.HIGH),
    3: (words.LOW, words.MODERATE, words.HIGH),
    4: (words.LOW, words.MODERATE, words.HIGH, words.VERY_HIGH),
    5: (words.VERY_LOW, words.LOW, words.MODERATE, words.HIGH, words.VERY_HIGH),
}
BLOCK = 512, 512
MOST_THREADS = 6
"""Each may hold a block of every factor."""
EMPTY = 255


class Ranking(NamedTuple):
    values: np.ndarray
    """From 0 to 1, or NaN where there is none."""
    guessed: np.ndarray | None = None


Ranker = Callable[[Block, np.ndarray], Ranking]
"""Given a block and a mask of its cells that can fail, ranks those cells, row by row. It runs on several threads."""


@dataclass(frozen=True, eq=False)
class MapGround:
    slopes: np.ndarray
    """The cells that can fail."""
    on_dem: np.ndarray
    least_slope: int
    landslides: Landslides
    slid: np.ndarray
    """The cells that the landslides touch."""

    @classmethod
    def read(cls, run: Run[Any], progress: Progress, least_slope: int = 0) -> MapGround:
        """For a step that asked with `map_inputs`. Without a `least_slope`, the mapped landslides decide it."""
        inventories = {item.name: item for key in run.recipe.inputs for item in run.items(key)}.values()
        mapped, grid = [item for item in inventories if INVENTORY.holds(item)], run.grid

        def read_mapped() -> tuple[Shapes, np.ndarray]:
            shapes = read_landslides(run.project, mapped, None, progress.quiet())
            return shapes, covered(shapes[1], grid, all_touched=True, progress=progress.quiet())

        fall, found = side_by_side(lambda: read_falls(run.project, progress), read_mapped)
        shapes, slid = found
        slid &= (on_dem := fall != NO_GROUND)
        landslides = Landslides.on(on_dem, grid, without_repeats(shapes, progress), progress)
        least_slope = least_slope or least_slope_for(fall, grid, landslides)
        return cls(can_fail(fall, least_slope), on_dem, least_slope, landslides, slid)


def publish_map(
    result: Draft,
    grid: Grid,
    ground: MapGround,
    rank: Ranker,
    progress: Progress,
    zoning: Zoning = "natural-breaks",
    zones: int = 5,
    surveyed: np.ndarray | None = None,
    *,
    is_corridor: bool = False,
    expected: np.ndarray | None = None,
) -> MapRecord:
    """Fill the draft of a map. Where only the `surveyed` cells were searched, they alone decide the zones.

    If those are a corridor, they are no fair sample of the rest: that is a guess, and is never called low.
    Values that are `expected` to begin the zones take the place of the `zoning`.
    """
    if zoning == "landslide-share" and not len(ground.landslides):
        raise InputError(
            tr("Zones by shares of the landslides need mapped landslides on this DEM."),
            tr("Add an inventory, or choose other zones."),
            field="zoning",
        )
    surveyed = ground.slopes if surveyed is None else surveyed & ground.slopes
    ranking = progress.part(0, 0.85, tr("Mapping every cell"))
    written, places = side_by_side(
        lambda: _write_values(result.folder, grid, ground, rank, surveyed, is_corridor, ranking),
        lambda: _places_in_landslides(grid, ground, ranking.quiet()),
    )
    counts, reference, guessed = written
    if not reference.any():
        raise InputError(
            tr("There is nothing to map: no slope is {degrees}° or steeper.", degrees=ground.least_slope),
            tr("Check that the DEM's heights are in metres."),
        )
    cutting = progress.part(0.85, 1, tr("Making zones"))
    x, y, areas, owner = places
    values = values_at(result.path(VALUES_FILE), x, y, cutting)
    values, areas, owner = (each[~np.isnan(values)] for each in (values, areas, owner))
    count = len(LANDSLIDE_SHARES) if zoning == "landslide-share" else zones
    breaks = find_breaks(zoning, count, reference, histogram(values, areas)) if expected is None else expected
    least = least_unsurveyed_zone(count) if is_corridor else 1
    cells, searched = _write_zones(result.folder, grid, ground, breaks, surveyed, least, cutting)

    limits = [0.0, *(round(float(limit), 3) for limit in breaks), 1.0]
    labels = NAMES.get(count) or tuple(words.BETWEEN(low=low, high=high) for low, high in pairwise(limits))
    km2 = grid.cell**2 / 1e6
    columns = {
        "area_km2": cells[1:] * km2,
        "area_share": cells[1:] / cells[1:].sum(),
        "surveyed_share": searched[1:] / searched[1:].sum(),
    }
    if len(values):
        zone = zone_of(values, breaks).astype(int) - 1
        within = np.bincount(owner * count + zone, minlength=(owner.max() + 1) * count).reshape(-1, count)
        # A landslide counts in the zone that holds most of it, and in a tie in the higher.
        main = count - 1 - within[within.any(axis=1), ::-1].argmax(axis=1)
        columns["landslides"] = np.bincount(main, minlength=count)
        columns["landslide_area_share"] = np.bincount(zone, areas, count) / areas.sum()
    result.layers = _layers(labels, has_level_ground=bool(cells[LEVEL_GROUND]))
    result.record = record = MapRecord(
        zoning=zoning if expected is None else "expected-share",
        breaks=tuple(limits[1:-1]),
        zones=tuple(
            Zone(zone=n + 1, label=label, from_=limits[n], to=limits[n + 1]).model_copy(
                update={name: column[n].item() for name, column in columns.items()}
            )
            for n, label in enumerate(labels)
        ),
        histogram=tuple(counts.reshape(50, -1).sum(axis=1).astype(int).tolist()),
        least_slope=ground.least_slope,
        level_km2=cells[LEVEL_GROUND] * km2,
        landslides_km2=np.count_nonzero(ground.slid) * km2,
        surveyed_part=reference.sum() / counts.sum(),
        beyond_corridor=is_corridor,
        outside_share=guessed / counts.sum(),
    )
    return record


def _write_values(
    folder: Path,
    grid: Grid,
    ground: MapGround,
    rank: Ranker,
    surveyed: np.ndarray,
    is_corridor: bool,
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray, int]:
    """Returns histograms of all the slopes and of the surveyed ones, and the number of guessed cells."""

    def lay_out(block: Block) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        slopes, on_dem, counts = ground.slopes[block], ground.on_dem[block], np.zeros((2, LEVELS))
        values = np.where(on_dem, np.float32(0), np.float32(np.nan))
        guessed = np.where(on_dem, np.uint8(0), np.uint8(EMPTY))
        if slopes.any():
            ranking = rank(block, slopes)
            values[slopes] = found = ranking.values.astype(np.float32, copy=False)
            assert not ((found < 0) | (found > 1)).any(), "a map's values run from 0 to 1"
            if ranking.guessed is not None:
                guessed[slopes] = ranking.guessed
            if is_corridor:
                guessed[slopes & ~surveyed[block]] = 1
            known, searched = ~np.isnan(found), surveyed[block][slopes]
            counts[1] = histogram(found[known & searched])
            counts[0] = counts[1] + histogram(found[known & ~searched])
        return values, guessed, counts

    blocks, total, guesses = grid.blocks(*BLOCK), np.zeros((2, LEVELS)), 0
    with (
        RasterWriter(folder / VALUES_FILE, grid, overviews=True, progress=progress) as values_file,
        RasterWriter(folder / OUTSIDE_FILE, grid, "uint8") as outside_file,
    ):
        results = in_threads(lay_out, blocks, progress, min(thread_count(), MOST_THREADS))
        for block, (values, guessed, counts) in zip(blocks, results, strict=True):
            values_file.write(values, block)
            outside_file.write(guessed, block)
            total, guesses = total + counts, guesses + int(np.count_nonzero(guessed == 1))
    return total[0], total[1], guesses


def _places_in_landslides(grid: Grid, ground: MapGround, progress: Progress) -> tuple[np.ndarray, ...]:
    """Their x and y, the m² that each stands for, and its landslide. A point counts as a cell."""
    if not len(landslides := ground.landslides):
        return np.empty(0), np.empty(0), np.empty(0), np.empty(0, int)
    x, y, owner = cells_of(landslides, grid, ground.slopes, progress)
    areas = shapely.area(landslides.outlines)
    areas[areas == 0] = grid.cell**2
    return x, y, areas[owner] * one_vote_each(owner), owner


def _write_zones(
    folder: Path,
    grid: Grid,
    ground: MapGround,
    breaks: np.ndarray,
    surveyed: np.ndarray,
    least: int,
    progress: Progress,
) -> np.ndarray:
    """Returns the cells of each zone from level ground up: all, and the surveyed ones. Others get at `least`."""
    highest = len(breaks) + 1

    def cut(block: Block) -> tuple[np.ndarray, np.ndarray]:
        values = read_raster(folder / VALUES_FILE, block)
        zones = zone_of(values, breaks)
        np.maximum(zones, least, out=zones, where=~surveyed[block])
        zones[~ground.slopes[block]] = LEVEL_GROUND
        zones[np.isnan(values)] = EMPTY
        zones[ground.slid[block]] = highest
        marks = [(zones == zone, surveyed[block]) for zone in range(highest + 1)]
        return zones, np.array([[np.count_nonzero(own), np.count_nonzero(own & on)] for own, on in marks]).T

    blocks, total = grid.blocks(*BLOCK), np.zeros((2, highest + 1))
    with (
        RasterWriter(folder / ZONES_FILE, grid, "uint8", overviews=True, progress=progress) as zones_file,
        RasterWriter(folder / LANDSLIDES_FILE, grid, "uint8") as landslides_file,
        RasterWriter(folder / SURVEYED_FILE, grid, "uint8") as surveyed_file,
    ):
        for block, (zones, counts) in zip(blocks, in_threads(cut, blocks, progress), strict=True):
            zones_file.write(zones, block)
            landslides_file.write(ground.slid[block], block)
            surveyed_file.write(surveyed[block], block)
            total += counts
    return total


def _layers(labels: tuple[Phrase, ...], *, has_level_ground: bool) -> list[Layer]:
    colours = [ZONE_COLOURS[round(step)] for step in np.linspace(0, len(ZONE_COLOURS) - 1, len(labels))]
    classes = [Category(value=LEVEL_GROUND, label=words.LEVEL, colour=LEVEL_COLOUR)] * has_level_ground + [
        Category(value=zone, label=label, colour=colour)
        for zone, (label, colour) in enumerate(zip(labels, colours, strict=True), 1)
    ]
    ends = words.LESS_SUSCEPTIBLE, words.MORE_SUSCEPTIBLE
    return [
        Layer(file=VALUES_FILE, style=Style(kind="ramp", ramp=RAMP, ends=ends), opacity=0.75),
        Layer(
            file=ZONES_FILE,
            title=words.ZONES,
            style=Style(kind="classes", classes=tuple(classes)),
            opacity=0.75,
        ),
        Layer(file=OUTSIDE_FILE, title=words.GUESSED, style=Style(kind="hatch", colour="#22262b")),
    ]
