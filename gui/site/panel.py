"""Type, click, draw or list places, and see what the zoning says of them. Without one, a map explains its cell."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import shapely
from PySide6.QtWidgets import QLineEdit, QMenu

from engine.errors import ScarplineError
from engine.exports import SITE_FORMATS, ExportOptions
from engine.exports.wording import scope_in_words, warnings_on
from engine.inventory.outlines import Place
from engine.maps.why import CellAnswer, Explainer
from engine.progress import Progress
from engine.project import Item
from engine.sites import wording
from engine.sites.answer import SiteAnswer, SiteFinder
from engine.sites.places import Site, read_sites, typed_shape
from engine.sites.roads import ranked_stretches
from engine.sites.tables import BRIEF_COLUMNS, answer_all, roads_table, sites_table
from engine.text import sentences, tr
from engine.workflow.kinds import ASSETS, MAP, PARCELS, ZONING
from gui import dialogs
from gui.canvas import ShapeOverlay
from gui.canvas.layers import SELECTED
from gui.canvas.sketch import ClickTool, SketchTool
from gui.exports.base import ExportPanel
from gui.results.tables import TableView
from gui.site.answer_view import AnswerView
from gui.threads import Latest
from gui.widgets import button, label, plain_caption, row
from gui.workspace import Workspace

TABLE_ROWS = 6
VIEW_CELLS = 40
Locate = Callable[[Progress], Site]
Listed = list[tuple[pd.DataFrame, list[Site]]]


class SitePanel(ExportPanel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, tr("Is this plot safe?"))
        self.answer: SiteAnswer | None = None
        self.cell: CellAnswer | None = None
        self._subject: Item | None = None
        self._was_stale: str | None = None
        self._held: SiteFinder | Explainer | None = None
        self._list: str | None = None
        self._listed: list[list[Site]] = [[], []]
        self._task = Latest(self)
        self._click = ClickTool(
            tr("Click a place to see its zone, and why."), lambda at: self._clicked(at.x, at.y)
        )
        self._sketch = SketchTool(
            tr("Click the corners of the plot of land, or drag around it."), self._drawn, closed=True
        )
        self._line = ShapeOverlay(ws.canvas.view, SELECTED)
        self._mark = ShapeOverlay(ws.canvas.view, SELECTED, vertices=True)

        self.place = QLineEdit()
        self.place.setAccessibleName(tr("Coordinate"))
        self.place.setPlaceholderText(tr("Type a coordinate, or click the map"))
        self.place.returnPressed.connect(self._typed)
        self._load = button(tr("Load a list…"), self._choose_list)
        self._more = row(
            button(tr("Draw a plot"), lambda: ws.canvas.set_tool(self._sketch)), self._load, None
        )
        self._save_list = button(tr("Export the list…"), self._export_list, "export")
        self._save = button(tr("Site report…"), self._export_site, "report")
        self.tables = TableView(), TableView()
        self._warning, self.verdict, self.view = label(role="warning"), label(role="verdict"), AnswerView()
        self._headline = row(self.verdict, self._save)
        for kind, table in enumerate(self.tables):
            table.setAccessibleName((tr("Sites"), tr("Roads"))[kind])
            table.row_chosen.connect(lambda index, kind=kind: self._chosen(self._listed[kind][index]))
        self._asking_row = row(self.place, button(tr("Look up"), self._typed))
        for widget in (
            self._asking_row,
            self._more,
            self.problem,
            self._warning,
            *self.tables,
            self._save_list,
        ):
            self.body.addWidget(widget)
        for widget in (self._headline, self.outcome, self.view):
            self.body.addWidget(widget)
        self._forget_list()
        self._clear()
        ws.canvas.clicked.connect(self._clicked)
        ws.session.renamed.connect(lambda: setattr(self, "_held", None))  # It knows the factors by name.

    def refresh(self) -> None:
        item, canvas = self._wanted(), self.ws.canvas
        stale = self.ws.project.stale().get(item.name) if item else None
        if item != self._subject or stale != self._was_stale or item is None:
            self._subject, self._was_stale, self._held = item, stale, None
            self._forget_list()
            self._clear()
        self._asking_row.setEnabled(item is not None)
        self._more.setVisible(ZONING.holds(item))
        if item and canvas.tool not in (self._click, self._sketch):
            if not any(canvas.layers.is_visible(item.name, layer.file) for layer in item.layers):
                canvas.layers.present(item.name)
            canvas.set_tool(self._click)

    def leave(self) -> None:
        self._clear()
        self._held = None
        self.put_down(self._click, self._sketch)

    def _wanted(self) -> Item | None:
        """The zoning, unless the user is looking at a map that it was not made from."""
        session = self.ws.session
        current, zoning = session.current, session.latest(ZONING.name)
        if current and (
            ZONING.holds(current)
            or (MAP.holds(current) and not (zoning and ZONING.read(zoning).map == current.name))
        ):
            return current
        return zoning or session.latest(MAP.name)

    def _clicked(self, x: float, y: float) -> None:
        if self.isVisible():
            self.place.clear()
            self._ask(lambda _: Site(shapely.Point(x, y)))

    def _drawn(self, corners: list[Place]) -> None:
        self.ws.canvas.set_tool(self._click)
        self.place.clear()
        self._ask(lambda _: Site(shapely.Polygon(corners if len(corners) > 2 else None)))

    def _typed(self) -> None:
        text, grid = self.place.text(), self.ws.project.grid
        self._ask(lambda progress: Site(typed_shape(text, grid, progress)), go_there=True)

    def _chosen(self, site: Site) -> None:
        self.place.clear()
        if shapely.get_dimensions(site.shape) == 1:
            self._clear()
            self._point_at(site.shape, go_there=True)
        else:
            self._ask(lambda _: site, go_there=True)

    def _ask(self, locate: Locate, *, go_there: bool = False) -> None:
        project, item, held, notices = self.ws.project, self._subject, self._held, list[str]()
        if item is None:
            return

        def work(progress: Progress) -> tuple[SiteFinder | Explainer, Site, SiteAnswer | CellAnswer | None]:
            site = locate(replace(progress, on_notice=lambda notice: notices.append(str(notice))))
            asked = held or (SiteFinder.of if ZONING.holds(item) else Explainer.of)(project, item, progress)
            if isinstance(asked, SiteFinder):
                return asked, site, asked.answer(site)
            return asked, site, asked.at(*site.shape.representative_point().coords[0])

        def done(found: tuple[SiteFinder | Explainer, Site, SiteAnswer | CellAnswer | None]) -> None:
            self._held, site, answer = found
            self._clear(*notices)
            self._point_at(site.shape, go_there=go_there)
            if isinstance(answer, SiteAnswer):
                self.answer, self.cell = answer, answer.cell
                self._mark.set([answer.site.shape])
                self._line.set([shapely.linestrings(answer.section.x, answer.section.y)])
                self.verdict.setText(wording.verdict(answer))
                self._headline.show()
                self.view.show_site(answer)
            elif answer:
                self.cell = answer
                self.view.show_cell(answer)
            else:
                self.view.say(tr("The map has no value there."))

        self._task.run(work, done, self._fail)

    def _point_at(self, shape: shapely.Geometry, *, go_there: bool) -> None:
        self._mark.set([shape])
        if go_there:
            self.ws.canvas.zoom_to(shape.envelope.buffer(VIEW_CELLS * self.ws.project.grid.cell).bounds)

    def _choose_list(self) -> None:
        if not (own := self.ws.project.of_kind(ASSETS.name, PARCELS.name)):
            self._choose_file()
            return
        menu = QMenu(self)
        menu.addAction(tr("From a file…"), self._choose_file)
        for item in own:
            menu.addAction(plain_caption(item.name), lambda name=item.name: self._answer_list(name))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(self._load.mapToGlobal(self._load.rect().bottomLeft()))

    def _choose_file(self) -> None:
        for path in dialogs.choose_files(self, tr("Choose a list of sites or roads"))[:1]:
            self._answer_list(str(path))

    def _answer_list(self, source: str) -> None:
        project, zoning = self.ws.project, self._subject
        assert zoning

        def work(progress: Progress) -> Listed:
            sites, roads = read_sites(project, source, progress.quiet())
            answers = answer_all(SiteFinder.of(project, zoning, factors=False), sites, progress.part(0, 0.7))
            stretches = ranked_stretches(project, zoning, roads, progress.part(0.7, 1))
            return [
                (sites_table(answers).iloc[:, :BRIEF_COLUMNS], sites),
                (
                    roads_table(stretches, ZONING.read(zoning), project.grid),
                    [Site(one.shape) for one in stretches],
                ),
            ]

        def done(found: Listed) -> None:
            if zoning != self._subject:
                return
            self._clear()
            self._list, self._listed = source, [sites for _, sites in found]
            for table, (frame, _) in zip(self.tables, found, strict=True):
                table.set_frame(frame)
                # With a row each for the headings and the scroll bar.
                table.setFixedHeight(
                    (min(len(frame), TABLE_ROWS) + 2) * table.verticalHeader().defaultSectionSize() + 4
                )
                table.setVisible(not frame.empty)
            self._save_list.show()

        self._forget_list()
        self.ws.jobs.start(tr("Looking up the list"), work, done, self._fail)

    def _export_site(self) -> None:
        assert self.answer and self._subject
        site = self.answer.site
        place = shapely.to_wkt(site.shape, rounding_precision=-1)
        options = ExportOptions(at=place, site_name=site.name or None, map=self._subject.name)
        self.save_as("site", site.name or tr("Site report"), SITE_FORMATS, options)

    def _export_list(self) -> None:
        assert self._subject
        self.save_as(
            "site", tr("Sites"), SITE_FORMATS, ExportOptions(sites=self._list, map=self._subject.name)
        )

    def _fail(self, error: ScarplineError) -> None:
        self._clear()
        self.problem.show_error(error)

    def _forget_list(self) -> None:
        self._list = None
        for widget in (*self.tables, self._save_list):
            widget.hide()

    def _clear(self, *notices: str) -> None:
        self._task.cancel()
        self.answer = self.cell = None
        self.problem.clear()
        self._mark.clear()
        self._line.clear()
        self._headline.hide()
        self.outcome.hide()
        item, warnings = self._subject, list(notices)
        if item and ZONING.holds(item):
            warnings += [wording.out_of_date(self._was_stale), *warnings_on(self.ws.project, item)]
            warnings.append(scope_in_words(self.ws.project, item))
        self._warning.setText(sentences(*warnings))
        self._warning.setVisible(any(warnings))
        if item is None:
            self.view.say(tr("Make the map first."))
        elif MAP.holds(item):
            self.view.say(
                tr(
                    "This map has no zoning yet. A click shows what raises and lowers a cell's value, but not "
                    "whether debris may reach it."
                )
            )
        else:
            self.view.say(
                tr("Choose a place to see its zone, the slope above it, and the reasons for that zone.")
            )
