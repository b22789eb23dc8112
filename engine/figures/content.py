"""The tables and plots that follow a result's verdict and numbers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Table:
    key: str
    """Names it in exports: lower case, with hyphens."""
    title: str
    frame: pd.DataFrame
    """Headings in plain words with units; values rounded as they should be read. The index is not shown."""
    caption: str = ""
    in_report: bool = True


def decimal_places(values: np.ndarray) -> int | None:
    """The places to which a table's column was rounded, up to four, so that its points can line up."""
    import numpy as np

    return next(
        (n for n in range(5) if np.allclose(values, values.round(n), rtol=2e-7, atol=0, equal_nan=True)), None
    )


def two_digits(value: float) -> float:
    """For sizes read from outlines and cells, which support no more, and no fraction of a metre."""
    return round(float(f"{value:.2g}"), 0)


@dataclass(frozen=True)
class Plot:
    key: str
    title: str
    draw: Callable[[Figure], None]
    """Draws on an empty figure of any size, without a title. Call it through `theme.draw`."""
    caption: str = ""
    size: tuple[float, float] = (6.4, 3.6)
    """Inches, on paper."""
    in_report: bool = True
