from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from engine.workflow.kinds import CATEGORY
from gui import dialogs
from gui.judgement import ClassesPanel, OverlayPanel
from gui.modelling.panels import TrainPanel
from tests.gui.driving import LEFT, PLAIN, click, panel, press, settle, texts


def pick(box, data):
    """From the keyboard, in the open list."""
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findData(data), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    settle(box)


def fill(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)


def click_row(table, row, modifiers=PLAIN):
    QTest.mouseClick(table.viewport(), LEFT, modifiers, table.visualItemRect(table.item(row, 0)).center())


def test_classes_are_merged_recoloured_cut_and_restored(ws, monkeypatch):
    page = panel(ws, "factors", ClassesPanel, "classes")
    pick(page.factor, "geology")
    rocks = list(CATEGORY.read(ws.project["geology"]).classes.values())
    assert not page.apply.isEnabled() and page.plot.image is not None and "surveyed slopes" in texts(page)
    click_row(page.table, 0)
    click_row(page.table, 2, Qt.KeyboardModifier.ControlModifier)
    press(page, "Merge")
    monkeypatch.setattr(dialogs, "choose_colour", lambda *_: "#102030")
    press(page, "Colour")
    fill(page.labels[1], "<b>Soft")
    press(page, "Apply")
    settle(ws)
    first, second, *others = ws.project["geology (edited)"].layers[0].style.classes
    assert (first.label, first.colour, second.label) == (f"{rocks[0]} + {rocks[2]}", "#102030", "<b>Soft")
    assert len(others) == len(rocks) - 3 and page.labels[1].text() == "<b>Soft" and not page.apply.isEnabled()
    press(page, "Restore")
    settle(ws)
    assert not ws.project.get("geology (edited)") and not page.labels[1].text()

    press(page, "Compute the terrain")
    settle(ws)
    assert "ready-made" not in texts(page)
    pick(page.factor, "slope")
    assert "ready-made" in texts(page)
    fill(page.limits, "20, x")
    assert "should be a number" in page.problem.text() and not page.apply.isEnabled()
    fill(page.limits, "20, 30")
    press(page, "Apply")
    settle(ws)
    assert list(CATEGORY.read(ws.project["slope (edited)"]).classes.values()) == ["< 20", "20 – 30", "≥ 30"]


def test_an_overlay_from_pairs_is_checked_made_and_shared(ws, monkeypatch, tmp_path):
    page = panel(ws, "model", OverlayPanel, "overlay")
    scheme, pairs = page.scheme, page.scheme.comparisons
    press(page, "Compute the terrain")
    settle(ws)
    for name in ("geology", "land cover", "slope"):
        pick(scheme.adding, name)
        for rating, field in enumerate(scheme.ratings.fields[: -1 if name == "slope" else None], 1):
            fill(field, str(rating))
    click(page.button)
    assert "A class of 'slope' has no rating" in page.problem.text()
    fill(scheme.ratings.fields[-1], "5")
    fill(scheme.weights[2], "2")
    assert scheme.table.item(2, 2).text() == "50.0%"

    pick(scheme.way, "pairs")
    pick(pairs.boxes["geology", "land cover"], 9.0)
    assert "most inconsistent comparison" in pairs.verdict.text()
    click(page.button)
    settle(ws)
    assert page.form.error.field == "accept_inconsistent" and not ws.project.get("overlay")
    press(page, "Make that change")
    assert "agree well enough" in pairs.verdict.text()
    for _ in range(2):
        click(ws.wizard.next_button)
        settle(ws)
    assert [item.name for item in ws.project.of_kind("model", "map")] == ["overlay"]

    panel(ws, "model", OverlayPanel, "overlay")
    monkeypatch.setattr(dialogs, "choose_save_file", lambda *_: tmp_path / "office")
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [tmp_path / "office.toml"])
    press(page, "Save")
    settle(ws)
    click(scheme.remove)
    assert page.state.text() == "Not run with these settings"
    press(page, "Load")
    assert page.state.text() == "Up to date"
    (tmp_path / "office.toml").write_text("ratings = [")
    press(page, "Load")
    assert "cannot be used as a scheme" in page.problem.text() and page.is_current()


def test_factors_are_ticked_by_title_and_the_usual_ones_mean_automatic(ws):
    page = panel(ws, "model", TrainPanel)
    ticks = page.factors

    def toggle(title):
        (entry,) = ticks.findItems(title, Qt.MatchFlag.MatchExactly)
        ticks.scrollToItem(entry)
        box = ticks.visualItemRect(entry)
        QTest.mouseClick(ticks.viewport(), LEFT, PLAIN, QPoint(box.left() + 9, box.center().y()))

    assert {"geology", "twi"} <= set(ticks.ticked) and page.values()["factors"] == ()
    toggle("Wetness index (TWI)")
    assert "geology" in page.values()["factors"] and "twi" not in page.values()["factors"]
    toggle("Wetness index (TWI)")
    assert page.values()["factors"] == ()
    page.form.set_values({"factor_set": "study"})
    assert "northness" not in ticks.ticked and page.values()["factors"] == ()
    press(page, "Clear all")
    click(page.button)
    assert "No factor is selected" in str(page.form.error)
    toggle("Slope")
    assert page.values()["factors"] == ("slope",)
    press(page, "Use the usual")
    assert page.values()["factors"] == ()
