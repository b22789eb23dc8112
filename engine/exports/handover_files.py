"""Which files the hand-over folder has for each item. Each format's libraries load where it is written."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from engine.exports.contents import Content, best_layer, layers_of, settings_files, tables_and_plots
from engine.exports.items import write_content, write_layer, write_plot, write_tables
from engine.exports.layers import LayerSource, shows_zones
from engine.exports.options import ExportOptions
from engine.exports.results import main_subject
from engine.figures.content import Plot, Table
from engine.io.printable import distinct, file_stem
from engine.progress import Progress
from engine.project import Item, Layer, Project
from engine.text import tr
from engine.workflow.as_json import project_record
from engine.workflow.kinds import STUDY, ZONING, kind_of

ZONING_SHEET = "zoning.pdf"
# Seconds, roughly. They decide what is started first, and how the progress is shared.
DOCUMENTS_SECONDS, CONTENTS_SECONDS, SECONDS_A_CELL_OR_BYTE = 8.0, 0.5, 1e-8


@dataclass(frozen=True)
class Task:
    files: tuple[str, ...]
    title: str
    write: Callable[..., None]
    """Takes a path for each file, and a `Progress`."""


Tasks = Callable[[Project], Iterator[Task]]
"""It can be pickled, which the tasks cannot."""


@dataclass(frozen=True)
class Batch:
    """What one process writes in one go."""

    tasks: list[Tasks]
    seconds: float


def batches(project: Project, items: Sequence[Item], options: ExportOptions) -> Iterator[Batch]:
    """Documents share what their maps show, tiles their hillshade, and a layer's other files its shapes."""
    documents: list[Tasks] = [_project_tasks]
    for_phones: list[Tasks] = []
    for item, stem in zip(items, distinct([file_stem(item.name) for item in items], 60), strict=True):
        kind = kind_of(item)
        if kind.for_the_field and item.layers:
            is_subject = ZONING.holds(item) and item == main_subject(project)
            documents.append(
                partial(_sheet_tasks, item, ZONING_SHEET if is_subject else f"sheets/{stem}.pdf", options)
            )
        # A study's many maps were made to be compared, and one of them might be taken for the map.
        for content in layers_of(item) if not STUDY.holds(item) or options.factors else ():
            layer = content.what
            assert isinstance(layer, Layer)
            is_main = layer == item.layers[0]
            name = stem if is_main else f"{stem}.{content.key}"
            files = [place.format(name) for place in _places(project, item, layer, content.formats)]
            tasks = partial(
                _layer_tasks, item, layer, content.title if is_main else _title(item, content), options
            )
            if (tiles := f"phone/{name}.mbtiles") in files:
                for_phones.append(partial(tasks, [tiles]))
                files.remove(tiles)
            size = project.grid.size if layer.is_raster else project.path(item, layer.file).stat().st_size
            yield Batch(
                [partial(tasks, files)], SECONDS_A_CELL_OR_BYTE * size * len(files) ** (1 + layer.is_raster)
            )
        if not kind.bulky:
            yield Batch([partial(_content_tasks, item, stem)], CONTENTS_SECONDS)
    yield Batch(documents, DOCUMENTS_SECONDS)
    yield Batch(for_phones, 4 * SECONDS_A_CELL_OR_BYTE * project.grid.size * len(for_phones))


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


def _project_tasks(project: Project) -> Iterator[Task]:
    from engine.exports.report import write_report

    yield Task(
        ("report.pdf", "report.docx"),
        tr("The report"),
        lambda *paths, progress: write_report(project, paths, progress),
    )
    yield Task(("project.json",), tr("How each result was made"), partial(_write_record, project))


def _write_record(project: Project, path: Path, progress: Progress) -> None:
    record = project_record(project)
    record["items"] = [item for item in record["items"] if not item["out_of_date"]]
    path.write_text(json.dumps(record, indent=2, ensure_ascii=False), "utf-8")


def _sheet_tasks(item: Item, file: str, options: ExportOptions, project: Project) -> Iterator[Task]:
    from engine.exports.sheet import write_sheet

    title = tr("Map sheet of {name}", name=item.name)
    yield Task((file,), title, partial(write_sheet, project, item, None, options=options))


def _layer_tasks(
    item: Item, layer: Layer, title: str, options: ExportOptions, files: list[str], project: Project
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
