"""One look for every plot. Plots take their neutral colours from `rcParams`, so that they follow it."""

import io
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, cast

import matplotlib
from cycler import cycler
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import Formatter, PercentFormatter, ScalarFormatter, StrMethodFormatter
from PIL import Image

from engine.figures.artists import MM_AN_INCH, text_width
from engine.figures.content import Plot
from engine.figures.fonts import families, missing_font_notice
from engine.figures.palette import SERIES
from engine.figures.rendering import pixels_of
from engine.progress import SILENT, Progress
from engine.text.language import current_language

TITLE_HEIGHT = 0.3
"""Inches."""

# matplotlib's settings belong to the whole process, and the window and a job may both be drawing.
_drawing = threading.RLock()
# They are told as a notice.
warnings.filterwarnings("ignore", "Glyph .* missing from font")


class _ReadersMarks(Formatter):
    """The ticks of one of matplotlib's formatters, with the marks that `number` would give them."""

    def __init__(self, plain: Formatter) -> None:
        self._plain, self._marks = plain, current_language().number_marks

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._plain(x, pos).translate(self._marks)

    def set_locs(self, locs: list[float]) -> None:
        self._plain.set_locs(locs)

    def get_offset(self) -> str:
        return self._plain.get_offset().translate(self._marks)


@contextmanager
def themed(*, dark: bool = False) -> Iterator[None]:
    """Hold this while a figure is built and while it is rendered or saved."""
    paper, ink, faint = ("#22262b", "#e3e6ea", "#3c424a") if dark else ("#ffffff", "#22262b", "#e1e4e8")
    settings: dict[Any, Any] = {
        **dict.fromkeys(("figure.facecolor", "axes.facecolor", "savefig.facecolor"), paper),
        **dict.fromkeys(
            ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), ink
        ),
        "grid.color": faint,
        "axes.axisbelow": True,
        "axes.prop_cycle": cycler(color=SERIES),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.6,
        "axes.titlesize": 9,
        "font.family": families(),
        "font.size": 8.5,
        "image.composite_image": False,
        "legend.frameon": False,
        # A user's $ is a dollar. Logarithmic axes therefore need a plain formatter for their ticks.
        "text.parse_math": False,
        # The other type cannot hold the outlines of most Chinese fonts.
        "pdf.fonttype": 3,
        "pdf.compression": 3,
    }
    with _drawing, matplotlib.rc_context(settings):
        yield


def draw(plot: Plot, size: tuple[float, float] | None = None) -> Figure:
    """Call within `themed`."""
    figure = Figure(size or plot.size, layout="constrained")
    plot.draw(figure)
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if type(formatter := axis.get_major_formatter()) in (
            ScalarFormatter,
            PercentFormatter,
            StrMethodFormatter,
        ):
            axis.set_major_formatter(_ReadersMarks(formatter))
    return figure


def titled(plot: Plot, title: str, dpi: float) -> Figure:
    """Laid out once and for all. Left to `savefig`, that takes a further drawing of the figure for each file."""
    width, height = plot.size
    figure = draw(plot, (width, height + TITLE_HEIGHT))
    FigureCanvasAgg(figure)
    figure.set_dpi(dpi)
    below, engine = height / (height + TITLE_HEIGHT), cast(Any, figure.get_layout_engine())
    engine.set(rect=(0, 0, 1, below))
    engine.execute(figure)
    figure.set_layout_engine(None)
    for legend in figure.legends:  # They keep to the figure's edge, where the title is to stand.
        legend.set_bbox_to_anchor((0, 0, 1, below), figure.transFigure)
    size = 10 * min(1, 0.96 * width * MM_AN_INCH / text_width(title, 10, "bold"))
    figure.text(0.5, (1 + below) / 2, title, weight="bold", size=size, ha="center", va="center")
    return figure


def rendered(figure: Figure, dpi: float, progress: Progress = SILENT) -> Image.Image:
    """Call within `themed`, like all that follow. Letters that no font has are a notice."""
    image = pixels_of(figure, dpi)
    _tell_missing(_letters(figure), progress)
    return image


def save(figure: Figure, suffix: str, dpi: float, progress: Progress = SILENT) -> bytes:
    """The figure as a file's content."""
    file = io.BytesIO()
    if suffix == ".png":
        rendered(figure, dpi, progress).convert("RGB").save(file, "png", compress_level=2, dpi=(dpi, dpi))
    elif suffix == ".pdf":
        save_pages([figure], file, dpi, progress)
    else:
        figure.savefig(file, format=suffix[1:], dpi=dpi)
        _tell_missing(_letters(figure), progress)
    return file.getvalue()


def save_pages(figures: Iterable[Figure], file: BinaryIO, dpi: float, progress: Progress = SILENT) -> None:
    """One PDF, with a page for each figure."""
    from engine.figures.pdf_file import pdf_pages  # loads fontTools

    letters: set[str] = set()
    with pdf_pages(file, dpi, progress) as add_page:
        for figure in figures:
            progress.check()
            add_page(figure)
            letters |= _letters(figure)
    _tell_missing(letters, progress)


def free_marks(figure: Figure) -> None:
    """Once it is saved. Its cycles would keep a map's pixels and vertices until they are collected."""
    for axes in figure.axes:
        for mark in (*axes.artists, *axes.collections, *axes.patches, *axes.lines):
            mark.remove()


def _letters(artist: Artist) -> set[str]:
    if not artist.get_visible():
        return set()
    return (
        set(artist.get_text())
        if isinstance(artist, Text)
        else set().union(*map(_letters, artist.get_children()))
    )


def _tell_missing(letters: set[str], progress: Progress) -> None:
    if missing := missing_font_notice("".join(letters)):
        progress.notice(missing)
