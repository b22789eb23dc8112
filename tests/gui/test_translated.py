"""The example's documents and the window, in the languages that ship."""

import re
import shutil
import sqlite3
import zipfile
from contextlib import closing
from string import Formatter

import pypdfium2
import pytest
from PySide6.QtWidgets import QApplication, QLineEdit

from engine.exports import ExportOptions, export
from engine.io.crs import crs_name
from engine.text import tr
from engine.text.catalogue import forms, read_catalogue
from engine.text.languages import SHIPPED, SYSTEM, load_language, remember_choice, remembered_choice
from engine.workflow.opening import open_project as opened
from engine.workflow.registry import STEP_NAMES, get_step
from engine.workflow.runner import run_step
from gui import dialogs
from gui.exports.details import DetailsPanel
from gui.exports.files import FilesPanel
from gui.results import PlotView
from gui.shell import manual
from gui.shell.language import use_language
from gui.shell.notices import AboutDialog
from gui.shell.translation import TranslationDialog
from gui.wizard.page import PAGES
from tests.gui.driving import cut_off, import_dialogs, panel, press, settle
from tests.saved_project import coarse_copy

COMMON_WORDS = {"the", "and", "of", "with", "is", "are", "that", "from", "was", "were", "not", "to", "this"}
FEW = {"&File": "&Archivo", "&Paste": "&Tempel", "Slope": "Pendiente"}


@pytest.fixture(scope="module")
def project(example_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("translated") / "project"
    with coarse_copy(opened(example_folder, read_only=True), folder) as project:
        run_step(project, "train", {"trees": 10, "folds": 3})
        for step in ("describe", "zoning", "exposure"):
            run_step(project, step)
    return opened(folder, read_only=True)


@pytest.fixture(autouse=True)
def back_to_english(qapp):
    yield
    use_language("en")
    remember_choice(SYSTEM)


def words(text):
    return re.findall(r"[^\W\d_]+", text.lower())


def triples(texts):
    parts = (words(literal) for text in texts for literal, *_ in Formatter().parse(text))
    return {three for part in parts for three in zip(part, part[1:], part[2:], strict=False)}


def text_of(path):
    if path.suffix == ".pdf":
        with closing(pypdfium2.PdfDocument(path)) as pages:
            return " ".join(page.get_textpage().get_text_range() for page in pages)
    if path.suffix == ".mbtiles":
        with closing(sqlite3.connect(path)) as tiles:
            return " ".join(value for (value,) in tiles.execute("SELECT value FROM metadata"))
    with zipfile.ZipFile(path) as archive:
        part = next(name for name in archive.namelist() if name.endswith((".kml", "word/document.xml")))
        return re.sub("<ExtendedData>.*?</ExtendedData>|<[^>]*>", " ", archive.read(part).decode())


def english_in(text, code, project):
    """Three words in a row from an English text, or a word that no English sentence goes long without."""
    messages = [message for message in read_catalogue(SHIPPED / f"{code}.po") if message.id]
    english = triples(form for message in messages for form in forms(message.id))
    english -= triples(form for message in messages for form in forms(message.string))
    own = [
        project.manifest.title,
        crs_name(project.grid.crs),
        *(cited for step in STEP_NAMES for cited in get_step(step).references),
    ]
    found, quoted = words(text), triples(own)
    around = list(zip(found, found[1:], found[2:], strict=False))
    excused = {at + n for at, three in enumerate(around) if three in quoted for n in range(3)}
    return {
        " ".join(three)
        for at, three in enumerate(around)
        if (three in english or three[1] in COMMON_WORDS) and at + 1 not in excused
    }


@pytest.mark.parametrize("code", ["es", "id"], ids="{}-documents".format)
def test_no_english_sentence_is_in_the_documents(project, code, tmp_path):
    x, y = project.grid.centres(20, 30)
    orders = {
        "sheet.pdf": ExportOptions(paper="A4"),
        "atlas.pdf": ExportOptions(paper="A4", pages="tiles"),
        "site.pdf": ExportOptions(at=f"{x} {y}"),
        "report.pdf": None,
        "site.docx": ExportOptions(at=f"{x} {y}"),
        "zoning.kmz": None,
        "zoning.mbtiles": None,
    }
    language, text = load_language(code, pytest.fail), ""
    for file, options in orders.items():
        export(project, file.partition(".")[0], tmp_path / file, options, language=language)
        text += f" {text_of(tmp_path / file)}"
    assert len(words(text)) > 2000 and "slide" not in words(text)
    assert not sorted(english_in(text, code, project))[:40]
    assert english_in(f"{text} {tr('Choose another place.')}", code, project)


@pytest.mark.parametrize("code", ["en", "es", "id"], ids="{}-window".format)
def test_nothing_is_clipped(window, open_project, project, code, tmp_path, monkeypatch):
    monkeypatch.setattr(PlotView, "_render", lambda _: None)
    monkeypatch.setattr("gui.exports.sheet.SheetPanel._draw", lambda _: None)
    found = {}

    def look(name, at=window):
        settle(window)
        found.update(dict.fromkeys(cut_off(at), name))

    window.choose_language(code)
    look("start")
    for dialog in (AboutDialog(window), TranslationDialog(window)):
        dialog.open()
        look("dialog", dialog)
        dialog.close()
    window.new_project()
    look("new project")
    ws = open_project(shutil.copytree(project.folder, tmp_path / "project"))
    for page in PAGES:
        for tab in ws.wizard.tabs(page.key):
            ws.wizard.go(page.key, tab)
            look(f"{page.key} {tab}")
    for name in ("model", "zoning"):
        ws.session.show(name)
        for tab in ws.results.tabs():
            ws.results.open_tab(tab)
            look(f"{name} {tab}")
    for dialog in import_dialogs(ws, tmp_path):
        look(dialog.windowTitle(), dialog)
    assert not found and window.size().toTuple() == (1366, 768)


@pytest.fixture
def few(translations):
    (translations.shipped / "id.po").write_text(
        "".join(f'msgid "{english}"\nmsgstr "{other}"\n\n' for english, other in FEW.items())
    )
    shutil.copy(translations.shipped / "id.po", translations.shipped / "es.po")
    return translations


def choose(window, name):
    next(action for action in window._bar.languages.actions() if action.text() == name).trigger()
    settle(window)


def test_the_menu_switches_an_open_project_and_qts_own_texts(few, ws, window):
    folder = ws.project.folder
    ws.wizard.go("factors")
    for name, code, paste in (
        ("Español", "es", "&Pegar"),
        ("Indonesia", "id", "&Tempel"),
        ("English", "en", "&Paste"),
    ):
        choose(window, name)
        assert remembered_choice() == code
        assert window.menus["file"].title() == ("&File" if code == "en" else "&Archivo")
        assert (window.ws.project.folder, window.ws.wizard.page) == (folder, "factors")
        entries = QLineEdit(window).createStandardContextMenu().actions()
        assert paste in [entry.text().partition("\t")[0] for entry in entries]
        assert QApplication.translate("QFileDialog", "No such text") == "No such text"


def test_the_start_page_switches_and_tells_of_a_broken_file(few, window):
    (few.own / "es.po").write_text("broken")
    window.start_page.language.setCurrentText("Español")
    window.start_page.language.activated.emit(0)
    settle(window)
    assert window.banner.isVisible() and "Line 1" in window.banner.problem.text()
    assert window.menus["file"].title() == "&File"


def test_the_dialog_writes_the_file_to_start_from(few, window):
    dialog = TranslationDialog(window)
    dialog.open()
    dialog.code.setText("ne")
    press(dialog, "Write the file")
    assert len(read_catalogue(few.own / "ne.po")) == len(FEW)
    press(dialog, "Write the file")
    assert "already exists" in dialog.problem.text()
    dialog.close()


def test_the_manual_shows_a_translated_page(few, window, tmp_path, monkeypatch):
    (tmp_path / "docs" / "es").mkdir(parents=True)
    for name, text in {
        "index": "# Manual\n## Start\n[Tutorial](tutorial.md)",
        "tutorial": "# Tutorial",
        "es/tutorial": "# Guía\n[a](../index.md)",
    }.items():
        (tmp_path / "docs" / f"{name}.md").write_text(text, "utf-8")
    monkeypatch.setattr(manual, "manual_folder", lambda: tmp_path / "docs")
    for name, heading in (("Español", "Guía"), ("Indonesia", "Tutorial")):
        choose(window, name)
        window.show_manual("tutorial")
        assert window.manual.browser.toPlainText().startswith(heading)


def test_the_export_page_chooses_the_documents_language(
    few, window, open_project, project, tmp_path, monkeypatch
):
    ws = open_project(shutil.copytree(project.folder, tmp_path / "project"))
    panel(ws, "export", DetailsPanel).language.setCurrentText("Español")
    monkeypatch.setattr(dialogs, "choose_save_file", lambda *_: tmp_path / "slope.kmz")
    panel(ws, "export", FilesPanel, "files").export_item(ws.project["slope"])
    settle(ws)
    assert "Pendiente" in text_of(tmp_path / "slope.kmz") and tr("Slope") == "Slope"
