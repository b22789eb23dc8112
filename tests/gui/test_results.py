import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QLabel

from engine.figures.content import Plot, Table
from engine.workflow.description import Description
from gui import theme
from gui.panels import Panel
from gui.results import contents, pane
from tests.gui.driving import settle

FRAME = pd.DataFrame({"Name": ["b", "=1+1", "A"], "Share": [0.5, 10.25, None]})


@pytest.fixture
def presented(ws, monkeypatch):
    contents = [
        Table("t", "A table", FRAME),
        Plot("p", "A plot", lambda figure: figure.subplots().plot([1, 2])),
    ]
    monkeypatch.setattr(pane, "present", lambda project, item: contents * (item.name == "geology"))
    ws.session.show("geology")
    settle(ws)


def test_tabs_come_and_go_with_the_result(ws, presented):
    ws.results.add_tab("mine", "Mine", lambda: Panel(ws), lambda item: item and item.kind == "image")
    assert {"tables", "plots"} <= set(ws.results.tabs()) and "mine" not in ws.results.tabs()
    ws.results.open_tab("plots")
    ws.session.show("after")
    settle(ws)
    assert (
        "mine" in ws.results.tabs()
        and "plots" not in ws.results.tabs()
        and ws.results.current_tab == "summary"
    )


def test_a_table_sorts_by_value_and_copies_as_text(ws, presented, qtbot):
    ws.results.open_tab("tables")
    table = ws.results.tables.view
    table.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    assert [table.rows.text(row, 1) for row in range(3)] == ["10.25", "0.50", ""]
    with qtbot.waitSignal(table.row_chosen) as chosen:
        table.selectRow(0)
    assert chosen.args == [1]
    table.copy()
    assert QApplication.clipboard().text() == "Name\tShare\n'=1+1\t10.25\n"


def test_a_plot_follows_the_theme(ws, window, presented):
    ws.results.open_tab("plots")
    for choice, colours in (("dark", theme.DARK), ("light", theme.LIGHT)):
        window.choose_theme(choice)
        settle(ws)
        assert ws.results.plots.view.image.pixelColor(1, 1) == QColor(colours.paper)
        assert window.palette().window().color() == QColor(colours.panel)


def test_notices_stand_above_the_numbers(ws):
    ws.session.current = ws.project["dem"].model_copy(update={"notices": ("Beware.",)})
    ws.results.summary_tab.refresh()
    settle(ws)
    tops = {
        line.text(): line.mapToGlobal(QPoint()).y()
        for line in ws.results.findChildren(QLabel)
        if line.isVisible()
    }
    assert tops["Beware."] < tops["Cells"]


def test_a_warning_stands_alone_above_the_verdict(ws, monkeypatch):
    words = Description("It ranks well.", ("On most ground.",), ("Do not rely on it.",))
    monkeypatch.setattr(contents, "describe", lambda project, item: words)
    ws.session.show("geology")
    settle(ws)
    warning, verdict = (line for line in ws.results.summary_tab.findChildren(QLabel) if line.isVisible())
    assert (warning.text(), verdict.text()) == ("Do not rely on it.", "It ranks well. On most ground.")
    assert warning.parent().property("role") == "problem" and warning.parent().y() < verdict.y()
