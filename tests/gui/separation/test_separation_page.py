import numpy as np
import pytest
import shapely
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from engine.errors import ProjectError
from engine.io.vector import read_vectors
from engine.workflow.kinds import CORRECTIONS, PARTS
from gui import dialogs
from gui.panels import ImportPanel, StepPanel
from gui.separation.correct_panel import CorrectPanel
from gui.separation.split_panel import SplitPanel
from tests.gui.driving import LEFT, accept_preview, click, click_map, drag_map, panel, press, settle, texts


def saved_source(ws, landslide):
    parts = read_vectors(ws.project.path(ws.project["parts"]))
    return parts[(parts["landslide_id"] == landslide) & (parts["part"] == "source")].iloc[0]


def across(closeup, station):
    """The ends of a line across the landslide at one station of its long profile."""
    profiles = closeup.meshes.profiles
    path = np.column_stack([profiles.x[0], profiles.y[0]])
    east, north = path[station + 5] - path[station - 5]
    half = np.array([-north, east]) / np.hypot(east, north) * profiles.width[0, station] * 0.8
    return [tuple(path[station] - half), tuple(path[station] + half)]


@pytest.fixture
def checking(ws):
    """The example, split, with the first proposed landslide in hand."""
    click(panel(ws, "separation", SplitPanel).button)
    settle(ws)
    page = panel(ws, "separation", CorrectPanel, "examples")
    click(page.next_button)
    settle(ws)
    return page


def test_the_slider_previews_the_cut_and_next_saves_it(ws):
    page = panel(ws, "separation", SplitPanel)
    click(page.button)
    settle(ws)
    before = ws.project["parts"]
    shares = [closeup.facts["source_pct"] for closeup in page.samples.closeups]
    assert len(shares) == 4 and not len(page.preview.sources.shapes)

    for _ in range(4):
        QTest.keyClick(page.slider, Qt.Key.Key_PageUp)
    settle(ws)
    previewed = shapely.area(page.preview.sources.shapes).sum() / 1e6
    assert previewed > 1.2 * PARTS.read(before).source_km2
    assert all(
        now.facts["source_pct"] > then for now, then in zip(page.samples.closeups, shares, strict=True)
    )
    assert "parts" not in [item.name for _, item, _ in ws.canvas.layers.shown()]
    assert ws.project["parts"] == before
    assert ws.canvas.legend.texts[:3] == ["Preview of the split", "Source", "Runout"]

    click(ws.wizard.next_button)
    settle(ws)
    assert ws.wizard.page == "factors"
    assert ws.project["parts"].recipe.settings["source_size"] == 40
    assert PARTS.read(ws.project["parts"]).source_km2 == pytest.approx(previewed, rel=1e-4)
    assert "parts" in [item.name for _, item, _ in ws.canvas.layers.shown()]
    assert not len(page.preview.sources.shapes) and "Preview of the split" not in ws.canvas.legend.texts


def test_a_drawn_line_corrects_the_split_and_can_be_undone_and_redone(ws, checking):
    landslide = PARTS.read(ws.project["parts"]).to_check[0]
    assert f"Landslide {landslide}" in texts(checking)
    before, ends = saved_source(ws, landslide), across(checking.inspector.closeup, 48)
    click(checking.draw_button)
    drag_map(ws, ends)
    settle(ws)
    after = saved_source(ws, landslide)
    assert after["split_by"] == "corrected" and after["source_pct"] > 60 > before["source_pct"]
    assert after.geometry.boundary.distance(shapely.LineString(ends).centroid) < 2 * ws.canvas.pixel()
    assert "Corrected by you" in texts(checking) and not ws.session.stale

    QTest.keyClick(ws.canvas.view, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    settle(ws)
    assert saved_source(ws, landslide).geometry.equals(before.geometry)
    click(checking.redo_button)
    settle(ws)
    assert saved_source(ws, landslide).geometry.equals(after.geometry)


def test_a_line_can_be_clicked_and_one_that_misses_is_explained(ws, checking):
    closeup = checking.inspector.closeup
    click(checking.draw_button)
    for point in across(closeup, 40):
        click_map(ws, *point)
    QTest.keyClick(ws.canvas.view, Qt.Key.Key_Return)
    settle(ws)
    assert PARTS.read(ws.project["parts"]).corrected == 1

    left, bottom, _, _ = ws.project.grid.bounds
    ws.canvas.zoom_to((left - 300, bottom - 300, left, bottom))
    drag_map(ws, [(left - 200, bottom - 200), (left - 100, bottom - 200)])
    settle(ws)
    assert "crosses no landslide" in checking.problem.text()
    ws.wizard.go("factors")
    assert ws.canvas.tool is None


def test_confirming_moves_on_and_swap_and_reset_act_on_the_landslide_in_hand(ws, checking):
    first = checking.inspector.landslide
    click(checking.confirm_button)
    settle(ws)
    second = checking.inspector.landslide
    assert second != first and saved_source(ws, first)["split_by"] == "corrected"
    share = saved_source(ws, second)["source_pct"]
    click(checking.swap_button)
    settle(ws)
    assert saved_source(ws, second)["source_pct"] == pytest.approx(100 - share, abs=0.2)
    click(checking.reset_button)
    settle(ws)
    assert saved_source(ws, second)["source_pct"] == share
    assert PARTS.read(ws.project["parts"]).corrected == 1


def test_a_correction_can_still_be_undone_after_reopening(ws, checking, window, open_project):
    click(checking.swap_button)
    settle(ws)
    folder = ws.project.folder
    window.close_project()
    settle(window)
    ws = open_project(folder)
    click(panel(ws, "separation", CorrectPanel, "examples").undo_button)
    settle(ws)
    assert not ws.project.of_kind("corrections") and PARTS.read(ws.project["parts"]).corrected == 0


def test_a_correction_does_not_wait_behind_a_job_or_go_with_its_cancel(ws, checking):
    ws.jobs.start("Long work", lambda progress: progress.stop.wait(60))
    click(checking.swap_button)
    ws.jobs.cancel_all()
    settle(ws)
    assert CORRECTIONS.read(ws.project["corrections"]).count == 1


def test_a_correction_that_cannot_be_saved_is_reported_and_taken_back(ws, checking, monkeypatch):
    def refuse(*_):
        raise ProjectError("The disk is full.")

    monkeypatch.setattr("gui.separation.history.write_corrections", refuse)
    click(checking.swap_button)
    settle(ws)
    assert "disk is full" in ws.window().banner.problem.text() and not checking.history.corrections


def test_importing_sources_learns_at_once_and_whole_outlines_are_refused(ws, tmp_path, monkeypatch):
    read_vectors(ws.project.path(ws.project["sources"])).to_file(tmp_path / "true.gpkg")
    read_vectors(ws.project.path(ws.project["inventory"])).to_file(tmp_path / "whole.gpkg")
    ws.project.remove("sources")
    ws.session.refresh()
    page = panel(ws, "separation", ImportPanel, "examples")
    for name, expected in (("true", "examples kept aside"), ("whole", "show no runout")):
        monkeypatch.setattr(dialogs, "choose_files", lambda *_, name=name: [tmp_path / f"{name}.gpkg"])
        click(page.choose_button)
        accept_preview(page)
        settle(ws)
        assert expected in texts(ws.wizard)


def test_a_click_on_the_map_shows_the_profile_and_a_view_that_turns(ws, checking):
    mapped = read_vectors(ws.project.path(ws.project["sources"])).geometry[0]
    ws.canvas.zoom_to(mapped.bounds, 2)
    ws.results.open_tab("long-profile")
    settle(ws)
    click_map(ws, *mapped.point_on_surface().coords[0])
    settle(ws)
    facts = saved_source(ws, checking.inspector.landslide)
    assert facts["split_by"] == "mapped"
    assert f"{facts['source_m2']:,.0f}" in texts(ws.results.panel("long-profile"))

    ws.results.open_tab("scene")
    settle(ws)
    scene = ws.results.panel("scene")
    view = scene.view
    bearing, picture = view.bearing, view.grab().toImage()
    QTest.mousePress(view, LEFT, pos=QPoint(20, 20))
    QTest.mouseMove(view, QPoint(100, 20))
    QTest.mouseRelease(view, LEFT, pos=QPoint(100, 20))
    QTest.keyClick(view, Qt.Key.Key_Right)
    assert view.bearing == pytest.approx((bearing + 50) % 360) and view.grab().toImage() != picture

    QTest.keyClick(scene.colouring, Qt.Key.Key_Down)
    settle(ws)
    assert "Source missed" in texts(scene) and view.bearing == pytest.approx((bearing + 50) % 360)


def test_the_published_study_runs_from_its_tab(ws):
    page = panel(ws, "separation-study", StepPanel)
    page.form.set_values({"methods": ["forest"], "costs": [10]})
    click(page.button)
    settle(ws)
    assert "Scarpline's default" in texts(ws.results)
    assert {"tables", "plots", "scene"} <= set(ws.results.tabs())
    ws.results.open_tab("scene")
    settle(ws)
    press(ws.results, "Show the largest")
    settle(ws)
    assert ws.results.panel("scene").view.scene is not None


def test_the_split_to_check_is_put_back_on_the_map(ws, checking):
    ws.session.show("inventory")
    assert not ws.canvas.layers.is_visible("parts")
    click(checking.next_button)
    settle(ws)
    assert ws.canvas.layers.is_visible("parts") and checking.confirm_button.isEnabled()
