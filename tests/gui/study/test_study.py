import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.figures.palette import ON_WARM_COLOURS
from engine.project import Project
from engine.steps.compare import run
from engine.steps.compare.content import PAIR_VIEWS
from engine.steps.compare.wording import title_of
from engine.workflow.kinds import STUDY
from engine.workflow.kinds.models import ValidatedModel
from engine.workflow.runner import run_step
from gui import dialogs
from gui.study.results import PAIR, WORKFLOWS
from gui.study.running import ComparePanel
from tests.gui.driving import click, panel, press, settle

BRIEF = {"trees": 10, "folds": 3, "factors": ("slope", "geology")}


@pytest.fixture(scope="module")
def with_terrain(example_folder, tmp_path_factory):
    folder = shutil.copytree(example_folder, tmp_path_factory.mktemp("study") / "example")
    with Project.open(folder) as project:
        run_step(project, "terrain")
    return folder


def test_a_study_is_run_stopped_resumed_read_and_used(open_project, with_terrain, monkeypatch):
    ws = open_project(with_terrain)
    compare = panel(ws, "workflow-study", ComparePanel)
    compare.form.set_values(BRIEF)
    settle(ws)
    assert "under a minute" in compare.estimate.text()

    score, calls = run.score_workflow, []

    def stop_at_the_sixth(*given):
        calls.append(given)
        if len(calls) == 6:
            given[0].progress.stop.set()
        return score(*given)

    monkeypatch.setattr(run, "score_workflow", stop_at_the_sixth)
    monkeypatch.setenv("SCARPLINE_THREADS", "1")
    press(compare, "Compare")
    settle(ws)
    workflows = ws.results.panel(WORKFLOWS)
    assert ws.results.current_tab == WORKFLOWS
    assert len(workflows.table.frame) == 5
    assert "5 of 24" in compare.so_far.text()
    assert not workflows.use.isEnabled()

    press(compare, "Compare")
    settle(ws)
    assert len(calls) == 25
    assert len(workflows.table.frame) == 24
    ws.canvas.layers.set_visible("inventory", True)
    settle(ws)
    assert ws.canvas.layers.vector("inventory").shapes.inks == (ON_WARM_COLOURS,)

    table = workflows.table
    table.sortByColumn(table.frame.columns.get_loc("AUROC"), Qt.SortOrder.AscendingOrder)
    QTest.mouseClick(
        table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(table.rows.index(0, 0)).center()
    )
    worst = min(STUDY.read(ws.project["study"]).workflows, key=lambda workflow: round(workflow.auroc, 3))
    assert workflows.result.workflow.key == worst.name

    click(workflows.beside)
    pair = ws.results.panel(PAIR)
    assert pair.right.currentText() == str(title_of(worst.workflow))
    assert pair.left.currentText() == str(ws.project["study"].layers[0].title)
    assert "uncertainty" in pair.verdict.text()
    pictures = []
    for view in PAIR_VIEWS.values():
        pair.view.setCurrentText(str(view))
        settle(ws)
        assert pair.plot.image is not None
        assert pair.plot.image not in pictures
        pictures.append(pair.plot.image)

    ws.results.open_tab(WORKFLOWS)
    (better,) = run_step(ws.project, "train", {"trees": 50, "folds": 3, "train_on": "whole"})
    asked, answers = [], [True, False]
    monkeypatch.setattr(dialogs, "confirm", lambda *question: asked.append(question[2]) or answers.pop())
    click(workflows.use)
    settle(ws)
    assert ws.project["model"] == better
    assert f"Your model scores {better.read(ValidatedModel).auroc:.2f}" in asked[0]
    click(workflows.use)
    settle(ws)
    assert ws.session.current.recipe.settings["sampling"] == worst.sampling
    assert WORKFLOWS not in ws.results.tabs()
