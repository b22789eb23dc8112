"""The report, the atlas, the map and the hand-over folder, each one click away."""

from pathlib import Path

from engine.exports import ExportOptions
from engine.exports.contents import GLOBE, best_layer
from engine.exports.details import name_of
from engine.exports.results import main_subject
from engine.io.printable import file_stem
from engine.text import msg, tr
from engine.workflow.kinds import MAP
from gui import dialogs
from gui.exports.base import ExportPanel, Order
from gui.forms import SettingsForm
from gui.widgets import button, label, plain_tip, row
from gui.workspace import Workspace


class DocumentsPanel(ExportPanel):
    def __init__(self, ws: Workspace) -> None:
        about = tr(
            "The report summarises the current results in plain words, with their maps, methods and limits."
        )
        super().__init__(ws, about=about)
        self.form = SettingsForm(ExportOptions, only=("factors",))
        self._map_button = button(tr("Map as GeoTIFF…"), self.save_map, "layers")
        self._phone_button = button(tr("For phones…"), self.save_for_phones)
        self._phone_button.setToolTip(plain_tip(tr("MBTiles for offline map apps, or KMZ for Google Earth.")))
        for widget in (
            row(
                button(tr("Report as PDF…"), lambda: self.save_report(".pdf"), "report", primary=True),
                button(tr("For Word…"), lambda: self.save_report(".docx")),
            ),
            row(
                button(tr("Map sheet"), lambda: ws.wizard.go("export", "sheet"), "map"),
                button(tr("Atlas…"), self.save_atlas),
            ),
            row(self._map_button, self._phone_button),
            label(
                tr(
                    "A hand-over folder contains the report, the sheets, and the results for GIS, Google "
                    "Earth, phones and spreadsheets."
                ),
                "muted",
            ),
            self.form,
            row(button(tr("Hand-over folder…"), self.hand_over, "export"), None),
            self.outcome,
        ):
            self.body.addWidget(widget)

    def refresh(self) -> None:
        self._map_button.setEnabled(self.ws.session.latest(MAP.name) is not None)
        self._phone_button.setEnabled(bool(self.ws.project.grid.crs))

    def save_report(self, suffix: str) -> None:
        self.save_as(
            "report", msg("{project} report", project=name_of(self.ws.project)), (suffix,), ExportOptions()
        )

    def save_map(self) -> None:
        if item := self.ws.session.latest(MAP.name):
            self.save_as(item.name, item.name, (".tif",), ExportOptions())

    def save_atlas(self) -> None:
        self.save_as(
            "atlas", msg("{project} atlas", project=name_of(self.ws.project)), (".pdf",), ExportOptions()
        )

    def save_for_phones(self) -> None:
        item = main_subject(self.ws.project)
        options = ExportOptions(content=Path(best_layer(item).file).stem)
        self.save_as(item.name, f"{name_of(self.ws.project)} {item.name}", GLOBE[::-1], options)

    def hand_over(self) -> None:
        """A folder that holds other things gets a new one inside it."""
        if folder := dialogs.choose_folder(self, tr("Where to put the hand-over folder")):
            name = file_stem(tr("{project} hand-over", project=name_of(self.ws.project)))
            crowded = folder.name != name and next(folder.glob("*"), None)
            self.start(
                Order(
                    "handover", folder / name if crowded else folder, ExportOptions.parse(self.form.values())
                )
            )
