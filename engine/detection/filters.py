"""Smoothing and enlarging planes of float32."""

import numpy as np

from engine.kernels import kernel


def blurred(plane: np.ndarray, side: int) -> np.ndarray:
    """The mean of a square, taken twice, so that near cells count for more."""
    return plane if side == 1 else box_mean(box_mean(plane, side), side)


def smoothed_within_edges(plane: np.ndarray, side: int, variance: float) -> np.ndarray:
    """The guided filter of He and others (2013). It evens out what varies by less than `variance`."""
    mean = box_mean(plane, side)
    spread = np.maximum(box_mean(plane * plane, side) - mean * mean, 0)
    kept = spread / (spread + variance)
    return box_mean(kept, side) * plane + box_mean(mean - kept * mean, side)


def between(cells: np.ndarray, stride: int, places: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For cells along an axis: the two nearest of `places` that lie `stride` apart, and the second's share."""
    lower = cells // stride
    return lower, np.minimum(lower + 1, places - 1), (cells % stride / stride).astype("float32")[:, None]


def enlarged(plane: np.ndarray, stride: int, shape: tuple[int, ...]) -> np.ndarray:
    for length in shape[::-1]:
        plane = plane.T
        lower, upper, share = between(np.arange(length), stride, len(plane))
        plane = plane[lower] * (1 - share) + plane[upper] * share
    return plane


@kernel
def box_mean(plane: np.ndarray, side: int) -> np.ndarray:
    """`side` is odd. The edge cells repeat beyond the edges."""
    height, width = plane.shape
    half, scale = side // 2, 1 / side**2
    means = np.empty((height, width), np.float32)
    padded = np.zeros(width + side)
    sums = padded[half + 1 :]
    for row in range(-half - 1, half):
        sums[:width] += plane[min(max(row, 0), height - 1)]
    for row in range(height):
        entering, leaving = plane[min(row + half, height - 1)], plane[max(row - half - 1, 0)]
        for i in range(width):
            sums[i] += np.float64(entering[i]) - leaving[i]
        padded[: half + 1], sums[width:] = sums[0], sums[width - 1]
        total, ahead, line = padded[:side].sum(), padded[side:], means[row]
        for i in range(width):
            total += ahead[i] - padded[i]
            line[i] = total * scale
    return means
