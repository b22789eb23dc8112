import docx
import pytest
import rasterio
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.project import Project
from engine.workflow.runner import run_step
from gui import dialogs
from gui.exports import DetailsPanel, DocumentsPanel, FilesPanel, SheetPanel
from tests.engine.exports.plain import make_plain
from tests.engine.exports.reading import pdf_pages
from tests.files import shapes_file, square
from tests.gui.driving import click, panel, press, settle, texts


@pytest.fixture
def ws(open_project, tmp_path):
    return open_project(make_plain(tmp_path))


@pytest.fixture
def save_to(monkeypatch, tmp_path):
    """Answer the next file dialog with this name."""

    def answer(name):
        monkeypatch.setattr(dialogs, "choose_save_file", lambda *_: tmp_path / name)
        return tmp_path / name

    return answer


@pytest.fixture
def questions(monkeypatch):
    """What was asked. `questions.answer` is the reply."""

    class Questions(list):
        answer = True

    asked = Questions()
    monkeypatch.setattr(dialogs, "confirm", lambda _, *words: asked.append(" ".join(words)) or asked.answer)
    return asked


def pick(box, text):
    """With the keyboard, as a person would."""
    index = box.findText(text, Qt.MatchFlag.MatchStartsWith)
    assert index >= 0, [box.itemText(n) for n in range(box.count())]
    while box.currentIndex() != index:
        QTest.keyClick(box, Qt.Key.Key_Down if box.currentIndex() < index else Qt.Key.Key_Up)
    settle(box)


def pressed(page, text):
    press(page, text)
    settle(page)


def test_typed_details_reach_the_report(ws, save_to, monkeypatch, tmp_path):
    details = panel(ws, "export", DetailsPanel)
    QTest.keyClicks(details.form.editor("office"), "R&D <b>office</b>")
    QTest.keyClick(details.form.editor("office"), Qt.Key.Key_Return)
    Image.new("RGB", (80, 40), "green").save(tmp_path / "logo.png")
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [tmp_path / "logo.png"])
    pressed(details, "Choose a logo")
    assert details.logo.isVisible()
    assert set(Project.open(ws.project.folder, read_only=True).manifest.details) == {"office", "logo"}
    documents = panel(ws, "export", DocumentsPanel)
    save_to("report 2.1")
    pressed(documents, "For Word")
    assert "Wrote report 2.1.docx" in texts(documents)
    report = docx.Document(tmp_path / "report 2.1.docx")
    assert "R&D <b>office</b>" in [paragraph.text for paragraph in report.paragraphs]


def test_a_file_that_the_dialog_did_not_ask_about_is_asked_about(ws, save_to, questions, tmp_path):
    files = panel(ws, "export", FilesPanel, "files")
    pick(files.item, "dem")
    (target := tmp_path / "heights.tif").write_text("mine")
    save_to("heights")
    questions.answer = False
    pressed(files, "Export")
    assert "heights.tif already exists" in questions[0]
    assert target.read_text() == "mine"
    questions.answer = True
    pressed(files, "Export")
    with rasterio.open(target) as raster:
        assert raster.shape == ws.project.grid.shape


def test_an_out_of_date_result_is_updated_first_or_not_exported(ws, save_to, questions, tmp_path):
    run_step(ws.project, "describe")
    add_file(
        ws.project, "inventory", shapes_file(tmp_path / "b.gpkg", [square(50, 50)]), AddOptions(replace=True)
    )
    ws.session.refresh()
    files = panel(ws, "export", FilesPanel, "files")
    pick(files.item, "description")
    pick(files.content, "Layer: Measured")
    pick(files.format, "CSV")
    target, questions.answer = save_to("measures.csv"), False
    pressed(files, "Export")
    assert "'inventory' has changed" in questions[0]
    assert not target.exists()
    questions.answer = True
    pressed(files, "Export")
    assert len(target.read_text("utf-8").splitlines()) == 2
    assert not ws.project.stale()


def test_the_trees_menu_exports_and_tells_what_a_shapefile_changed(ws, save_to):
    target = save_to("slides.shp")
    [action] = [a for a in ws.tree.menu_for(ws.project["inventory"]).actions() if a.text() == "Export…"]
    action.trigger()
    settle(ws)
    assert target.is_file()
    assert "'observation_b' is observat_2" in texts(ws.wizard)


def test_the_preview_follows_the_settings_and_the_saved_sheet_matches_it(ws, save_to):
    sheet = panel(ws, "export", SheetPanel, "sheet")
    assert sheet.paper.picture.width() > sheet.paper.picture.height()
    QTest.keyClicks(sheet.form.editor("scale"), "5")
    settle(ws)
    assert sheet.form.error.field == "scale"
    assert not sheet.paper.isVisible()
    QTest.keyClicks(sheet.form.editor("scale"), "000")
    pick(sheet.form.editor("orientation"), "Portrait")
    assert "A3 portrait, 1:5,000" in texts(sheet)
    assert sheet.paper.picture.width() < sheet.paper.picture.height()
    click(sheet.paper)
    assert sheet.findChild(QDialog).isVisible()
    sheet.findChild(QDialog).close()
    target = save_to("sheet.pdf")
    pressed(sheet, "Save the sheet")
    assert "Scale 1:5,000 on A3" in pdf_pages(target)[0]


def test_a_hand_over_gets_a_folder_of_its_own(ws, monkeypatch, tmp_path):
    documents = panel(ws, "export", DocumentsPanel)
    monkeypatch.setattr(dialogs, "choose_folder", lambda *_: tmp_path)
    pressed(documents, "Hand-over folder")
    assert (tmp_path / "plain-hand-over" / "report.pdf").is_file()
    assert "files to plain-hand-over" in texts(documents)


def test_the_atlas_and_the_file_for_phones_are_a_click_away(ws, save_to):
    sheet = panel(ws, "export", SheetPanel, "sheet")
    QTest.keyClicks(sheet.form.editor("scale"), "5000")
    target = save_to("atlas.pdf")
    pressed(sheet, "Save an atlas")
    index, _, tile = pdf_pages(target)
    assert "index of the atlas" in index
    assert "Scale 1:5,000" in tile
    target = save_to("map.mbtiles")
    pressed(panel(ws, "export", DocumentsPanel), "For phones")
    assert target.read_bytes().startswith(b"SQLite")
