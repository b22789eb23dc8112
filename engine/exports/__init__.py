"""Items, the map sheet, the report and the hand-over folder as files. The extension picks the format."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.exports.contents import DOCUMENTS, PICTURES, TABLES, choose, format_of, wrong_format
from engine.exports.delivery import Delivery, ExistsError, delivering
from engine.exports.items import write_content
from engine.exports.language import written_in
from engine.exports.options import Details, ExportOptions
from engine.exports.results import OutOfDateError, as_saved, chosen_subject, require_current
from engine.exports.staging import files_in
from engine.progress import SILENT, Progress
from engine.project import Project
from engine.text import Language, tr

__all__ = [
    "SITE_FORMATS",
    "Details",
    "ExistsError",
    "ExportOptions",
    "OutOfDateError",
    "export",
    "own_formats",
]

SITE_FORMATS = *DOCUMENTS, *TABLES
FORMATS_OF = {
    "handover": (),
    "report": DOCUMENTS,
    "sheet": PICTURES,
    "atlas": (".pdf",),
    "site": SITE_FORMATS,
    "hillshade": (".tif",),
}
"""What can be exported besides items."""
LIGHTING = {"azimuth", "exaggeration", "several_directions"}


def export(
    project: Project,
    name: str,
    target: Path,
    options: ExportOptions | None = None,
    *,
    overwrite: bool = False,
    language: Language | None = None,
    progress: Progress = SILENT,
) -> list[Path]:
    """`name` is an item's, or one of `FORMATS_OF`. Return the files, the main one first."""
    project.note_outside_edits()
    project = project.view()
    target, options = Path(target).expanduser().absolute(), options or ExportOptions()
    if options.datum_shift:
        from engine.io.datums import parse_shift  # loads pyproj

        grid = replace(project.grid, datum_shift=parse_shift(options.datum_shift))
        project.manifest = project.manifest.model_copy(update={"grid": grid})
    suffix = format_of(target)
    if suffix == ".shp":
        target = target.with_suffix(suffix)  # GDAL writes no other case
    if (formats := own_formats(project, name, options)) and suffix not in formats:
        raise wrong_format(name, target, formats)
    progress = progress.part(0, 1, tr("Exporting {file}", file=target.name))
    delivering_to = delivering(target, overwrite=overwrite, is_folder=name == "handover", progress=progress)
    with delivering_to as delivery:
        written_in(language, partial(_write, project, name, target, delivery, options), progress)
        progress.update(1.0)
    return delivery.delivered


def own_formats(project: Project, name: str, options: ExportOptions) -> tuple[str, ...] | None:
    """None for an item. One may be named `site` or `hillshade` too, and is meant unless a place or a light is given."""
    is_asked = {"site": options.at or options.sites, "hillshade": LIGHTING & options.model_fields_set}
    return FORMATS_OF.get(name) if is_asked.get(name) or not project.get(name) else None


def _write(
    project: Project, name: str, target: Path, delivery: Delivery, options: ExportOptions, progress: Progress
) -> None:
    path = delivery.folder / target.name
    for left in files_in(delivery.folder):  # by an attempt in another language
        left.unlink()
    if own_formats(project, name, options) is None:
        item = project[name]
        require_current(project, [item])
        write_content(project, item, choose(project, item, target, options.content), path, options, progress)
    elif name == "handover":
        from engine.exports.handover import listed_files, write_handover

        write_handover(project, delivery.folder, options, progress)
        delivery.obsolete = listed_files(target)
    elif name == "report":
        from engine.exports.report_plots import plots_ahead

        with plots_ahead(project, progress) as drawn:
            from engine.exports.report import write_report

            write_report(as_saved(project), [path], progress, drawn)
    elif name == "atlas":
        from engine.exports.atlas import write_atlas

        write_atlas(project, chosen_subject(project, options.map), path, options, progress)
    elif name == "sheet":
        from engine.exports.sheet import write_sheet

        write_sheet(project, chosen_subject(project, options.map), None, path, options, progress)
    elif name == "hillshade":
        from engine.exports.hillshade import write_hillshade

        write_hillshade(project, path, options, progress)
    else:
        from engine.exports.site import write_sites

        write_sites(project, path, options, progress)
