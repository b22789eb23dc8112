from typing import Literal

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.errors import InputError
from engine.workflow.settings import Settings, setting
from gui.forms import SettingsForm
from tests.gui.driving import press, settle, texts
from tests.toy_settings import Band, RateSettings


class Sample(Settings):
    above: float = setting(30.0, "Steeper than", "", low=0, high=90, unit="°")
    trees: int | None = setting(None, "Trees", "", expert=True)
    smooth: bool = setting(True, "Smooth", "")
    way: Literal["up", "down"] = setting("down", "Way", "", labels={"up": "Uphill"})
    degree: Literal[1, 2] = setting(2, "Degree", "")
    ways: tuple[Literal["up", "down"], ...] = setting(("up",), "Ways", "")
    bands: tuple[float, ...] = setting((1.5, 1000.0), "Bands", "")
    image: str | None = setting(None, "Image", "", kinds=("image",))
    factors: tuple[str, ...] = setting((), "Factors", "", kinds=("category",))
    inventory: str | None = setting(None, "Inventory", "", kinds=("inventory",))
    date: str | None = setting(None, "Date", "", field_of="inventory")


@pytest.fixture
def form(ws):
    form = SettingsForm(Sample, ws.project)
    ws.wizard.go("area")
    ws.wizard.panels("area")[0].body.addWidget(form)
    settle(ws)
    return form


def type_in(editor, text):
    editor.selectAll()
    QTest.keyClicks(editor, text)


def test_values_go_in_and_out_unchanged(form):
    assert Sample.parse(form.values()) == Sample()
    changed = Sample(
        above=0.125, trees=7, smooth=False, way="up", degree=1, ways=("up", "down"), bands=(2.0,), image="after",
        factors=("land cover",), inventory="inventory", date="date",
    )  # fmt: skip
    form.set_values(changed.model_dump(mode="json"))
    assert Sample.parse(form.values()) == changed
    assert form.editor("way").currentText() == "Uphill"


def test_items_and_their_fields_are_offered(form):
    def offered(name):
        return [form.editor(name).itemData(index) for index in range(form.editor(name).count())]

    assert offered("image") == [None, "before", "after"]
    assert {"name", "date", "movement"} <= set(offered("date"))


def test_a_decimal_comma_is_read_and_a_doubtful_one_refused(form):
    type_in(form.editor("above"), "12,5")
    type_in(form.editor("bands"), "0,5; 10 200")
    assert Sample.parse(form.values()) == Sample(above=12.5, bands=(0.5, 10, 200))
    type_in(form.editor("above"), "1,500")
    with pytest.raises(InputError, match="Steeper than cannot be 1,500"):
        Sample.parse(form.values())


def test_a_problem_unfolds_its_field_and_offers_its_choices(form, qtbot):
    assert not form.editor("trees").isVisible()
    assert form.show_error(InputError("Too many.", "Take fewer.", field="trees", choices=("50",)))
    assert form.editor("trees").isVisible() and "Too many." in texts(form.editor("trees").parent().parent())
    settle(form)
    with qtbot.waitSignal(form.answered):
        press(form, "Use 50")
    assert form.values()["trees"] == 50 and "Too many." not in texts(form)
    assert not form.show_error(InputError("Elsewhere.", field="file"))


@pytest.fixture
def rating(qtbot):
    form = SettingsForm(RateSettings)
    qtbot.addWidget(form)
    form.show()
    form.activateWindow()
    qtbot.waitUntil(form.isActiveWindow)
    return form


def test_only_the_fields_that_apply_are_shown(rating):
    def shown():
        return [name for name in rating.declared if rating.editor(name).isVisible()]

    assert shown() == ["way", "bands"]
    QTest.keyClick(rating.editor("way"), Qt.Key.Key_Down)
    assert shown() == ["way", "limit"]
    type_in(rating.editor("limit"), "steep")
    assert shown() == ["way", "limit"]
    rating.set_values({"way": "bands"})
    rating.show_error(InputError("No number.", field="limit"))
    assert shown() == ["way", "limit", "bands"]
    rating.clear_error()
    rating.set_irrelevant({"way"})
    assert shown() == ["bands"]


def test_a_table_is_edited_row_by_row(rating, qtbot):
    table, left = rating.editor("bands"), Qt.MouseButton.LeftButton
    assert RateSettings.parse(rating.values()) == RateSettings() and not table.remove.isEnabled()
    with qtbot.waitSignal(rating.changed):
        QTest.mouseClick(table.add, left)
    QTest.keyClicks(rating.focusWidget(), "middling")
    with pytest.raises(InputError, match="In row 3 of the table 'Bands', Up to is empty"):
        RateSettings.parse(rating.values())
    QTest.keyClick(rating.focusWidget(), Qt.Key.Key_Tab)
    QTest.keyClicks(rating.focusWidget(), "27,5")
    QTest.keyClick(table.cell(2, "rating"), Qt.Key.Key_Down)
    QTest.mouseClick(table.up, left)
    QTest.mouseClick(table.cell(0, "name"), left)
    QTest.mouseClick(table.remove, left)
    edited = RateSettings.parse(rating.values())
    assert edited.bands == (Band(name="middling", up_to=27.5, rating=2), RateSettings().bands[1])
    rating.reset()
    rating.set_values(edited.model_dump(mode="json"))
    assert RateSettings.parse(rating.values()) == edited
