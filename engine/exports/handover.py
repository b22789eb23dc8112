"""The hand-over folder: the report, the sheets, and the results in every format."""

import csv
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pandas as pd

from engine.exports.contents import Content, best_layer, layers_of, settings_files, tables_and_plots
from engine.exports.details import letterhead
from engine.exports.hand_edits import hand_edits
from engine.exports.items import write_content, write_layer, write_plot, write_tables
from engine.exports.layers import LayerSource, shows_zones
from engine.exports.options import ExportOptions
from engine.exports.report import write_report
from engine.exports.results import main_map, main_subject, reported, require_current
from engine.exports.sheet import write_sheet
from engine.exports.wording import scope_in_words
from engine.figures.content import Plot, Table
from engine.io.datums import crs_on_globe
from engine.io.printable import distinct, file_stem
from engine.io.spreadsheet import write_csv
from engine.progress import Progress
from engine.project import Item, Layer, Project
from engine.text import Phrase, msg, sentences, tr
from engine.text.phrases.exports import ABOUT_FILE, NOTHING_FOR_THE_GLOBE
from engine.text.phrases.files import FIELDS_RENAMED
from engine.workflow.as_json import project_record
from engine.workflow.kinds import LINES, STUDY, ZONING, kind_of

LIST, ZONING_SHEET = "contents.csv", "zoning.pdf"
COLUMNS = ["File", "Holds"]
"""The next hand-over reads the list, so its headings are the same in every language."""
FOLDERS = {
    "sheets": msg("maps to print. Print at 100%, or their scale will be wrong"),
    "gis": msg("files that QGIS opens in colour. Keep any .qml file beside its .tif"),
    "shapefiles": msg("the main shapes, for older programs"),
    "geojson": msg("the main shapes, for web maps"),
    "google-earth": msg("KMZ files"),
    "phone": msg("MBTiles, for offline map apps"),
    "tables": msg("tables for spreadsheets"),
    "settings": msg("ratings and weights that another project can load"),
    "plots": msg("PNG, SVG and PDF files"),
}


@dataclass(frozen=True)
class Task:
    files: tuple[str, ...]
    title: str
    write: Callable[[list[Path], Progress], None]
    weight: float = 1.0


def write_handover(project: Project, folder: Path, options: ExportOptions, progress: Progress) -> None:
    used = {item.name for item in reported(project).used}
    used |= {item.name for item in LINES.items(project) if LINES.read(item).count}
    items = [
        item for item in project.items if (options.factors if kind_of(item).bulky else item.name in used)
    ]
    require_current(project, items)
    if project.grid.crs:
        crs_on_globe(project.grid)  # Any question comes before the long work.
    else:
        progress.notice(NOTHING_FOR_THE_GLOBE)
    report = Task(("report.pdf", "report.docx"), tr("The report"), partial(write_report, project), 20)
    tasks, subject = [report], main_subject(project)
    if ZONING.holds(subject):
        # Left out, it would leave the folder without the one map that people decide by.
        require_current(project, [subject])
        sheet = partial(write_sheet, project, subject, None)
        title = tr("Map sheet of {name}", name=subject.name)
        tasks.insert(
            0, Task((ZONING_SHEET,), title, lambda paths, progress: sheet(paths[0], options, progress), 4)
        )
    for item, stem in zip(items, distinct([file_stem(item.name) for item in items], 60), strict=True):
        progress.check()
        tasks += [*_layer_tasks(project, item, stem, options), *_content_tasks(project, item, stem)]
    total, done, listed, notes = sum(task.weight for task in tasks), 0.0, dict[Path, str](), list[Phrase]()
    routine = list[Phrase]()
    while tasks:
        task = tasks.pop(0)  # The shapes that a layer's tasks share go with the last of them.
        paths, told = [folder / file for file in task.files], list[Phrase]()
        paths[0].parent.mkdir(exist_ok=True)
        task.write(
            paths, replace(progress.part(done / total, (done + task.weight) / total), on_notice=told.append)
        )
        # Every shapefile of ours has a shortened field name. README.txt lists them, and they need no warning.
        routine += [
            ABOUT_FILE(file=task.files[0], notice=note) for note in told if note.key == FIELDS_RENAMED.key
        ]
        told = [note for note in told if note.key != FIELDS_RENAMED.key]
        notes += [
            ABOUT_FILE(file=task.files[0], notice=note) for n, note in enumerate(told) if note not in told[:n]
        ]
        done += task.weight
        for path in paths[0].parent.iterdir():
            listed.setdefault(path, task.title)
    _describe(project, folder, listed, notes + routine)
    for note in notes:
        progress.notice(note)


def listed_files(folder: Path) -> list[Path]:
    """What an earlier hand-over put there. Left beside a new one, it would pass for current."""
    if not (folder / LIST).is_file():
        return []
    with (folder / LIST).open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = list(csv.reader(file))
    names = {row[0] for row in rows[1:] if row} if rows[:1] == [COLUMNS] else set()
    return [
        path
        for path in (*folder.glob("*"), *folder.glob("*/*"))
        if path.relative_to(folder).as_posix() in names
    ]


def _layer_tasks(project: Project, item: Item, stem: str, options: ExportOptions) -> Iterator[Task]:
    def write(source: LayerSource, paths: list[Path], progress: Progress) -> None:
        write_layer(source, paths[0], options, progress)

    kind, on_globe = kind_of(item), bool(project.grid.crs)
    if kind.for_the_field and item.layers and not (ZONING.holds(item) and item == main_subject(project)):
        yield Task(
            (f"sheets/{stem}.pdf",),
            tr("Map sheet of {name}", name=item.name),
            lambda paths, progress: write_sheet(project, item, None, paths[0], options, progress),
            4,
        )
    # A study's many maps were made to be compared, and one of them might be taken for the map.
    for content in layers_of(item) if not STUDY.holds(item) or options.factors else ():
        layer = content.what
        assert isinstance(layer, Layer)
        is_main, for_the_field = layer == item.layers[0], kind.for_the_field and layer == best_layer(item)
        is_finding = kind.for_any_gis and not layer.is_raster
        source = LayerSource(project, item, layer)
        places = {
            "gis/{}.tif": layer.is_raster,
            "gis/{}.gpkg": not layer.is_raster or (for_the_field and ".gpkg" in content.formats),
            "shapefiles/{}.shp": is_finding,
            "geojson/{}.geojson": on_globe and is_finding,
            "google-earth/{}.kmz": on_globe and (for_the_field or is_finding),
            "phone/{}.mbtiles": on_globe and for_the_field and (layer.is_raster or shows_zones(item, layer)),
            "tables/{}.csv": kind.count is not None and is_main,
        }
        for place in filter(places.__getitem__, places):
            yield Task(
                (place.format(stem if is_main else f"{stem}.{content.key}"),),
                content.title if is_main else tr("{name}: {content}", name=item.name, content=content.title),
                partial(write, source),
                4 if place.startswith(("phone", "google")) else 1,
            )


def _content_tasks(project: Project, item: Item, stem: str) -> Iterator[Task]:
    if kind_of(item).bulky:
        return
    contents = tables_and_plots(project, item)
    tables = [content for content in contents if isinstance(content.what, Table)]

    def tables_task(file: str, title: str, chosen: list[Content]) -> Task:
        return Task(
            (file,),
            title,
            lambda paths, progress: write_tables(project, item, chosen, paths[0], progress),
            0.2,
        )

    if tables:
        yield tables_task(f"tables/{stem}.xlsx", tr("Every table of {name}", name=item.name), tables)
    for content in contents:
        name, title = f"{stem}.{content.key}", tr("{name}: {content}", name=item.name, content=content.title)
        if isinstance(content.what, Plot):
            files = tuple(f"plots/{name}{suffix}" for suffix in content.formats)
            yield Task(files, title, partial(write_plot, project, content.what), 1.5)
        else:
            yield tables_task(f"tables/{name}.csv", title, [content])
    for shared in settings_files(item):
        yield Task(
            (f"settings/{stem}.{shared.key}{shared.formats[0]}",),
            tr("{name}: {content}", name=item.name, content=shared.title),
            partial(_write_settings, project, item, shared),
            0.1,
        )


def _write_settings(
    project: Project, item: Item, shared: Content, paths: list[Path], progress: Progress
) -> None:
    write_content(project, item, shared, paths[0], ExportOptions(), progress)


def _describe(project: Project, folder: Path, listed: dict[Path, str], notes: list[Phrase]) -> None:
    main = main_map(project)
    head = letterhead(project, main)
    paragraphs = [
        f"{head.title}\n{', '.join(filter(None, (head.office, head.author, head.date)))}",
        head.warning,
        scope_in_words(project, main),
        tr(
            "Use the map {file} for decisions. It gives the advice for each zone. Its files for GIS, Google "
            "Earth and phones are named after '{name}'.",
            file=ZONING_SHEET,
            name=main_subject(project).name,
        )
        if folder / ZONING_SHEET in listed
        else "",
        tr(
            "Start with report.pdf: its first two pages give the findings. report.docx is a copy that you "
            "can edit."
        ),
        "\n".join(f"{name:14}{holds}" for name, holds in FOLDERS.items() if (folder / name).exists()),
        tr("contents.csv lists every file. project.json records how each result was made."),
        sentences(*hand_edits(project, reported(project).used)),
        *(tr("Note: {notice}", notice=note) for note in notes),
    ]
    (folder / "README.txt").write_text("\n\n".join(filter(None, paragraphs)) + "\n", "utf-8-sig")
    record = project_record(project)
    record["items"] = [item for item in record["items"] if not item["out_of_date"]]
    (folder / "project.json").write_text(json.dumps(record, indent=2, ensure_ascii=False), "utf-8")
    listed |= {
        folder / "README.txt": tr("Where to start"),
        folder / "project.json": tr("How each result was made"),
    }
    rows = sorted((path.relative_to(folder).as_posix(), title) for path, title in listed.items())
    rows.sort(key=lambda row: row[0] != ZONING_SHEET)
    write_csv(folder / LIST, pd.DataFrame(rows, columns=COLUMNS))
