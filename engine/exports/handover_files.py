"""Which files the hand-over folder has for each item. Each format's libraries load where it is written."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from engine.exports.contents import Content, best_layer, layers_of, settings_files, tables_and_plots
from engine.exports.items import write_content, write_layer, write_plot, write_tables
from engine.exports.layers import LayerSource, shows_zones
from engine.exports.options import ExportOptions
from engine.exports.results import main_subject
from engine.figures.content import Plot, Table
from engine.project import Item, Layer, Project
from engine.text import tr
from engine.workflow.kinds import STUDY, ZONING, kind_of

ZONING_SHEET = "zoning.pdf"
# Seconds, roughly. They decide what is started first, and how the progress is shared.
REPORT_SECONDS, SHEET_SECONDS, CONTENTS_SECONDS = 5.0, 1.0, 0.4
SECONDS_A_CELL, SECONDS_A_BYTE = 1e-8, 1e-8


@dataclass(frozen=True)
class Task:
    files: tuple[str, ...]
    title: str
    write: Callable[..., None]
    """Takes a path for each file, and a `Progress`."""


Batch = tuple[Callable[[Project], Iterator[Task]], float]
"""What lists some tasks that share their data, and their seconds. It can be pickled, and the tasks cannot."""


def report_batch() -> Batch:
    return _report_tasks, REPORT_SECONDS


def item_batches(project: Project, item: Item, stem: str, options: ExportOptions) -> Iterator[Batch]:
    kind = kind_of(item)
    if kind.for_the_field and item.layers:
        is_subject = ZONING.holds(item) and item == main_subject(project)
        file = ZONING_SHEET if is_subject else f"sheets/{stem}.pdf"
        yield partial(_sheet_tasks, item, file, options), SHEET_SECONDS
    # A study's many maps were made to be compared, and one of them might be taken for the map.
    for content in layers_of(item) if not STUDY.holds(item) or options.factors else ():
        layer = content.what
        assert isinstance(layer, Layer)
        is_main = layer == item.layers[0]
        name = stem if is_main else f"{stem}.{content.key}"
        files = [place.format(name) for place in _places(project, item, layer, content.formats)]
        seconds = (
            SECONDS_A_CELL * project.grid.size * len(files) ** 2
            if layer.is_raster
            else SECONDS_A_BYTE * project.path(item, layer.file).stat().st_size * len(files)
        )
        title = content.title if is_main else _title(item, content)
        yield partial(_layer_tasks, item, layer, files, title, options), seconds
    if not kind.bulky:
        yield partial(_content_tasks, item, stem), CONTENTS_SECONDS


def _places(project: Project, item: Item, layer: Layer, formats: tuple[str, ...]) -> list[str]:
    kind, on_globe = kind_of(item), bool(project.grid.crs)
    for_the_field = kind.for_the_field and layer == best_layer(item)
    is_finding = kind.for_any_gis and not layer.is_raster
    places = {
        "gis/{}.tif": layer.is_raster,
        "gis/{}.gpkg": not layer.is_raster or (for_the_field and ".gpkg" in formats),
        "shapefiles/{}.shp": is_finding,
        "geojson/{}.geojson": on_globe and is_finding,
        "google-earth/{}.kmz": on_globe and (for_the_field or is_finding),
        "phone/{}.mbtiles": on_globe and for_the_field and (layer.is_raster or shows_zones(item, layer)),
        "tables/{}.csv": kind.count is not None and layer == item.layers[0],
    }
    return [place for place, is_wanted in places.items() if is_wanted]


def _report_tasks(project: Project) -> Iterator[Task]:
    from engine.exports.report import write_report

    yield Task(
        ("report.pdf", "report.docx"),
        tr("The report"),
        lambda *paths, progress: write_report(project, paths, progress),
    )


def _sheet_tasks(item: Item, file: str, options: ExportOptions, project: Project) -> Iterator[Task]:
    from engine.exports.sheet import write_sheet

    title = tr("Map sheet of {name}", name=item.name)
    yield Task((file,), title, partial(write_sheet, project, item, None, options=options))


def _layer_tasks(
    item: Item, layer: Layer, files: list[str], title: str, options: ExportOptions, project: Project
) -> Iterator[Task]:
    write = partial(write_layer, LayerSource(project, item, layer), options=options)
    return (Task((file,), title, write) for file in files)


def _content_tasks(item: Item, stem: str, project: Project) -> Iterator[Task]:
    contents = tables_and_plots(project, item)
    if tables := [content for content in contents if isinstance(content.what, Table)]:
        title = tr("Every table of {name}", name=item.name)
        yield Task((f"tables/{stem}.xlsx",), title, partial(write_tables, project, item, tables))
    for content in contents:
        name, title = f"{stem}.{content.key}", _title(item, content)
        if isinstance(content.what, Plot):
            files = tuple(f"plots/{name}{suffix}" for suffix in content.formats)
            yield Task(files, title, partial(write_plot, project, content.what))
        else:
            yield Task((f"tables/{name}.csv",), title, partial(write_tables, project, item, [content]))
    for shared in settings_files(item):
        write = partial(write_content, project, item, shared, options=ExportOptions())
        yield Task((f"settings/{stem}.{shared.key}{shared.formats[0]}",), _title(item, shared), write)


def _title(item: Item, content: Content) -> str:
    return tr("{name}: {content}", name=item.name, content=content.title)
