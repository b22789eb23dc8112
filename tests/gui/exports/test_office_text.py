from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.project import Project
from gui import dialogs
from gui.exports import DetailsPanel
from gui.exports.office import OfficeDialog
from tests.engine.exports.plain import make_plain
from tests.gui.driving import panel, press, settle


def test_typed_sections_sources_and_number_are_kept(open_project, tmp_path, monkeypatch):
    ws = open_project(make_plain(tmp_path))
    details = panel(ws, "export", DetailsPanel)
    QTest.keyClicks(details.form.editor("number"), "LZ-4")
    QTest.keyClick(details.form.editor("number"), Qt.Key.Key_Return)
    press(details, "Your text and sources")
    dialog = details.findChild(OfficeDialog)
    QTest.keyClicks(dialog.texts["setting"], "Steep <b>valleys</b>.")
    tabs = dialog.tabs.tabBar()
    QTest.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(3).center())
    for field, text in zip(dialog.credits["dem"], ("The survey", "2011"), strict=True):
        assert field.isVisible()
        QTest.keyClicks(field, text)
    monkeypatch.setattr(dialogs, "confirm", lambda *_: False)
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert dialog.isVisible()
    press(dialog, "Save")
    settle(ws)
    saved = Project.open(ws.project.folder, read_only=True)
    assert saved.manifest.details == {"number": "LZ-4", "setting": "Steep <b>valleys</b>."}
    assert (saved["dem"].credit.source, saved["dem"].credit.date) == ("The survey", "2011")
