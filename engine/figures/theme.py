"""One look for every plot. Plots take their neutral colours from `rcParams`, so that they follow it."""

import io
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import Formatter, PercentFormatter, ScalarFormatter, StrMethodFormatter

from engine.errors import Cancelled
from engine.figures.content import Plot
from engine.figures.fonts import families, missing_font_notice
from engine.figures.palette import SERIES
from engine.progress import SILENT, Progress
from engine.text.language import current_language

PICTURE_OPTIONS = {".png": {"compress_level": 3}, ".jpg": {"quality": 90, "subsampling": 0}}

# matplotlib's settings belong to the whole process, and the window and a job may both be drawing.
_drawing = threading.RLock()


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
    for axis in figure.findobj(Axis):
        if type(formatter := axis.get_major_formatter()) in (
            ScalarFormatter,
            PercentFormatter,
            StrMethodFormatter,
        ):
            axis.set_major_formatter(_ReadersMarks(formatter))
    return figure


def lay_out(figure: Figure, dpi: float) -> None:
    """Once and for all. Left to `savefig`, it takes a further drawing of the whole figure for each file."""
    if engine := figure.get_layout_engine():
        figure.set_dpi(dpi)  # Text is then measured only once.
        engine.execute(figure)
        figure.set_layout_engine(None)


def save(figure: Figure, suffix: str, dpi: float, progress: Progress = SILENT, **options: Any) -> bytes:
    """The figure as a file's content. Call within `themed`. Letters that no font has are a notice."""

    class Cancellable(io.BytesIO):
        def write(self, data: Any) -> int:
            # Only once: matplotlib goes on writing as it tidies up.
            if not stopped and progress.stop.is_set():
                stopped.append(True)
                raise Cancelled
            return super().write(data)

    if missing := missing_font_notice("".join(text.get_text() for text in figure.findobj(Text))):
        progress.notice(missing)
    file, stopped = Cancellable(), list[bool]()
    options |= {"pil_kwargs": PICTURE_OPTIONS[suffix]} if suffix in PICTURE_OPTIONS else {}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(file, format=suffix[1:], dpi=dpi, **options)
    return file.getvalue()


def save_pages(figures: Iterable[Figure], path: Path, dpi: float, progress: Progress = SILENT) -> None:
    """One PDF, with a page for each figure. Call within `themed`."""
    from matplotlib.backends.backend_pdf import PdfPages

    letters: set[str] = set()
    with warnings.catch_warnings(), PdfPages(path) as pages:
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        for figure in figures:
            progress.check()
            letters.update(*(text.get_text() for text in figure.findobj(Text)))
            pages.savefig(figure, dpi=dpi)
    if missing := missing_font_notice("".join(sorted(letters))):
        progress.notice(missing)
