"""The site report: a page for each site, after a table where there are several, and the roads' stretches."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pandas as pd
import shapely
from matplotlib.figure import Figure

from engine.errors import InputError
from engine.exports.contents import TABLES, format_of
from engine.exports.details import letterhead
from engine.exports.layers import drawn_layer
from engine.exports.options import ExportOptions
from engine.exports.results import require_current
from engine.exports.wording import doubts_about_zoning, scoped
from engine.figures.artists import MM_AN_INCH
from engine.figures.content import Plot
from engine.figures.map_layers import MapLayer
from engine.figures.site import add_site_legend, draw_profile, draw_site_map
from engine.figures.theme import draw, themed
from engine.io.spreadsheet import write_csv
from engine.io.vector import read_vectors
from engine.io.workbook import write_xlsx
from engine.north import compass_at
from engine.progress import Progress
from engine.project import Item, Project
from engine.report.content import TEXT_WIDTH, Block, Findings, Heading, PageBreak, Paragraph, Picture, Report
from engine.report.pictures import image_of
from engine.report.tables import tabulate
from engine.report.writing import writer_for
from engine.sites import wording
from engine.sites.answer import SiteAnswer, SiteFinder
from engine.sites.places import Site, read_sites, typed_shape
from engine.sites.roads import ranked_stretches
from engine.sites.tables import (
    BRIEF_COLUMNS,
    WORST_ZONE_COLUMN,
    Unanswered,
    answer_all,
    roads_table,
    sites_table,
)
from engine.sites.zone import chosen_zoning
from engine.text import day, phrase, sentences, tr
from engine.text.compass import direction
from engine.workflow.kinds import ASSETS, ZONING

FIGURE_HEIGHT = 95.0
MOST_PAGES, MOST_STRETCHES = 200, 500
LEAST_VIEW_CELLS, OPACITY = 30, 0.8
UNANSWERED = phrase(
    "sites.unanswered",
    "{count:,} site is outside the map or has no usable shape. The table says which.",
    "{count:,} sites are outside the map or have no usable shape. The table says which.",
)


def write_sites(project: Project, path: Path, options: ExportOptions, progress: Progress) -> None:
    zoning, is_table = chosen_zoning(project, options.map), format_of(path) in TABLES
    require_current(project, [zoning])
    sites, roads = asked_about(project, options, progress.quiet())
    if len(sites) > MOST_PAGES and not is_table:
        raise InputError(
            tr(
                "The list has {count:,} sites, and a report has pages for at most {most}.",
                count=len(sites),
                most=MOST_PAGES,
            ),
            tr("Export it as a table (.xlsx or .csv), or shorten the list."),
            field="sites",
        )
    finder = SiteFinder.of(project, zoning, progress.part(0, 0.1), factors=bool(sites) and not is_table)
    answers = [finder.answer(sites[0])] if options.at else answer_all(finder, sites, progress.part(0.1, 0.4))
    if missed := sum(isinstance(one, Unanswered) for one in answers):
        progress.notice(UNANSWERED(count=missed))
    stretches = ranked_stretches(project, zoning, roads, progress.part(0.4, 0.5))
    if roads and not (stretches or sites):
        raise InputError(
            tr("The roads of the list are outside the map."), tr("Check that both show the same area.")
        )
    tables = sites_table(answers), roads_table(stretches, ZONING.read(zoning), project.grid)
    if not is_table:
        report = _report(project, zoning, answers, *tables, progress.part(0.5, 0.9))
        writer_for(path)(report, path, progress.part(0.9, 1))
        return
    filled = [pair for pair in zip((tr("Sites"), tr("Roads")), tables, strict=True) if len(pair[1])]
    if format_of(path) == ".xlsx":
        write_xlsx(path, filled, progress.quiet())
    else:
        for file, (_, table) in zip((path, path.with_stem(f"{path.stem}-roads")), filled, strict=False):
            write_csv(file, table, progress.quiet())


def asked_about(
    project: Project, options: ExportOptions, progress: Progress
) -> tuple[list[Site], list[Site]]:
    """The sites, and the roads."""
    if bool(options.at) == bool(options.sites):
        raise InputError(
            tr("A site report needs either one place or a list."),
            tr("Give --at LON,LAT or --sites FILE."),
            field="at",
        )
    if options.at:
        return [Site(typed_shape(options.at, project.grid, progress), options.site_name or "")], []
    return read_sites(project, str(options.sites), progress)


def _report(
    project: Project,
    zoning: Item,
    answers: Sequence[SiteAnswer | Unanswered],
    sites: pd.DataFrame,
    roads: pd.DataFrame,
    progress: Progress,
) -> Report:
    blocks: list[Block] = []
    basis = Paragraph(_basis(project, zoning), small=True)
    if len(answers) > 1 or any(isinstance(one, Unanswered) for one in answers):
        about = tr(
            "A site gets the worst zone that it touches. 'Zone kept' is how often the site keeps its zone "
            "in trials that leave out some of the landslides."
        )
        brief = sites.iloc[:, :BRIEF_COLUMNS]
        blocks += [Heading(tr("Sites")), tabulate(tr("The zone of each site"), about, brief, MOST_PAGES)]
    if len(roads):
        about = tr(
            "Ranked by the length on mapped landslides and in the highest zone. Kilometres are measured "
            "from the first point of each road in the list. They may differ from the road's kilometre "
            "posts."
        )
        brief = roads.iloc[:, [n for n in range(roads.shape[1]) if n != WORST_ZONE_COLUMN]]
        blocks += [
            Heading(tr("Roads")),
            tabulate(tr("Road sections, the worst first"), about, brief, MOST_STRETCHES),
        ]
    blocks += [basis] if blocks else []
    for answer in progress.each([one for one in answers if isinstance(one, SiteAnswer)]):
        blocks += [PageBreak()] if blocks else []
        blocks += [
            Heading(wording.verdict(answer)),
            Findings(tuple(wording.findings(answer))),
            basis,
            _picture(project, zoning, answer, progress.quiet()),
        ]
    head, title = letterhead(project, zoning), tr("Landslide site report")
    area = scoped(project, zoning, head.title)
    return Report(
        title,
        area,
        head.office,
        head.author,
        head.date,
        head.logo,
        head.warning,
        tuple(blocks),
        reference=head.reference,
    )


def _basis(project: Project, zoning: Item) -> str:
    return sentences(
        tr(
            "From the zoning of {date}, drawn for 1:{scale:,} from cells of {cell:.3g} m. It does not show smaller "
            "banks, cuts or fills.",
            date=day(datetime.fromisoformat(zoning.created).astimezone().date()),
            scale=ZONING.read(zoning).scale,
            cell=project.grid.cell,
        ),
        *doubts_about_zoning(project, zoning),
        ZONING.caution,
    )


def _picture(project: Project, zoning: Item, answer: SiteAnswer, progress: Progress) -> Picture:
    section, classes = answer.section, answer.record.classes
    left, bottom, right, top = shapely.total_bounds(
        [answer.site.shape, shapely.linestrings(section.x, section.y)]
    )
    half = max(0.65 * (right - left), 0.65 * (top - bottom), LEAST_VIEW_CELLS * project.grid.cell / 2)
    x, y = (left + right) / 2, (bottom + top) / 2
    bounds = x - half, y - half, x + half, y + half
    zones = read_vectors(project.path(zoning), bounds=bounds, columns=["zone"])
    zones["geometry"] = zones.intersection(shapely.box(*bounds).buffer(half / 10))
    layers = [MapLayer(zones, zoning.layers[0].style.model_copy(update={"fill": OPACITY}))]
    layers += [replace(drawn_layer(project, item), label="") for item in ASSETS.items(project)]
    seen = {*zones["zone"], *answer.section_zones}

    def paint(figure: Figure) -> None:
        plan, profile = figure.subplots(1, 2, gridspec_kw={"wspace": 0.08})
        north = float(compass_at(project.grid, x, y).north_angle)
        dem = project.path(project["dem"])
        draw_site_map(plan, layers, bounds, dem, answer.site.shape, answer.found.spot, section, north)
        draw_profile(
            profile, section, answer.section_zones, [one.colour for one in classes], direction(answer.uphill)
        )
        add_site_legend(
            figure, [(str(one.label), one.colour) for one in reversed(classes) if one.zone in seen]
        )

    title = tr("The zones around the site, and a profile of the ground")
    with themed():
        figure = draw(Plot("site", title, paint), (TEXT_WIDTH / MM_AN_INCH, FIGURE_HEIGHT / MM_AN_INCH))
        image = image_of(figure, progress)
    return Picture(
        title,
        tr("The profile's heights and distances have the same scale."),
        image,
        TEXT_WIDTH,
        FIGURE_HEIGHT,
    )
