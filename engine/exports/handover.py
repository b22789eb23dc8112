"""The hand-over folder: the report, the sheets, and the results in every format."""

import csv
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from engine.exports.details import letterhead
from engine.exports.hand_edits import hand_edits
from engine.exports.handover_files import ZONING_SHEET, Batch, batches
from engine.exports.options import ExportOptions
from engine.exports.results import main_map, main_subject, reported, require_current
from engine.exports.staging import files_in
from engine.exports.wording import scope_in_words
from engine.figures.memory import remembering
from engine.io.datums import crs_on_globe
from engine.io.spreadsheet import inert, write_rows
from engine.progress import Progress
from engine.project import Project
from engine.project.manifest import Manifest
from engine.project.safe_writes import flush
from engine.text import Phrase, msg, sentences, tr
from engine.text.phrases.exports import ABOUT_FILE, NOTHING_FOR_THE_GLOBE
from engine.text.phrases.files import FIELDS_RENAMED
from engine.workers import LOOK_SECONDS, WorkerJob, in_workers
from engine.workflow.kinds import LINES, kind_of

LIST = "contents.csv"
COLUMNS = ["File", "Holds"]
"""The next hand-over reads the list, so its headings are the same in every language."""
WORKER_BYTES, WORKER_BYTES_A_CELL = 500e6, 25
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
class Written:
    path: Path
    title: str
    notices: list[Phrase]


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
    jobs = [
        WorkerJob(partial(_write_batch, batch, project.folder, project.manifest, folder), batch.seconds)
        for batch in batches(project, items, options)
    ]
    written = _run(jobs, WORKER_BYTES + WORKER_BYTES_A_CELL * project.grid.size, progress)
    written.sort(key=lambda file: file.path)
    notes = {
        ABOUT_FILE(file=file.path.relative_to(folder).as_posix(), notice=notice): notice
        for file in written
        for notice in file.notices
    }
    _describe(project, folder, _titles(folder, written), list(notes))
    for note, notice in notes.items():
        # Every shapefile of ours has a shortened field name. README.txt lists them, and they need no warning.
        if notice.key != FIELDS_RENAMED.key:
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


def _run(jobs: list[WorkerJob[list[Written]]], bytes_each: float, progress: Progress) -> list[Written]:
    """The disk takes each file while the rest are written."""
    written, flushes = list[Written](), list[Future[None]]()
    disk = ThreadPoolExecutor(1)
    try:
        with closing(in_workers(jobs, bytes_each, progress)) as results:
            for files in results:
                written += files
                flushes += [disk.submit(flush, file.path, progress) for file in files]
        while wait(flushes, LOOK_SECONDS).not_done:
            progress.check()
    finally:
        disk.shutdown(cancel_futures=True)
    for done in flushes:
        done.result()
    return written


@remembering()
def _write_batch(
    batch: Batch, home: Path, manifest: Manifest, folder: Path, progress: Progress
) -> list[Written]:
    project, written = Project(home, manifest), list[Written]()
    listed = [task for tasks in batch.tasks for task in tasks(project)]
    for n, task in enumerate(listed):
        paths, told = [folder / file for file in task.files], list[Phrase]()
        paths[0].parent.mkdir(exist_ok=True)
        share = progress.part(n / len(listed), (n + 1) / len(listed))
        task.write(*paths, progress=replace(share, on_notice=told.append))
        written += [Written(path, task.title, told if path == paths[0] else []) for path in paths]
    return written


def _titles(folder: Path, written: list[Written]) -> dict[Path, str]:
    """A sidecar has the title of the file after which it is named."""
    titles = {file.path: file.title for file in written}
    for sidecar in set(files_in(folder)) - titles.keys():
        beside = [file for file in written if file.path.parent == sidecar.parent]
        namesake = max(beside, key=lambda file: sidecar.name.startswith(file.path.stem) * len(file.path.stem))
        titles[sidecar] = namesake.title
    return titles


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
    listed[folder / "README.txt"] = tr("Where to start")
    rows = sorted((path.relative_to(folder).as_posix(), title) for path, title in listed.items())
    rows.sort(key=lambda row: row[0] != ZONING_SHEET)
    write_rows(folder / LIST, [COLUMNS, *(map(inert, row) for row in rows)])
