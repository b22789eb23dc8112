"""The first three stages of ResNet-18, which describe the shapes and textures around each place in a picture."""

from collections.abc import Mapping

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

CHANNELS, STRIDES = (64, 128, 256), (4, 8, 16)
"""Of each stage. Its place i is centred on the picture's cell i × stride."""
_MEAN, _SPREAD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], "float32")
_VALUES_AT_ONCE = 400_000
"""So many stay in the processor's cache between copying and multiplying."""


class ImageNetwork:
    def __init__(self, tensors: Mapping[str, np.ndarray]) -> None:
        """`tensors` are named as in timm. Each batch normalisation is folded into its convolution."""
        self._layers = {}
        for name, weight in tensors.items():
            if weight.ndim == 4:
                layer = name.removesuffix(".weight")
                norm = layer.replace("conv", "bn").replace("downsample.0", "downsample.1")
                gain = tensors[f"{norm}.weight"] / np.sqrt(tensors[f"{norm}.running_var"] + 1e-5)
                bias = tensors[f"{norm}.bias"] - gain * tensors[f"{norm}.running_mean"]
                self._layers[layer] = np.ascontiguousarray(weight.transpose(2, 3, 1, 0) * gain), bias

    def stages(self, picture: np.ndarray) -> list[np.ndarray]:
        """From (rows, columns, red green blue) between 0 and 1, each stage's (rows, columns, channels)."""
        values = _pooled(self._convolve("conv1", (picture - _MEAN) / _SPREAD, 2))
        found = []
        for stage in (1, 2, 3):
            for block in (f"layer{stage}.0", f"layer{stage}.1"):
                stride = 2 if f"{block}.downsample.0" in self._layers else 1
                inner = self._convolve(f"{block}.conv1", values, stride)
                inner = self._convolve(f"{block}.conv2", np.maximum(inner, 0, out=inner), 1)
                inner += values if stride == 1 else self._convolve(f"{block}.downsample.0", values, 2)
                values = np.maximum(inner, 0, out=inner)
            found.append(values)
        return found

    def _convolve(self, layer: str, values: np.ndarray, stride: int) -> np.ndarray:
        return convolve(values, *self._layers[layer], stride)


def convolve(values: np.ndarray, weights: np.ndarray, bias: np.ndarray, stride: int) -> np.ndarray:
    """`weights` are (rows, columns, channels in, channels out). Beyond the edges lie zeros."""
    side, matrix = len(weights), weights.reshape(-1, len(bias))
    padded = np.pad(values, [(side // 2,) * 2] * 2 + [(0, 0)])
    windows = sliding_window_view(padded, weights.shape[:3])[::stride, ::stride, 0]
    height, width = windows.shape[:2]
    result = np.empty((height, width, len(bias)), "float32")
    rows = max(_VALUES_AT_ONCE // len(matrix), 400) // width + 1
    for row in range(0, height, rows):
        part = result[row : row + rows].reshape(-1, len(bias))
        np.matmul(windows[row : row + rows].reshape(-1, len(matrix)), matrix, out=part)
        part += bias
    return result


def _pooled(values: np.ndarray) -> np.ndarray:
    """The largest of zero and of each 3 × 3 window, at every other place."""
    for _ in range(2):
        even, odd = np.maximum(values[::2], 0), values[1::2]
        np.maximum(even[: len(odd)], odd, out=even[: len(odd)])
        np.maximum(even[1:], odd[: len(even) - 1], out=even[1:])
        values = even.swapaxes(0, 1)
    return values
