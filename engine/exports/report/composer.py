"""Gathers a report's blocks, and numbers its sections, figures and tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import pandas as pd

from engine.exports.report_plots import Drawn
from engine.exports.results import of_earlier_method, reported
from engine.exports.views import view_of
from engine.exports.wording import scope_in_words, warnings_on
from engine.figures.artists import MM_AN_INCH
from engine.figures.content import Plot, Table
from engine.figures.map_frame import draw_report_map
from engine.figures.theme import themed
from engine.grid import Bounds
from engine.maps.standing import maps_behind
from engine.progress import Progress
from engine.project import Item, Project
from engine.project.staleness import inputs_behind
from engine.report.content import TEXT_WIDTH, Alert, Block, Heading, Numbers, PageBreak, Paragraph, Picture
from engine.report.pictures import DPI, image_of, plot_image, plot_size
from engine.report.tables import MOST_ROWS, tabulate
from engine.text import Words, quoted, sentences, tr
from engine.workflow.kinds import INVENTORY, MAP, MODEL, TEST, ZONING, Section, kind_of
from engine.workflow.kinds.landslides import inventory_headline
from engine.workflow.registry import describe, present

EVERY_ROW = 500


class Composer:
    def __init__(self, project: Project, progress: Progress) -> None:
        self.project, self.progress = project, progress
        about = reported(project)
        self.main, self.inventories, self.results = about.main, about.inventories, about.results
        self.used, self.left_out = about.used, about.left_out
        self.zoning = self.main if ZONING.holds(self.main) else None
        self.main_map = self.main if MAP.holds(self.main) else None
        """With a zoning, the map that it was cut from."""
        if self.zoning:
            self.main_map = project[ZONING.read(self.zoning).map]
        self.warnings, self.of_earlier_method = warnings_on(project, self.main), of_earlier_method(project)
        self.blocks: list[Block] = []
        self.told: set[str] = set()
        self.tabled: set[tuple[str, str]] = set()
        """The tables not to show with their results, by item and key."""
        self.has_concluded = False
        """Whether the office's conclusions stand among the findings."""
        self._plots: dict[str, tuple[str, Plot]] = {}
        self._counts: Counter[str] = Counter()

    def in_section(self, section: Section) -> list[Item]:
        """The main map, and what it was made from, come first."""
        own = {self.main.name, *inputs_behind(self.project.items, self.main.name)}
        found = [item for item in self.results if kind_of(item).section is section]
        return sorted(found, key=lambda item: item.name not in own)

    def mapped_so_far(self) -> str:
        said = {item.name: inventory_headline(INVENTORY.read(item)) for item in self.inventories}
        if len(said) == 1:
            return sentences(*said.values())
        return sentences(*(tr("'{name}': {content}", name=name, content=text) for name, text in said.items()))

    @contextmanager
    def section(self, title: Words, *, in_appendix: bool = False) -> Iterator[None]:
        start = len(self.blocks)
        yield
        if len(self.blocks) == start:
            return
        count = self._next("appendix" if in_appendix else "section")
        if in_appendix:
            text = tr("Appendix {number}. {title}", number=count, title=title)
        else:
            text = tr("{number}. {title}", number=count, title=title)
        self.blocks.insert(start, Heading(text))
        if count == 1 and self.main_map:
            self.blocks.insert(start, PageBreak())

    def add(self, block: Block) -> None:
        self.blocks.append(block)

    def say(self, *said: Words | None) -> None:
        if text := sentences(*said):
            self.add(Paragraph(text))

    def table(
        self,
        title: str,
        caption: str,
        frame: pd.DataFrame,
        most_rows: int = MOST_ROWS,
        colours: Sequence[str] = (),
    ) -> None:
        if not frame.empty:
            title = tr("Table {number}. {title}", number=self._next("table"), title=title)
            self.add(tabulate(title, caption, frame, most_rows, colours))

    def map(
        self,
        item: Item,
        title: str,
        caption: str,
        height: float,
        *,
        bounds: Bounds | None = None,
        context: bool = True,
        landslides: bool = False,
        together_with: Sequence[Item] = (),
    ) -> None:
        """`height` is the most that it may take, in millimetres."""
        view = view_of(
            self.project,
            item,
            landslides=landslides,
            context=context,
            bounds=bounds,
            together_with=together_with,
            progress=self.progress,
        ).view
        if item == self.zoning:  # The table under its map gives the advice.
            view = replace(view, layers=(replace(view.layers[0], remarks={}), *view.layers[1:]))
        with themed():
            figure = draw_report_map(view, TEXT_WIDTH, height, dpi=DPI, progress=self.progress)
            image = image_of(figure, self.progress)
        self.add(Picture(self._numbered(title), caption, image, *figure.get_size_inches() * MM_AN_INCH))

    def verdict(self, item: Item) -> None:
        words = describe(self.project, item)
        # A test is evidence about its map, and does not rest on it.
        is_test = TEST.holds(item)
        if warnings := words.warnings if is_test else warnings_on(self.project, item):
            self.add(Alert(sentences(*warnings)))
        self.say(
            scope_in_words(self.project, item),
            words.headline,
            *words.details,
            None if is_test else self.aside(item),
        )

    def aside(self, item: Item) -> str:
        """Says so if a result belongs to another map than the main one."""
        if self.main_map and MODEL.holds(item) and item.name != MAP.read(self.main_map).model:
            return tr("The main map of this report was not made with this model.")
        strays = quoted(
            other.name for other in maps_behind(self.project, item) if other not in (item, self.main_map)
        )
        return (
            tr("This result is based on {names}, not on the main map of this report.", names=strays)
            if strays
            else ""
        )

    def details(self, item: Item, *, numbers: bool = True) -> None:
        """What the window shows below the verdict."""
        self.told.add(item.name)
        words = describe(self.project, item)
        if numbers and words.numbers:
            self.add(Numbers(tuple(words.numbers)))
        for part in present(self.project, item):
            self.progress.check()
            if (item.name, part.key) in self.tabled:
                continue
            if part.in_report and isinstance(part, Table):
                self.table(part.title, part.caption, part.frame)
            elif part.in_report and isinstance(part, Plot):
                self.add(Picture(title := self._numbered(part.title), part.caption, b"", *plot_size(part)))
                self._plots[title] = item.name, part
        for notice in filter(None, words.notices):
            self.add(Paragraph(tr("Note: {notice}", notice=notice), small=True))

    def with_plots(self, drawn: Drawn, progress: Progress) -> Iterator[Block]:
        """The blocks, with the plots that `details` left blank. Some may have been `drawn` already."""
        for block in progress.each(self.blocks):
            if isinstance(block, Picture) and block.title in self._plots:
                name, plot = self._plots[block.title]
                yield replace(block, image=drawn.get((name, plot.key)) or plot_image(plot, progress))
            else:
                yield block

    def _numbered(self, title: str) -> str:
        return tr("Figure {number}. {title}", number=self._next("figure"), title=title)

    def _next(self, what: str) -> int:
        self._counts[what] += 1
        return self._counts[what]
