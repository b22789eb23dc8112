"""Gathers a report's blocks, and numbers its sections, figures and tables."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
from matplotlib.figure import Figure

from engine.exports.results import ancestors, reported
from engine.exports.views import view_of
from engine.figures.content import Plot, Table
from engine.figures.map_frame import draw_report_map
from engine.figures.page import MM_AN_INCH
from engine.figures.theme import draw, save, themed
from engine.grid import Bounds
from engine.progress import Progress
from engine.project import Item, Project
from engine.report.content import TEXT_WIDTH, Block, Heading, Numbers, Paragraph, Picture
from engine.report.tables import MOST_ROWS, tabulate
from engine.text import listed
from engine.workflow.registry import describe, present

DPI = 200
# In inches, and how much of its own height a plot keeps, so that two and a table share a page.
TALLEST_PLOT, FLATTER = 8.0, 0.87


class Composer:
    def __init__(self, project: Project, progress: Progress) -> None:
        self.project, self.progress = project, progress
        about = reported(project)
        self.main, self.inventory, self.results = about.main, about.inventory, about.results
        self.used, self.left_out = about.used, about.left_out
        self.models = [item for item in ancestors(project, self.main) if item.kind == "model"]
        """Those behind the main map, which may have been trained elsewhere."""
        self.blocks: list[Block] = []
        self.told: set[str] = set()
        self._counts: Counter[str] = Counter()

    def results_of(self, *steps: str) -> list[Item]:
        return [item for step in steps for item in self.results if item.recipe and item.recipe.step == step]

    def result(self, step: str) -> Item | None:
        return next(iter(self.results_of(step)), None)

    @contextmanager
    def section(self, title: str) -> Iterator[None]:
        start = len(self.blocks)
        yield
        if len(self.blocks) > start:
            self.blocks.insert(start, Heading(f"{self._next('section')}. {title}"))

    def add(self, block: Block) -> None:
        self.blocks.append(block)

    def say(self, *sentences: str | None) -> None:
        if text := " ".join(filter(None, sentences)):
            self.add(Paragraph(text))

    def table(self, title: str, caption: str, frame: pd.DataFrame, most_rows: int = MOST_ROWS) -> None:
        if not frame.empty:
            self.add(tabulate(f"Table {self._next('table')}. {title}", caption, frame, most_rows))

    def map(
        self,
        item: Item,
        title: str,
        caption: str,
        height: float,
        *,
        bounds: Bounds | None = None,
        context: bool = True,
    ) -> None:
        """`height` is the most that it may take, in millimetres."""
        view, _ = view_of(
            self.project, item, landslides=False, context=context, bounds=bounds, progress=self.progress
        )
        with themed():
            figure = draw_report_map(view, TEXT_WIDTH, height, dpi=DPI, progress=self.progress)
            self._picture(figure, title, caption, ".jpg")

    def verdict(self, item: Item) -> None:
        self.say(describe(self.project, item).verdict, self.aside(item))

    def aside(self, item: Item) -> str:
        """Says so if a result rests on another map or model than the report's own."""
        own = {other.kind: other for other in (*self.results, *self.models)}
        strays = [
            f"'{other.name}'"
            for other in ancestors(self.project, item)
            if other.kind in ("model", "map") and own.get(other.kind, other).name != other.name
        ]
        return f"This result rests on {listed(strays)}, not on the map of this report." if strays else ""

    def details(self, item: Item, *, numbers: bool = True, plots: bool = True) -> None:
        """What the window shows below the verdict."""
        self.told.add(item.name)
        words = describe(self.project, item)
        if numbers and words.numbers:
            self.add(Numbers(tuple(words.numbers)))
        for part in present(self.project, item):
            self.progress.check()
            if part.in_report and isinstance(part, Table):
                self.table(part.title, part.caption, part.frame)
            elif part.in_report and plots and isinstance(part, Plot):
                with themed():
                    size = (
                        min(part.size[0], TEXT_WIDTH / MM_AN_INCH),
                        min(part.size[1] * FLATTER, TALLEST_PLOT),
                    )
                    self._picture(draw(part, size), part.title, part.caption, ".png")
        for notice in words.notices:
            self.add(Paragraph(f"Note: {notice}", small=True))

    def _picture(self, figure: Figure, title: str, caption: str, suffix: str) -> None:
        file = save(figure, suffix, DPI, self.progress)
        width, height = figure.get_size_inches() * MM_AN_INCH
        self.add(Picture(f"Figure {self._next('figure')}. {title}", caption, file, width, height))

    def _next(self, what: str) -> int:
        self._counts[what] += 1
        return self._counts[what]
