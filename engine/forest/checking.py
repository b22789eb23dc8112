"""Checks on a stored forest. Kernels trust every index, so nothing unchecked may reach them."""

from collections.abc import Mapping

import numpy as np

from engine.errors import InputError
from engine.forest.layout import (
    CODES,
    FACTOR,
    FIRST_NODE,
    LEFT,
    MAX_FACTORS,
    MAX_POINTS,
    NODE_COLUMNS,
    RIGHT,
    SET_BYTES,
    TEST,
)
from engine.text import tr


def checked_arrays(arrays: Mapping[str, np.ndarray]) -> tuple[np.ndarray, ...]:
    """Private copies of edges, categorical, nodes, sets, sizes and gains."""
    edges = _array(arrays, "edges", np.float32, None, CODES)
    categorical = _array(arrays, "categorical", bool, len(edges)).view(np.uint8) > 0
    nodes = _array(arrays, "nodes", np.int32, None, NODE_COLUMNS)
    sets = _array(arrays, "sets", np.uint8, None, SET_BYTES)
    sizes = _array(arrays, "sizes", np.int64, None)
    gains = _array(arrays, "gains", np.float32, len(sizes), len(edges))

    _require(1 <= len(edges) <= MAX_FACTORS, "edges")
    _require(np.all(edges[:, 1:] >= edges[:, :-1]) and np.isposinf(edges[:, -1]).all(), "edges")
    _require(_within(gains, 0, np.inf), "gains")
    _require(
        len(sizes) and _within(sizes, 1, MAX_POINTS + 1) and sizes.sum() == len(nodes),
        "sizes",
    )
    _require(_within(nodes[:, FACTOR], 0, len(edges)), "nodes")
    on_classes = categorical[nodes[:, FACTOR]]
    _require(
        np.array_equal(nodes[on_classes, TEST], np.arange(len(sets)))
        and _within(nodes[~on_classes, TEST], 0, 2 * CODES),
        "nodes",
    )
    _check_branches(nodes[:, [LEFT, RIGHT]].astype(np.int64), sizes)
    return edges, categorical, nodes, sets, sizes, gains


def _check_branches(children: np.ndarray, sizes: np.ndarray) -> None:
    """No branch may lead back or out of its tree, and no two to one node."""
    ends = np.repeat(np.cumsum(sizes), sizes)[:, None]
    rows = children - FIRST_NODE + ends - np.repeat(sizes, sizes)[:, None]
    inside = (rows > np.arange(len(rows))[:, None]) & (rows < ends)
    branches = children >= FIRST_NODE
    _require(np.all(np.where(branches, inside, children >= 0)), "nodes")
    _require(np.bincount(rows[branches]).max(initial=0) <= 1, "nodes")


def _array(arrays: Mapping[str, np.ndarray], name: str, dtype: type, *shape: int | None) -> np.ndarray:
    _require(name in arrays, name)
    array = np.array(arrays[name], order="C")
    _require(
        array.dtype == dtype
        and array.ndim == len(shape)
        and all(wanted in (None, found) for wanted, found in zip(shape, array.shape, strict=True)),
        name,
    )
    return array


def _within(values: np.ndarray, low: float, stop: float) -> bool:
    return bool(np.all((values >= low) & (values < stop)))


def _require(condition: object, entry: str) -> None:
    if not condition:
        raise InputError(
            tr("The stored forest is damaged at the entry '{entry}'.", entry=entry),
            tr("Train the model again."),
        )
