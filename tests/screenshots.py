"""Follow the tutorial in the real window, and save the manual's pictures.

python -m tests.screenshots [LANGUAGE ...]
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2
from PIL import Image, ImageOps
from PySide6.QtCore import QSettings

from engine.example.project import create_example
from engine.exports import export
from engine.workflow.kinds import MODEL, PARTS
from gui.app import make_application
from gui.detection.detect_panel import DetectPanel
from gui.inventory.movements import MovementPanel
from gui.panels import StepPanel
from gui.separation.correct_panel import CorrectPanel
from gui.shell.language import use_language
from gui.shell.window import MainWindow
from gui.theme import set_theme
from gui.wizard import MAIN_TAB
from tests.gui.driving import click, cut_off, panel, settle
from tests.manual_pages import DOCS, TRANSLATED

ENGLISH = "en"


def save(picture, path):
    path.parent.mkdir(exist_ok=True)
    picture.convert("RGB").save(path, quality=72, optimize=True)
    print(path.relative_to(DOCS.parent), f"{path.stat().st_size // 1000} kB")


def save_window(ws, path):
    settle(ws)
    save(Image.fromqpixmap(ws.window().grab()), path)
    for text in cut_off(ws):
        print("  cut off:", text)


def save_pages(ws, document, count, width, path):
    """The document's first pages, side by side, without the empty paper at their foot."""
    [file] = export(ws.project, document, ws.project.folder.parent / f"{document}.pdf")
    with pypdfium2.PdfDocument(file) as pdf:
        pages = [pdf[n].render(width / count / pdf[n].get_width()).to_pil() for n in range(count)]
    _, margin, _, _ = ImageOps.invert(pages[0]).getbbox()
    foot = margin + max(ImageOps.invert(page).getbbox()[3] for page in pages)
    pages = [
        ImageOps.expand(page.crop((0, 0, page.width, min(foot, page.height))), 1, "grey") for page in pages
    ]
    picture = Image.new("RGB", (count * pages[0].width, pages[0].height))
    for n, page in enumerate(pages):
        picture.paste(page, (n * page.width, 0))
    save(picture, path)


def next_until(ws, page):
    while (before := ws.wizard.page) != page:
        click(ws.wizard.next_button)
        settle(ws)
        assert ws.wizard.page != before, f"Next did not leave {before}"


def run(ws, page, tab=MAIN_TAB):
    step = panel(ws, page, StepPanel, tab)
    step.run()
    settle(ws)
    assert step.result(), f"{page} gave no result"


def show_alone(ws, name):
    for _, item, layer in ws.canvas.layers.shown():
        ws.canvas.layers.set_visible(item.name, False, layer.file)
    ws.session.select(None)
    ws.session.show(name)


def zoom_to_middle(ws):
    west, south, east, north = ws.project.grid.bounds
    dx, dy = 0.4 * (east - west), 0.4 * (north - south)
    ws.canvas.zoom_to((west + dx, south + dy, east - dx, north - dy))


def tutorial(ws, folder):
    next_until(ws, "inventory")
    click(panel(ws, "inventory", MovementPanel).button)
    settle(ws)
    next_until(ws, "separation")
    run(ws, "separation")
    zoom_to_middle(ws)
    save_window(ws, folder / "tutorial-split.jpg")
    ws.canvas.zoom_to_all()
    next_until(ws, "model")
    run(ws, "model")
    assert MODEL.holds(ws.session.current)
    save_window(ws, folder / "tutorial-model.jpg")
    next_until(ws, "zoning")
    run(ws, "zoning")
    save_window(ws, folder / "window.jpg")
    run(ws, "zoning", "exposure")
    next_until(ws, "export")
    save_pages(ws, "report", 2, 1300, folder / "tutorial-report.jpg")


def other_pages(ws, folder):
    save_pages(ws, "sheet", 1, 1000, folder / "sheet.jpg")
    show_alone(ws, ws.session.latest(PARTS.name).name)
    click(panel(ws, "separation", CorrectPanel, "examples").next_button)
    settle(ws)
    ws.results.open_tab("long-profile")
    save_window(ws, folder / "separation.jpg")
    show_alone(ws, "after")
    detect = panel(ws, "inventory", DetectPanel, "detect")
    zoom_to_middle(ws)
    detect.previewing.setChecked(True)
    save_window(ws, folder / "detection.jpg")


def make_pictures(language, scratch):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(scratch))
    problems = use_language(language)
    assert not problems, problems
    set_theme("light")
    create_example(scratch / "example").close()
    window = MainWindow()
    window.loader.ready = True
    window.showNormal()
    window.resize(1366, 768)
    window.open_project(scratch / "example")
    settle(window)
    if language == ENGLISH:
        tutorial(window.ws, DOCS / "images")
        other_pages(window.ws, DOCS / "images")
    else:
        tutorial(window.ws, DOCS / "images" / language)
    window.close()
    settle(window)


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = make_application()
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    for code in sys.argv[1:] or [ENGLISH, *sorted({page.parent.name for page in TRANSLATED})]:
        with TemporaryDirectory() as temporary:
            make_pictures(code, Path(temporary))
