"""The bands in which a satellite's product marks its clouds."""

import re
from typing import Literal

import numpy as np

CloudBandKind = Literal["scl", "qa_pixel"]

CLEAR, CLOUDY = 1, 255
"""What a project stores in place of the product's codes, which could not be averaged."""
_SCL_CLASSES = (3, 8, 9)
"""Sentinel-2: cloud shadow, and cloud of medium and high probability. Thin cirrus is left to the haze correction."""
_QA_PIXEL_BITS = 1 << 1 | 1 << 3 | 1 << 4
"""Landsat Collection 2: the cloud's margin, cloud and cloud shadow."""


def cloud_band_kind(label: str) -> CloudBandKind | None:
    found = re.search(r"(?<![a-z])(?:(scl)|qa.pixel)(?:.[26]0m)?$", label.lower())
    return None if not found else "scl" if found[1] else "qa_pixel"


def cloud_cover(codes: np.ndarray, kind: CloudBandKind) -> np.ndarray:
    whole = np.nan_to_num(codes).astype(int)
    return np.where(np.isin(whole, _SCL_CLASSES) if kind == "scl" else whole & _QA_PIXEL_BITS, CLOUDY, CLEAR)
