"""Items, the map sheet, the report and the hand-over folder as files. The extension picks the format."""

from dataclasses import replace
from pathlib import Path

from engine.exports.contents import DOCUMENTS, PICTURES, choose, format_of, wrong_format
from engine.exports.delivery import ExistsError, delivering
from engine.exports.items import write_content
from engine.exports.options import Details, ExportOptions
from engine.exports.results import OutOfDateError, main_map, require_current
from engine.progress import SILENT, Progress
from engine.project import Project

__all__ = ["Details", "ExistsError", "ExportOptions", "OutOfDateError", "export"]


def export(
    project: Project,
    name: str,
    target: Path,
    options: ExportOptions | None = None,
    *,
    overwrite: bool = False,
    progress: Progress = SILENT,
) -> list[Path]:
    """`name` is an item's, or `report`, `sheet` or `handover`. Return the files written, the main one first."""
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
    for special, formats in (("report", DOCUMENTS), ("sheet", PICTURES)):
        if name == special and suffix not in formats:
            raise wrong_format(f"The {name}", target, formats)
    progress = progress.part(0, 1, f"Exporting {target.name}")
    with delivering(target, overwrite=overwrite, is_folder=name == "handover", progress=progress) as delivery:
        path = delivery.folder / target.name
        if name == "handover":
            from engine.exports.handover import listed_files, write_handover

            write_handover(project, delivery.folder, options, progress)
            delivery.obsolete = listed_files(target)
        elif name == "report":
            from engine.exports.report import write_report

            write_report(project, [path], progress)
        elif name == "sheet":
            from engine.exports.sheet import write_sheet

            write_sheet(
                project,
                project[options.map] if options.map else main_map(project),
                None,
                path,
                options,
                progress,
            )
        else:
            item = project[name]
            require_current(project, [item])
            write_content(
                project, item, choose(project, item, target, options.content), path, options, progress
            )
        progress.update(1.0)
    return delivery.delivered
