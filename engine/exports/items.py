"""Write one layer, table or plot. Each format's libraries load only when it is asked for."""

import json
from pathlib import Path

from engine.exports.contents import GLOBE, SHAPES, TABLES, Content, format_of, tables_and_plots
from engine.exports.layers import LayerSource
from engine.exports.options import ExportOptions
from engine.figures.content import Plot, Table
from engine.progress import Progress
from engine.project import Item, Layer, Project
from engine.text import tr
from engine.workflow.as_json import item_record
from engine.workflow.registry import get_step
from engine.workflow.step import SettingsFile

PLOT_DPI = 200


def write_content(
    project: Project, item: Item, content: Content, path: Path, options: ExportOptions, progress: Progress
) -> None:
    suffix, what = format_of(path), content.what
    if suffix in TABLES:
        # A workbook has room for all of an item's tables, unless one was asked for.
        others = tables_and_plots(project, item) if suffix == ".xlsx" and options.content is None else []
        tables = [other for other in others if isinstance(other.what, Table) and other.key != content.key]
        write_tables(project, item, [content, *tables], path, progress)
    elif isinstance(what, Layer):
        write_layer(LayerSource(project, item, what), path, options, progress)
    elif isinstance(what, Plot):
        write_plot(project, what, path, progress=progress)
    elif isinstance(what, Path):
        path.write_bytes(what.read_bytes())
    elif isinstance(what, SettingsFile) and item.recipe:
        path.write_text(what.text(get_step(item.recipe.step).settings.parse(item.recipe.settings)), "utf-8")
    else:
        path.write_text(
            json.dumps(item_record(project, item, {}), indent=2, ensure_ascii=False) + "\n", "utf-8"
        )


def write_tables(
    project: Project, item: Item, contents: list[Content], path: Path, progress: Progress
) -> None:
    from engine.io.spreadsheet import write_csv
    from engine.io.workbook import write_xlsx

    tables = []
    for content in contents:
        if isinstance(content.what, Table):
            tables.append((content.title, content.what.frame))
        elif isinstance(content.what, Layer):
            from engine.exports.shapes import attribute_table

            tables.append(
                (content.title, attribute_table(LayerSource(project, item, content.what), progress))
            )
    if format_of(path) == ".csv":
        write_csv(path, tables[0][1], progress)
    else:
        write_xlsx(path, tables, progress)


def write_plot(project: Project, plot: Plot, *paths: Path, progress: Progress) -> None:
    """On its own, a plot needs its title."""
    from engine.figures.theme import save, themed, titled

    title = tr("{title} (synthetic data)", title=plot.title) if project.manifest.synthetic else plot.title
    with themed():
        figure = titled(plot, title, PLOT_DPI)
        for path in progress.each(paths):
            path.write_bytes(save(figure, format_of(path), PLOT_DPI, progress))


def write_layer(source: LayerSource, path: Path, options: ExportOptions, progress: Progress) -> None:
    project, item, layer, suffix = source.project, source.item, source.layer, format_of(path)
    if suffix == ".tif":
        from engine.exports.rasters import write_geotiff

        write_geotiff(project, item, layer, path, progress)
    elif suffix in SHAPES:
        from engine.exports.shapes import write_shapes

        write_shapes(source, path, progress)
    elif suffix == ".csv":
        from engine.exports.shapes import attribute_table
        from engine.io.spreadsheet import write_csv

        write_csv(path, attribute_table(source, progress), progress)
    elif suffix in GLOBE:
        from engine.exports.globe import write_kmz, write_tiles

        (write_kmz if suffix == ".kmz" else write_tiles)(source, path, progress)
    else:
        from engine.exports.sheet import write_sheet

        write_sheet(project, item, layer if options.content else None, path, options, progress)
