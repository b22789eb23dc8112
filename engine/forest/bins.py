"""One byte for each value of each factor: all that the trees ever see."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from engine.errors import LimitError
from engine.forest.layout import CODES, MAX_FACTORS
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.text import tr

CELLS_A_TASK = 1 << 15


@dataclass(frozen=True, eq=False)
class Bins:
    """Code 0 is a missing value, or a class that was not seen or was too rare to get a code of its own."""

    edges: np.ndarray
    """For each factor, the upper limits of codes 1, 2, ..., or their classes; padded with infinity."""
    categorical: np.ndarray

    @classmethod
    def learn(cls, stack: np.ndarray, categorical: Collection[int] = ()) -> Bins:
        """`stack` has a row for each factor; `categorical` numbers the rows that hold classes."""
        if len(stack) > MAX_FACTORS:
            raise LimitError(
                tr(
                    "A random forest can use at most {most:,} factors, not {given:,}.",
                    most=MAX_FACTORS,
                    given=len(stack),
                )
            )
        holds_classes = np.zeros(len(stack), bool)
        holds_classes[list(categorical)] = True
        edges = np.full((len(stack), CODES), np.inf, np.float32)
        for row, values, classes in zip(edges, stack, holds_classes, strict=True):
            values = np.asarray(values, np.float32)
            distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
            found = _commonest(distinct, counts) if classes else _limits(distinct, counts)
            row[: len(found)] = found
        return cls(edges, holds_classes)

    def __len__(self) -> int:
        return len(self.edges)

    def same_as(self, other: Bins) -> bool:
        return self is other or (
            np.array_equal(self.edges, other.edges) and np.array_equal(self.categorical, other.categorical)
        )

    def apply(self, stack: np.ndarray, threads: int | None = None, progress: Progress = SILENT) -> np.ndarray:
        """The codes of a (factors, cells) stack."""
        from engine.forest.kernels.cells import find_codes

        self.check_shape(stack)
        codes = np.empty(stack.shape, np.uint8)

        def code(start: int) -> None:
            part = slice(start, start + CELLS_A_TASK)
            for factor, edges in enumerate(plain(self.edges)):
                values = plain(stack[factor, part], np.float32)
                find_codes(values, edges, bool(self.categorical[factor]), codes[factor, part])

        list(in_threads(code, range(0, stack.shape[1], CELLS_A_TASK), progress, threads))
        return codes

    def check_shape(self, table: np.ndarray) -> None:
        if table.ndim != 2 or len(table) != len(self):
            raise ValueError(f"Expected a row for each of {len(self)} factors, not the shape {table.shape}.")

    def checked(self, codes: np.ndarray) -> np.ndarray:
        self.check_shape(codes)
        if codes.dtype != np.uint8:
            raise ValueError("Expected the codes that Bins.apply returns.")
        return plain(codes)


def plain(array: np.ndarray, dtype: type | None = None) -> np.ndarray:
    """A read-only or strided array would have its kernel compiled a second time."""
    return np.require(array, dtype, ["C", "A", "W", "E"])


def _commonest(classes: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return np.sort(classes[np.argsort(-counts, kind="stable")[: CODES - 1]])


def _limits(distinct: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Limits between equally full bins. Going by rank, they take no notice of how far out an outlier is."""
    bins = CODES - 1
    last = np.arange(len(distinct) - 1)
    if len(distinct) > bins:
        # A value that fills many bins, such as a distance of zero, counts as filling just one.
        heaviest = np.sort(counts)[::-1][:bins]
        fill = np.min((counts.sum() - np.cumsum(heaviest) + heaviest) / np.arange(bins, 0, -1))
        reached = np.cumsum(np.minimum(counts, fill))
        last = np.searchsorted(reached, reached[-1] * np.arange(1, bins) / bins * (1 - 1e-9))
        last = np.unique(np.minimum(last, len(distinct) - 2))
    low, high = distinct[last], distinct[last + 1]
    middle = low / 2 + high / 2
    return np.where((low <= middle) & (middle < high), middle, low)
