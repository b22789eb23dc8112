"""Under the pseudo-language all text is marked, and no outcome changes. Steps, pages and tabs are found, not listed."""

import getpass
import json
import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import astuple
from pathlib import Path
from pprint import pformat

import numpy as np
import pandas as pd
import pyogrio
import pytest
import rasterio
from matplotlib.text import Text
from PIL import Image
from PySide6 import QtWidgets as qt
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPainter
from PySide6.QtTest import QTest

from engine.example.self_test import SETTINGS
from engine.exports import ExportOptions, export
from engine.exports.report import compose
from engine.exports.sheet import compose_sheet
from engine.figures.content import Table
from engine.figures.sheet import draw_sheet
from engine.figures.theme import draw, themed
from engine.io.crs import crs_name
from engine.io.raster import Raster
from engine.io.text import all_encodings
from engine.io.vector import read_vectors
from engine.progress import SILENT
from engine.report import pictures
from engine.text import ENGLISH, set_language, tr
from engine.text.languages import language_codes, language_name
from engine.workflow.kinds import CATEGORY, IMAGE, INVENTORY, ZONING, kind_of
from engine.workflow.opening import open_project as opened
from engine.workflow.registry import STEP_NAMES, get_step, present
from engine.workflow.runner import run_step
from gui.inventory.record import RecordPanel
from gui.panels.dropped import AddDialog
from gui.results import PlotView
from gui.shell.notices import AboutDialog, FailureDialog
from gui.wizard.page import PAGES
from tests.gui.driving import click_map, import_dialogs, panel, settle
from tests.pseudo_language import PSEUDO_LETTER, pseudo_language, unmarked
from tests.saved_project import coarse_copy

QUICK = {"train": {"trees": 10, "folds": 3}, "separation-study": {"costs": [1, 10]}}
GETTERS = (
    "text", "title", "windowTitle", "toolTip", "statusTip", "placeholderText", "accessibleName",
    "accessibleDescription", "prefix", "suffix", "specialValueText",
)  # fmt: skip
ROLES = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole
MOST_ROWS = 60


def analysed(inputs, folder):
    with opened(shutil.copytree(inputs, folder)) as project:
        for number, step in enumerate(STEP_NAMES):
            # A default name, such as 'model', would excuse that word wherever it stood.
            run_step(project, step, SETTINGS.get(step, {}) | QUICK.get(step, {}), name=f"result{number}")
    return opened(folder, read_only=True)


@pytest.fixture(scope="module")
def inputs(example_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pseudo") / "inputs"
    coarse_copy(opened(example_folder, read_only=True), folder).close()
    return folder


@pytest.fixture(scope="module")
def project(inputs):
    with pseudo_language():
        return analysed(inputs, inputs.with_name("pseudo"))


@pytest.fixture(autouse=True)
def language(project):
    with pseudo_language():
        yield


@pytest.fixture(scope="module")
def allowed(project):
    """The user's own text, names that programs read, and references."""
    texts = {project.manifest.title, project.folder.name, crs_name(project.grid.crs), getpass.getuser()}
    texts |= set(map(language_name, language_codes()))
    texts |= {reference for step in STEP_NAMES for reference in get_step(step).references}
    for item in project.items:
        name = item.recipe.name if item.recipe else item.name
        texts |= {name, name.capitalize(), *item.name.split()}  # A sheet may break a name across lines.
        if CATEGORY.holds(item):
            texts |= {str(category.label) for category in item.layers[0].style.classes}
        if IMAGE.holds(item):
            with Raster(project.path(item)) as image:
                texts |= set(strings(image.dataset.descriptions))
        for layer in item.layers:
            if not layer.is_raster:
                fields = read_vectors(project.path(item, layer.file)).drop(columns="geometry")
                texts |= set(fields.columns)
                if INVENTORY.holds(item) or ZONING.holds(item) or not item.recipe:
                    texts |= set(strings([*fields.to_numpy().ravel()]))
    return texts


def one_of_each(project):
    return {(item.kind, item.recipe and item.recipe.step): item for item in project.items}.values()


def figure_texts(figure):
    """Asking for the ticks fills them in, at a fraction of the cost of drawing."""
    ticks = [tick for axes in figure.axes for tick in axes.get_xticklabels() + axes.get_yticklabels()]
    return [text.get_text() for text in (*ticks, *figure.findobj(Text))]


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | list):
        for part in value:
            yield from strings(part)


def model_texts(model, parent):
    columns = range(1 if model.inherits("QAbstractListModel") else model.columnCount(parent))
    for row in range(min(model.rowCount(parent), MOST_ROWS)):
        for index in (model.index(row, column, parent) for column in columns):
            yield from strings([index.data(role) for role in ROLES])
        if model.inherits("QTreeModel"):
            yield from model_texts(model, model.index(row, 0, parent))


def widget_texts(root):
    """Hidden widgets too: folded settings, and those that do not apply."""
    # pyqtgraph gives its scene an action, for a menu that the canvas never shows.
    actions = [one for one in root.findChildren(QAction) if not isinstance(one.parent(), qt.QGraphicsScene)]
    for part in (root, *root.findChildren(qt.QWidget), *actions):
        yield from strings([part.property(name) for name in GETTERS])
        if isinstance(part, qt.QTabBar):
            yield from (get(n) for n in range(part.count()) for get in (part.tabText, part.tabToolTip))
        elif isinstance(part, qt.QComboBox):
            yield from strings([part.itemData(n, role) for n in range(part.count()) for role in ROLES])
        elif isinstance(part, qt.QHeaderView):
            if part.isVisible():
                sections = range(min(part.count(), MOST_ROWS))
                yield from strings([part.model().headerData(n, part.orientation()) for n in sections])
        elif isinstance(part, qt.QAbstractItemView) and part.isVisible() and part.model():
            yield from model_texts(part.model(), part.rootIndex())


def test_the_search_finds_what_is_not_marked(window):
    label = qt.QLabel(tr("Slope of {name}: 3 km²", name="my hills"), window)
    assert not unmarked(widget_texts(label), {"my hills"})
    label.setToolTip(tr("Slope of {name}", name="the hills"))
    qt.QComboBox(label).addItem("Steep")
    assert unmarked(widget_texts(label), {"my hills"}).keys() == {"the", "hills", "Steep"}


def test_the_window_has_no_unmarked_text(
    language, window, open_project, project, allowed, tmp_path, monkeypatch
):
    seen, draw_text = set(), QPainter.drawText
    monkeypatch.setattr(QPainter, "drawText", lambda *given: seen.update(strings(given)) or draw_text(*given))
    monkeypatch.setattr(PlotView, "_render", lambda _: None)  # The next test reads the plots.

    def look(at):
        settle(window)
        seen.update(widget_texts(at))

    window.new_project()
    look(window)
    ws = open_project(shutil.copytree(project.folder, tmp_path / project.folder.name))
    for page in PAGES:
        for tab in ws.wizard.tabs(page.key):
            ws.wizard.go(page.key, tab)
            settle(window)
            click_map(ws, *project.grid.centres(20, 30))
            look(ws.wizard)
            seen.update(widget_texts(ws.canvas))
    for item in one_of_each(project):
        ws.session.show(item.name)
        look(ws.tree.menu_for(item))
        for tab in ws.results.tabs():
            ws.results.open_tab(tab)
            look(ws.results.currentWidget())
    for dialog in (AboutDialog(window), FailureDialog(window), AddDialog(ws, [project.path(project["dem"])])):
        look(dialog)
    for dialog in import_dialogs(ws, tmp_path):
        look(dialog)
    look(window)
    assert len(seen) > 800
    assert not (found := unmarked(seen, allowed | {"xyz.csv", "x", "y", "type", *all_encodings()})), pformat(
        found, width=250
    )


def test_the_form_shows_a_choice_translated_and_stores_its_key(language, ws):
    ws.session.select("inventory", [1])
    tabs = ((page.key, tab) for page in PAGES for tab in ws.wizard.tabs(page.key))
    page, tab = next(at for at in tabs if any(isinstance(p, RecordPanel) for p in ws.wizard.panels(*at)))
    form = panel(ws, page, RecordPanel, tab)
    form.fields["movement"].selectAll()
    qt.QApplication.clipboard().setText(tr("topple"))
    form.fields["movement"].paste()
    QTest.keyClick(form.fields["movement"], Qt.Key.Key_Return)
    settle(ws)
    stored = read_vectors(ws.project.path(ws.project["inventory"])).set_index("landslide_id")
    assert stored["movement"][1] == "topple" != form.fields["movement"].text() == tr("topple")


def test_tables_and_plots_have_no_unmarked_text(project, allowed):
    seen = []
    for item in one_of_each(project):
        for part in present(project, item):
            seen += [part.title, part.caption]
            if part.key == "classes" and ZONING.holds(item):
                continue  # The file that `--classes` reads.
            if isinstance(part, Table):
                seen += strings([*part.frame.columns, *part.frame.to_numpy().ravel()])
            else:
                with themed():
                    seen += figure_texts(draw(part))
    assert len(seen) > 500
    assert not (found := unmarked(seen, allowed)), pformat(found, width=250)


def test_the_report_and_the_sheets_have_no_unmarked_text(project, allowed, monkeypatch):
    seen = []
    monkeypatch.setattr(
        pictures, "rendered", lambda figure, *_: seen.extend(figure_texts(figure)) or Image.new("RGB", (1, 1))
    )
    texts = strings(astuple(compose(project, SILENT)))
    seen += [text for text in texts if not re.fullmatch("#[0-9a-f]{6}", text)]
    for item in one_of_each(project):
        if kind_of(item).subject:
            with themed():
                seen += figure_texts(draw_sheet(*compose_sheet(project, item, None, ExportOptions()), dpi=30))
    assert len(seen) > 1000
    assert not (found := unmarked(seen, allowed)), pformat(found, width=250)


def exported(project, item, folder):
    """What a GIS reads."""
    folder.mkdir(exist_ok=True)
    if item.layers[0].is_raster:
        with rasterio.open(export(project, item.name, folder / f"{item.name}.tif")[0]) as raster:
            return [pd.DataFrame(np.hstack(raster.read()))]
    path = export(project, item.name, folder / f"{item.name}.gpkg")[0]
    names = [name for name, shape in pyogrio.list_layers(path) if shape]
    return [pyogrio.read_dataframe(path, layer=name).to_wkb() for name in names]


def test_outcomes_are_those_of_english_and_no_translation_is_stored(project, inputs, tmp_path):
    results = [item for item in one_of_each(project) if item.recipe and item.layers]
    in_pseudo = [frame for item in results for frame in exported(project, item, tmp_path / "pseudo")]
    set_language(ENGLISH)
    english = analysed(inputs, tmp_path / "project")
    in_english = [
        frame for item in results for frame in exported(english, english[item.name], tmp_path / "en")
    ]
    for ours, theirs in zip(in_pseudo, in_english, strict=True):
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True)
    kept = {"name", "identity", "facts", "notices", "layers", "recipe"}
    for ours, theirs in zip(project.items, english.items, strict=True):
        assert ours.model_dump(include=kept) == theirs.model_dump(include=kept)
    for path in filter(Path.is_file, project.folder.rglob("*")):
        if path.suffix == ".gpkg":
            with closing(sqlite3.connect(path)) as database:
                text = "".join(database.iterdump())
        elif path.suffix == ".npz":
            with np.load(path) as arrays:
                text = "".join(str(array.tolist()) for array in arrays.values() if array.dtype.kind == "U")
        elif path.suffix == ".tif":
            with rasterio.open(path) as raster:
                text = str((raster.tags(), raster.descriptions))
        elif path.suffix in (".json", ".scarpline"):
            text = str(json.loads(path.read_bytes()))
        else:
            text = "" if path.suffix == ".npy" else path.read_text("utf-8")
        assert not PSEUDO_LETTER.search(text), path
