"""Detecting landslides in images, and reviewing what was found."""

from functools import partial

from engine.text import tr
from engine.workflow.kinds import IMAGE
from gui.detection.bands_dialog import BandsDialog
from gui.detection.detect_panel import DetectPanel
from gui.detection.review_panel import ReviewPanel
from gui.panels import ImportPanel
from gui.widgets import button
from gui.workspace import Workspace


def install(ws: Workspace) -> None:
    ws.wizard.add_tab("inventory", "detect", tr("Detect"), manual="map-from-images")
    ws.wizard.add_tab("inventory", "review", tr("Review"), manual="map-from-images")
    for order, factory in enumerate((ImagePanel, DetectPanel)):
        ws.wizard.add("inventory", partial(factory, ws), tab="detect", order=order)
    ws.wizard.add("inventory", partial(ReviewPanel, ws), tab="review")


class ImagePanel(ImportPanel):
    """The form below lists the images, so this does not."""

    def __init__(self, ws: Workspace) -> None:
        about = tr("Add an image from after the landslides, and one from before if you have it.")
        super().__init__(ws, "image", "", about, lists_items=False)
        self.bands_button = button(tr("Check bands…"), lambda: BandsDialog(ws).open())
        self.add_beside_chooser(self.bands_button)

    def refresh(self) -> None:
        super().refresh()
        self.bands_button.setEnabled(bool(IMAGE.items(self.ws.project)))
