"""Which columns of a table give its places. Headings suggest them, and their values decide."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from pyproj import CRS, Transformer

from engine.blanks import BLANKS
from engine.errors import InputError
from engine.grid import Grid
from engine.io.coordinates import headed_pairs, parse_coordinate, parse_coordinates, plain_coordinate
from engine.io.crs import earthly, move_bounds, same_crs
from engine.io.datums import WGS84
from engine.io.shape_cells import parse_shape
from engine.io.tables import typed
from engine.progress import SILENT, Progress
from engine.text import tr

TOTALS = r"(grand |sub)?(totals?|sum|mean|average):?"
SAMPLE_ROWS = 400
SAME_PLACE_METRES = 30.0
OUTLINES, PLAIN, OTHER = range(3)


@dataclass(frozen=True)
class PlaceColumns:
    x: str | None = None
    y: str | None = None
    shape: str | None = None
    turned: bool = False
    """The less usual reading: O for east, as in German, or longitude first in one cell."""
    rank: int = OTHER

    @property
    def name(self) -> str:
        return self.shape or f"{self.x}, {self.y}"


class DemExtent:
    """Where the DEM lies in each system that a table may be in."""

    def __init__(self, grid: Grid, stated: CRS | None) -> None:
        self.crs = earthly(grid.crs)
        systems = [stated] if stated else [self.crs, WGS84] if self.crs else [None]
        self._boxes = [(crs, move_bounds(grid.bounds, self.crs, crs)) for crs in systems]

    def share(self, x: np.ndarray, y: np.ndarray) -> float:
        return max(self._shares(x, y))

    def in_metres(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        crs = self._boxes[int(np.argmax(self._shares(x, y)))][0]
        if not same_crs(crs, self.crs):
            x, y = Transformer.from_crs(crs, self.crs, always_xy=True).transform(x, y)
        return np.array([x, y])

    def _shares(self, x: np.ndarray, y: np.ndarray) -> list[float]:
        return [
            np.count_nonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
            / (int(np.isfinite(x + y).sum()) or 1)
            for _, (left, bottom, right, top) in self._boxes
        ]


def find_places(
    table: pd.DataFrame, path: Path, dem: DemExtent | None, given: PlaceColumns | None = None
) -> PlaceColumns:
    """`given` holds what the user has named: both columns, one of them, or the column of shapes."""
    given = given or PlaceColumns()
    sample = table.iloc[:: len(table) // SAMPLE_ROWS + 1]
    is_settled = bool(given.shape or (given.x and given.y))
    likely = [given] if is_settled else [one for one in _suggested(sample) if _agrees(one, given)]
    if dem:
        readings = [*likely, *(replace(one, turned=True) for one in likely if _can_turn(sample, one))]
        if best := _best_on(dem, {one: _middles(sample, one, path) for one in readings}, path):
            return best
    if dem and not is_settled and (dem.crs or not likely):
        known = {(one.x, one.y) for one in likely}
        found = [
            one for one in _by_values(sample, dem) if _agrees(one, given) and (one.x, one.y) not in known
        ]
        if len(found) == 1 and (given.x or given.y or (dem.crs and not likely)):
            return found[0]
        if found:
            raise _other_columns(path, likely, found)
    if likely:
        return likely[0]
    raise InputError(
        tr("No columns with coordinates were found in {path}.", path=path),
        tr(
            "Choose the X and Y columns, or the shape column. The columns are: {columns}.",
            columns=", ".join(table.columns),
        ),
        field="y" if given.x else "x",
    )


def with_places(
    table: pd.DataFrame, columns: PlaceColumns, path: Path, progress: Progress = SILENT
) -> gpd.GeoDataFrame:
    """Numbers become numbers. A row without coordinates has no geometry."""
    parsed = {}
    if columns.shape:
        shapes = _shapes(table, columns)
        texts = table[columns.shape].fillna("")
        for row in table.index[shapes.isna() & ~texts.str.lower().isin(BLANKS) & ~_totals(table)]:
            raise InputError(
                tr(
                    "Row {row} of {path} has '{text}' under {heading}, which is not a position or a shape.",
                    row=row,
                    path=path,
                    text=texts[row][:60],
                    heading=columns.shape,
                ),
                tr("Correct it, or empty the cell to set the row aside."),
                field="file",
            )
        if (shapely.get_dimensions(shapes.array) > 0).any():
            table = table.drop(columns=columns.shape)
    else:
        x, y = _coordinates(table, columns, path)
        shapes = gpd.GeoSeries(gpd.points_from_xy(x, y), table.index).where(x.notna() & y.notna())
        parsed = {x.name: x, y.name: y}
    fields = {
        name: parsed[name] if name in parsed else typed(table[name])
        for name in progress.quiet().each(table.columns)
    }
    return gpd.GeoDataFrame(pd.DataFrame(fields, table.index), geometry=shapes)


def _suggested(sample: pd.DataFrame) -> list[PlaceColumns]:
    pairs = headed_pairs(list(sample.columns))
    found = [PlaceColumns(pair.x, pair.y, rank=PLAIN if pair.is_plain else OTHER) for pair in pairs]
    for name in sample:
        shapes = [parse_shape(text) for text in sample[name].dropna()[:20] if text.lower() not in BLANKS]
        if 2 * sum(shape is not None for shape in shapes) > len(shapes):
            are_outlines = (shapely.get_dimensions(shapes) == 2).any()
            found.append(PlaceColumns(shape=name, rank=OUTLINES if are_outlines else OTHER))
    return sorted(found, key=lambda one: one.rank)


def _agrees(columns: PlaceColumns, given: PlaceColumns) -> bool:
    """An empty name rules its kind of column out."""
    return all(getattr(given, role) in (None, getattr(columns, role) or "") for role in ("x", "y", "shape"))


def _can_turn(sample: pd.DataFrame, columns: PlaceColumns) -> bool:
    if columns.shape:
        return True
    marked = sample[columns.x].str.contains(r"^O\s*\d|[^A-Za-z]O$", na=False).any()
    return bool(marked or sample.isin(["O"]).any(axis=None) or str(columns.x).endswith("O)"))


def _best_on(dem: DemExtent, readings: dict[PlaceColumns, np.ndarray], path: Path) -> PlaceColumns | None:
    shares = {one: dem.share(*xy) for one, xy in readings.items()}
    good = [one for one, share in shares.items() if share > 0.5 * max(shares.values())]
    if not good:
        return None
    best, *others = sorted(good, key=lambda one: (one.turned, one.rank))

    def lies_elsewhere(other: PlaceColumns) -> bool:
        gaps = np.hypot(*(dem.in_metres(*readings[best]) - dem.in_metres(*readings[other])))
        return bool(2 * np.sum(gaps <= SAME_PLACE_METRES) <= np.isfinite(gaps).sum())

    rivals = [one for one in others if one.rank == best.rank and not one.turned and lies_elsewhere(one)]
    if rivals:
        raise _question(
            tr("{path} has several sets of coordinates on the DEM, and they differ.", path=path),
            [best, *rivals],
        )
    return best


def _by_values(sample: pd.DataFrame, dem: DemExtent) -> list[PlaceColumns]:
    def number(text: str) -> float:
        return parse_coordinate(plain_coordinate(text[:40]))

    numbers = {name: sample[name].fillna("").map(number).to_numpy(float) for name in sample}
    # Whole degrees place nothing, so small whole numbers are counts or codes.
    names = [name for name, found in numbers.items() if ((found % 1 > 0) | (np.abs(found) > 360)).any()]
    return [PlaceColumns(x, y) for x, y in permutations(names, 2) if dem.share(numbers[x], numbers[y]) > 0.5]


def _other_columns(path: Path, likely: list[PlaceColumns], found: list[PlaceColumns]) -> InputError:
    if not likely:
        cause = tr("The headings of {path} do not show which columns hold the coordinates.", path=path)
    elif (likely[0].y, likely[0].x) in {(one.x, one.y) for one in found}:
        cause = tr("The columns {columns} of {path} seem to be swapped.", columns=likely[0].name, path=path)
    else:
        cause = tr(
            "The coordinates under {columns} in {path} are not on the DEM.", columns=likely[0].name, path=path
        )
    return _question(cause, found[:8])


def _question(cause: str, found: Sequence[PlaceColumns]) -> InputError:
    """It asks for the one column that tells the sets apart."""
    same_x = len(found) > 1 and len({one.x for one in found}) == 1
    field = "shape" if found[0].shape else "y" if same_x else "x"
    return InputError(
        cause,
        tr("Choose the columns. These fit the DEM: {columns}.", columns="; ".join(one.name for one in found)),
        field=field,
        choices=tuple(dict.fromkeys(filter(None, (getattr(one, field) for one in found)))),
    )


def _middles(sample: pd.DataFrame, columns: PlaceColumns, path: Path) -> np.ndarray:
    if columns.shape:
        bounds = shapely.bounds(_shapes(sample, columns).array)
        return (bounds[:, :2] + bounds[:, 2:]).T / 2
    try:
        return np.array(_coordinates(sample, columns, path), float)
    except InputError:
        # If these columns are taken, reading them in full names the cell at fault.
        cells = sample[[columns.x, columns.y]].fillna("").map(plain_coordinate)
        return cells.map(parse_coordinate).to_numpy(float).T


def _coordinates(table: pd.DataFrame, columns: PlaceColumns, path: Path) -> tuple[pd.Series, pd.Series]:
    assert columns.x and columns.y
    x, y = parse_coordinates(table.mask(_totals(table), axis=0), (columns.x, columns.y), path)
    return x.abs() if columns.turned else x, y


def _shapes(table: pd.DataFrame, columns: PlaceColumns) -> gpd.GeoSeries:
    shapes = [parse_shape(text, swapped=columns.turned) for text in table[columns.shape].fillna("")]
    return gpd.GeoSeries(shapes, table.index)


def _totals(table: pd.DataFrame) -> pd.Series:
    """A sum under a column of coordinates is no place."""
    return table.iloc[:, 0].str.fullmatch(TOTALS, case=False, na=False)
