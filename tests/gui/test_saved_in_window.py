"""Projects of earlier releases in the window."""

import pytest

from engine.editing.corrections import read_corrections
from gui.wizard.page import PAGES
from tests.gui.driving import click, settle, texts
from tests.saved_project import ARCHIVES, unpacked


@pytest.mark.parametrize("archive", ARCHIVES)
def test_every_page_and_result_shows_and_one_button_updates_them(open_project, window, tmp_path, archive):
    failures = []
    window.jobs.failed.connect(failures.append)
    ws = open_project(unpacked(archive, tmp_path))
    for page in PAGES:
        for tab in ws.wizard.tabs(page.key):
            ws.wizard.go(page.key, tab)
            settle(ws)
    for name in {item.kind: item.name for item in ws.project.items}.values():
        ws.session.show(name)
        ws.results.open_tab("summary")
        settle(ws)
        assert ("Out of date" in texts(ws.results)) == (name in ws.session.stale)
        assert not ws.results.summary_tab.problem.isVisible()
    if archive == "format-1":  # The engine's tests update both.
        click(ws.update_button)
        settle(ws)
        assert not ws.session.stale and "study" in [item.name for item in ws.project.items]
        assert [id_ for id_, _ in read_corrections(ws.project, "inventory")] == [2]
    assert not failures
