"""Figures as the images of a report."""

import io

import numpy as np
from matplotlib.figure import Figure

from engine.figures.artists import MM_AN_INCH, Pixels
from engine.figures.content import Plot
from engine.figures.theme import draw, free_marks, rendered, themed
from engine.io.png import png_of_rows
from engine.progress import Progress
from engine.report.content import TEXT_WIDTH

DPI = 200
# In inches, and how much of its own height a plot keeps, so that two and a table share a page.
TALLEST_PLOT, FLATTER = 8.0, 0.87


def image_of(figure: Figure, progress: Progress) -> bytes:
    """A map becomes a JPEG, and a plot a PNG. Call within `themed`; the figure is used up."""
    image = rendered(figure, DPI, progress)
    is_map = any(isinstance(artist, Pixels) for axes in figure.axes for artist in axes.artists)
    free_marks(figure)
    if is_map:
        image.save(file := io.BytesIO(), "jpeg", quality=90, subsampling=0)
        return file.getvalue()
    rows = np.frombuffer(image.tobytes("raw", "RGB"), np.uint8).reshape(image.height, -1)
    return png_of_rows(np.pad(rows, ((0, 0), (1, 0))), image.width)


def plot_size(plot: Plot) -> tuple[float, float]:
    """In millimetres."""
    width, height = plot.size
    return min(width * MM_AN_INCH, TEXT_WIDTH), min(height * FLATTER, TALLEST_PLOT) * MM_AN_INCH


def plot_image(plot: Plot, progress: Progress) -> bytes:
    width, height = plot_size(plot)
    with themed():
        return image_of(draw(plot, (width / MM_AN_INCH, height / MM_AN_INCH)), progress)
