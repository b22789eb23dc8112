"""Write one layer, table or plot. Each format's libraries load only when it is asked for."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

from engine.exports.contents import GLOBE, SHAPES, TABLES, Content, format_of, tables_and_plots
from engine.exports.layers import LayerSource
from engine.exports.options import ExportOptions
from engine.figures.content import Plot, Table
from engine.io.spreadsheet import write_csv
from engine.progress import Progress
from engine.project import Item, Layer, Project
from engine.text import tr
from engine.workflow.as_json import item_record
from engine.workflow.registry import get_step
from engine.workflow.step import SettingsFile

if TYPE_CHECKING:
    import pandas as pd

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
    tables = [(content.title, _frame(project, item, content, progress)) for content in contents]
    if format_of(path) == ".csv":
        write_csv(path, tables[0][1], progress)
    else:
        from engine.io.workbook import write_xlsx

        write_xlsx(path, tables, progress)


def _frame(project: Project, item: Item, content: Content, progress: Progress) -> pd.DataFrame:
    if isinstance(content.what, Table):
        return content.what.frame
    from engine.exports.shapes import attribute_table

    assert isinstance(content.what, Layer)
    return attribute_table(LayerSource(project, item, content.what), progress)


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

        write_csv(path, attribute_table(source, progress), progress)
    elif suffix in GLOBE:
        from engine.exports.globe import write_kmz, write_tiles

        (write_kmz if suffix == ".kmz" else write_tiles)(source, path, progress)
    else:
        from engine.exports.sheet import write_sheet

        write_sheet(project, item, layer if options.content else None, path, options, progress)
