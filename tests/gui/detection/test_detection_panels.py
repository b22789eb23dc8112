import pytest
import shapely
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from benchmarks.detection_accuracy import image_project, write_image
from engine.example import make_country
from engine.io.vector import read_vectors
from engine.workflow.kinds import DECISIONS, IMAGE
from gui import dialogs
from gui.detection import ImagePanel, preview
from gui.detection.bands_dialog import BandsDialog
from gui.detection.detect_panel import DetectPanel
from gui.detection.review_panel import ReviewPanel
from gui.inventory.drawing import DrawPanel
from tests.gui.driving import click, click_map, drag_map, panel, press, settle, texts


def detected(ws):
    return read_vectors(ws.project.path(ws.project["detected"]))


def detect(ws, **values):
    detecting = panel(ws, "inventory", DetectPanel, "detect")
    detecting.form.set_values(values)
    click(detecting.button)
    settle(ws)
    return detecting


def type_keys(ws, *keys):
    for key in keys:
        QTest.keyClick(ws.window().focusWidget(), key)
        settle(ws)


@pytest.fixture
def reviewing(ws):
    detect(ws)
    reviewing = panel(ws, "inventory", ReviewPanel, "review")
    press(reviewing, "Start review")
    settle(ws)
    return reviewing


def test_from_image_files_to_an_inventory(open_project, tmp_path, monkeypatch):
    country = make_country(small=True)
    image_project(tmp_path, (country.grid, country.elevation)).close()
    ws = open_project(tmp_path / "project")
    detecting = panel(ws, "inventory", DetectPanel, "detect")
    assert not detecting.button.isEnabled()
    for name, values in (("june", country.before), ("october", country.after)):
        files = [
            write_image(tmp_path / f"{name}{band}.tif", (country.image_grid, values[[band]]))
            for band in (0, 3)
        ]
        monkeypatch.setattr(dialogs, "choose_files", lambda *_, files=files: files)
        press(panel(ws, "inventory", ImagePanel, "detect"), "Add file")
        settle(ws)
    detect(ws)
    assert ws.session.current.name == "detected"
    assert detected(ws).area.sum() == pytest.approx(country.inventory.area.sum(), rel=0.1)


def test_the_preview_follows_the_slider_and_is_what_detection_gives(ws):
    detecting = panel(ws, "inventory", DetectPanel, "detect")
    shown = detecting.preview.kept
    click(detecting.previewing)
    settle(ws)
    automatic = shapely.area(shown.shapes).sum()
    for _ in range(2):
        QTest.keyClick(detecting.slider, Qt.Key.Key_PageUp)
    settle(ws)
    raised = shapely.area(shown.shapes).sum()
    assert 0 < raised < 0.9 * automatic
    assert ws.project.get("detected") is None

    detect(ws)
    assert detected(ws).area.sum() == pytest.approx(raised)
    assert not shown.shapes.size
    press(detecting, "Automatic")
    click(detecting.previewing)
    settle(ws)
    assert shapely.area(shown.shapes).sum() == pytest.approx(automatic)


def test_the_preview_shows_what_a_mask_removes_and_goes_with_its_tab(ws):
    detecting = panel(ws, "inventory", DetectPanel, "detect")
    click(detecting.previewing)
    detecting.form.editor("min_area").setText("100000")
    settle(ws)
    assert not detecting.preview.kept.shapes.size
    detecting.form.editor("min_area").setText("200")
    detecting.form.editor("min_slope").setText("60")
    settle(ws)
    assert len(detecting.preview.masked.shapes) > 50
    ws.wizard.go("area")
    assert not detecting.preview.masked.shapes.size


def test_a_large_view_is_previewed_as_cells(ws, monkeypatch):
    monkeypatch.setattr(preview, "MOST_CELLS", 1000)
    detecting = panel(ws, "inventory", DetectPanel, "detect")
    click(detecting.previewing)
    settle(ws)
    assert detecting.preview.cells.picture
    assert "Zoom in" in texts(detecting)


def test_a_wrong_band_is_shown_beside_its_field(ws):
    detecting = panel(ws, "inventory", DetectPanel, "detect")
    detecting.form.set_values({"nir": 9})
    click(detecting.previewing)
    settle(ws)
    assert "has no band 9" in str(detecting.form.error)
    assert not detecting.previewing.isChecked()


def test_keys_decide_and_the_decisions_survive_a_rerun(ws, reviewing):
    def current():
        return reviewing.review.candidates.geometry.iloc[reviewing.review.current].point_on_surface()

    ranking, accepted = reviewing.review.candidates["confidence"], current()
    assert shapely.box(*ws.canvas.bounds()).contains(accepted)
    type_keys(ws, "a", Qt.Key.Key_Right)
    rejected = current()
    type_keys(ws, "r")
    assert DECISIONS.read(DECISIONS.items(ws.project)[0]).model_dump() == {"accepted": 1, "rejected": 1}
    assert not reviewing.review.candidates["confidence"].equals(ranking)

    type_keys(ws, Qt.Key.Key_Escape)
    assert "detected" not in ws.session.stale
    assert 0.9 * len(ranking) < len(detected(ws)) and not detected(ws).intersects(rejected).any()
    detect(ws, threshold=0.3)
    found = detected(ws)
    assert found[found.intersects(accepted)]["review"].tolist() == ["accepted"]
    assert not found.intersects(rejected).any()


def test_closing_in_mid_review_loses_nothing(ws, reviewing, window, open_project):
    type_keys(ws, "r")
    folder = ws.project.folder
    window.close_project()
    settle(window)
    reopened = open_project(folder)
    resumed = panel(reopened, "inventory", ReviewPanel, "review")
    press(resumed, "Start review")
    settle(reopened)
    assert "1 rejected" in texts(resumed)


def test_a_decision_is_undone_on_disk_too(ws, reviewing):
    first = reviewing.review.current
    press(reviewing, "Reject")
    ws.undo.undo()
    assert reviewing.review.current == first
    assert not ws.project.of_kind("decisions")
    assert "0 accepted, 0 rejected" in texts(reviewing)


def test_a_click_goes_to_a_candidate_and_b_shows_the_image_before(ws, reviewing):
    ws.canvas.zoom_to(ws.project.grid.bounds)
    outlines = reviewing.review.candidates.geometry
    wanted = outlines.drop(reviewing.review.current).area.idxmax()
    click_map(ws, *outlines[wanted].point_on_surface().coords[0])
    assert reviewing.review.current == wanted
    type_keys(ws, "b")
    assert [ws.canvas.layers.is_visible(name) for name in ("before", "after")] == [True, False]
    ws.wizard.go("area")
    assert ws.canvas.tool is None
    assert [ws.canvas.layers.is_visible(name) for name in ("before", "after")] == [False, True]


def test_review_clears_the_view_of_the_scars_and_its_image_gives_way_afterwards(ws):
    detect(ws)
    for name in ("geology", "inventory"):
        ws.session.show(name)
    press(panel(ws, "inventory", ReviewPanel, "review"), "Start review")
    settle(ws)
    assert [item.name for _, item, _ in ws.canvas.layers.shown()] == ["after"]
    ws.wizard.go("factors")
    ws.session.show("geology")
    assert not ws.canvas.layers.is_visible("after")


def test_the_bands_are_shown_and_can_be_corrected(ws):
    detect(ws)
    press(panel(ws, "inventory", ImagePanel, "detect"), "Check bands")
    dialog = ws.findChild(BandsDialog)
    dialog.image_box.setCurrentText("after")
    settle(ws)
    assert [choice.currentData() for choice in dialog.choices] == ["red", "green", "blue", "nir"]
    shown = dialog.picture.pixmap().toImage()
    QTest.keyClick(dialog.choices[0], Qt.Key.Key_End)
    assert [choice.currentData() for choice in dialog.choices] == ["nir", "green", "blue", "red"]
    assert dialog.picture.pixmap().toImage() != shown
    press(dialog, "Save")
    settle(ws)
    assert IMAGE.read(ws.project["after"]).colours == {"nir": 1, "green": 2, "blue": 3, "red": 4}
    assert "detected" in ws.session.stale


def test_strokes_change_the_preview_are_undone_and_survive_a_rerun(ws, tmp_path, monkeypatch):
    detecting = detect(ws)
    scar = detected(ws).sort_values("area_m2").geometry.iloc[-1]
    x, y = scar.point_on_surface().coords[0]
    press(detecting, "Not a landslide")
    ws.canvas.zoom_to(scar.buffer(300).bounds)
    settle(ws)

    def is_shown():
        settle(ws)
        return shapely.intersects_xy(detecting.preview.kept.shapes, x, y).any()

    assert is_shown()
    drag_map(ws, [(x - 10, y), (x, y), (x + 10, y)])
    assert not is_shown()
    ws.undo.undo()
    assert is_shown() and not ws.project.of_kind("strokes")
    ws.undo.redo()
    press(detecting, "Remove all strokes")
    assert is_shown()
    ws.undo.undo()
    view = ws.canvas.bounds()
    press(detecting, "Go to an uncertain place")
    settle(ws)
    assert ws.canvas.bounds() != view
    detect(ws, min_area=300)
    assert ws.canvas.tool is None
    assert not detected(ws).intersects(shapely.Point(x, y)).any()

    monkeypatch.setattr(dialogs, "choose_save_file", lambda *_: tmp_path / "storm.json")
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [tmp_path / "storm.json"])
    for text in ("Save detector", "Load detector"):
        press(detecting, text)
        settle(ws)
    assert detecting.values()["detector"] == "storm"


def test_one_click_outlines_a_scar_ready_to_edit(ws):
    scar = max(read_vectors(ws.project.path(ws.project["inventory"])).geometry, key=lambda shape: shape.area)
    drawing = panel(ws, "inventory", DrawPanel, "draw")
    press(drawing, "New")
    press(drawing, "From image")
    ws.canvas.zoom_to(scar.bounds)
    click_map(ws, *scar.point_on_surface().coords[0])
    settle(ws)
    (outline,) = read_vectors(ws.project.path(ws.session.current)).geometry
    assert (outline & scar).area > 0.7 * max(scar.area, outline.area)
    assert len(drawing.chosen()) == 1
