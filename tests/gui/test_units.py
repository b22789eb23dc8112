from engine.workflow.registry import describe
from engine.workflow.runner import run_step
from tests.gui.driving import settle, texts
from tests.gui.test_tree import click_node, on_map


def test_slope_units_are_drawn_under_the_landslides_and_worded(ws):
    ws.jobs.start("Cutting", lambda progress: run_step(ws.project, "units", progress=progress))
    settle(ws)
    click_node(ws, "units")
    click_node(ws, "inventory")
    assert on_map(ws) == ["units", "inventory"]
    click_node(ws, "units", tick=True)
    assert on_map(ws) == ["inventory"]
    click_node(ws, "units")
    assert on_map(ws)[0] == "units"
    assert describe(ws.project, ws.project["units"]).verdict in texts(ws.results)
