"""A fitted forest: what can be asked of its trees."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.forest import voting
from engine.forest.bins import Bins
from engine.forest.checking import checked_arrays
from engine.forest.layout import FACTOR, TEST
from engine.forest.trees import Trees
from engine.progress import SILENT, Progress


@dataclass(frozen=True, eq=False)
class Forest(Trees):
    """Made by `grow` or `from_arrays`. Tables of codes or values have a row for every factor of `bins`."""

    def predict(
        self, stack: np.ndarray, threads: int | None = None, progress: Progress = SILENT
    ) -> np.ndarray:
        """The share of trees that vote landslide, for each cell of a (factors, cells) stack of values."""
        codes = self.bins.apply(stack, threads, progress.part(0, 0.1))
        return self.votes(codes, threads, progress.part(0.1, 1))

    def votes(self, codes: np.ndarray, threads: int | None = None, progress: Progress = SILENT) -> np.ndarray:
        """As `predict`, for cells that are coded already."""
        return self.votes_of_first(codes, [len(self)], threads, progress)[0]

    def votes_of_first(
        self, codes: np.ndarray, trees: Sequence[int], threads: int | None = None, progress: Progress = SILENT
    ) -> np.ndarray:
        """A row of shares for each number of trees, all in one pass."""
        stops, rows = np.unique(trees, return_inverse=True)
        counts = self.counts(codes, stops, threads, progress)
        for row in range(1, len(counts)):
            counts[row] += counts[row - 1]
        return np.divide(counts[rows], stops[rows, None], dtype=np.float32)

    def counts(
        self, codes: np.ndarray, stops: Iterable[int], threads: int | None = None, progress: Progress = SILENT
    ) -> np.ndarray:
        """A row of votes for each run of trees: up to the first stop, from there to the next, and so on."""
        groups = np.diff(np.fromiter(stops, np.int64), prepend=0)
        if not len(groups) or groups.min() < 1 or groups.sum() > len(self):
            raise ValueError(f"Numbers of trees must rise, from 1 to at most {len(self)}.")
        return voting.count(self.first(groups.sum()), self.bins.checked(codes), groups, threads, progress)

    def first(self, trees: int) -> Forest:
        return self if trees >= len(self) else self.part(0, trees)

    def part(self, start: int, stop: int) -> Forest:
        """The trees from `start` up to `stop`."""
        nodes = self.nodes[self.sizes[:start].sum() : self.sizes[:stop].sum()].copy()
        on_classes = np.flatnonzero(self.bins.categorical[nodes[:, FACTOR]])
        sets = self.sets[nodes[on_classes, TEST]]
        nodes[on_classes, TEST] = np.arange(len(on_classes))
        return Forest(self.bins, nodes, sets, self.sizes[start:stop], self.gains[start:stop])

    @staticmethod
    def joined(forests: Sequence[Forest]) -> Forest:
        """One forest of all the trees of these, which must share their bins."""
        bins = forests[0].bins
        if not all(bins.same_as(forest.bins) for forest in forests):
            raise ValueError("Only forests that share their bins can be joined.")
        nodes, sets, sizes, gains = (
            np.concatenate([getattr(forest, name) for forest in forests])
            for name in ("nodes", "sets", "sizes", "gains")
        )
        if len(sets):
            nodes[np.flatnonzero(bins.categorical[nodes[:, FACTOR]]), TEST] = np.arange(len(sets))
        return Forest(bins, nodes, sets, sizes, gains)

    def to_arrays(self) -> dict[str, np.ndarray]:
        trees = {name: getattr(self, name) for name in ("nodes", "sets", "sizes", "gains")}
        return trees | {"edges": self.bins.edges, "categorical": self.bins.categorical}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Forest:
        """The reverse of `to_arrays`. Raises `InputError` unless the arrays make sound trees."""
        edges, categorical, nodes, sets, sizes, gains = checked_arrays(arrays)
        return cls(Bins(edges, categorical), nodes, sets, sizes, gains)
