"""Random fields and small helpers for painting them."""

import numpy as np
from scipy import fft, ndimage


def noise(
    random: np.random.Generator, shape: tuple[int, ...], size: float, roughness: float = 1.6
) -> np.ndarray:
    """Fractal noise of unit variance whose largest features are about `size` cells across."""
    padded = [fft.next_fast_len(length, real=True) for length in shape]
    rows, columns = fft.fftfreq(padded[0]).astype("float32"), fft.rfftfreq(padded[1]).astype("float32")
    squares = 1 + (rows[:, None] ** 2 + columns**2) * (2 * size) ** 2
    # In single precision the last bit depends on the system, and erosion turns that into other valleys.
    amplitude = np.power(squares, -roughness / 2, dtype=float).astype("float32")
    draws = random.standard_normal((*amplitude.shape, 2), dtype="float32")
    # The rarest draws go through the system's logarithm.
    phase = np.where(abs(draws) > 3.6, draws.round(4), draws).view("complex64")[..., 0]
    field = fft.irfft2(phase * amplitude, padded)[: shape[0], : shape[1]]
    return (field - field.mean()) / field.std()


def ramp(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """0 at `low`, 1 at `high`, and smooth between."""
    share = np.clip((values - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def doubled(field: np.ndarray) -> np.ndarray:
    """The same field on cells half as wide."""
    return ndimage.uniform_filter(field.astype("float32").repeat(2, 0).repeat(2, 1), 3)
