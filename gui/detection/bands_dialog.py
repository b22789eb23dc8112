"""An image's bands as pictures, each with its colour for the user to correct."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QGridLayout, QLabel, QWidget

from engine.errors import ScarplineError
from engine.imports.image_bands import UNUSED, correct_bands, shown_bands, with_band_order
from engine.io.raster import Raster
from engine.text import tr
from engine.workflow.kinds import IMAGE
from engine.workflow.kinds.terrain import BAND_COLOURS
from gui.canvas.painting import as_image
from gui.problems import ProblemBox
from gui.threads import Latest
from gui.widgets import ComboBox, button, clear_layout, column, label, resize_on_screen, row, scrolling
from gui.workspace import Workspace

PICTURE, THUMBNAIL, COLUMNS = 240, 130, 4


class BandsDialog(QDialog):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws)
        self.setWindowTitle(tr("Bands"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        resize_on_screen(self, QSize(680, 540))
        self._ws, self._reading = ws, Latest(self)
        self._greys: list[np.ndarray] = []
        self._orders: dict[str, list[str]] = {}
        self.choices: list[ComboBox] = []
        self.image_box = ComboBox()
        self.image_box.setAccessibleName(tr("Image"))
        self.image_box.addItems([item.name for item in IMAGE.items(ws.project)])
        self.image_box.setCurrentIndex(self.image_box.count() - 1)
        self.picture, self.infrared = QLabel(), QLabel()
        self.picture.setAccessibleName(tr("The image in the chosen colours"))
        self.infrared.setAccessibleName(tr("The image with near-infrared as green"))
        self.problem = ProblemBox()
        sheet = QWidget()
        self._grid = QGridLayout(sheet)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        hint = label(
            tr("If the bands are right, plants are green in each picture here, and bare ground is not."),
            "muted",
        )
        layout = column(self, margin=16)
        for widget in (self.image_box, hint, row(self.picture, self.infrared, None)):
            layout.addWidget(widget)
        layout.addWidget(scrolling(sheet), 1)
        layout.addWidget(self.problem)
        save = button(tr("Save"), self._save, primary=True)
        save.setDefault(True)
        layout.addWidget(row(None, save, button(tr("Cancel"), self.reject)))
        self.image_box.currentIndexChanged.connect(self._read)
        self.finished.connect(self._reading.cancel)
        self._read()

    def _read(self) -> None:
        self.choices = []
        clear_layout(self._grid)
        path = self._ws.project.path(self._ws.project[self.image_box.currentText()])
        self._reading.run(lambda _: _greys(path), self._show_bands, self.problem.show_error)

    def _show_bands(self, greys: list[np.ndarray]) -> None:
        name, self._greys = self.image_box.currentText(), greys
        image = IMAGE.read(self._ws.project[name])
        told = {band: colour for colour, band in image.colours.items()}
        order = self._orders.setdefault(name, [told.get(band + 1, UNUSED) for band in range(image.bands)])
        for index, grey in enumerate(greys):
            choice, thumbnail, card = ComboBox(), QLabel(), QWidget()
            title = tr("Band {band}", band=index + 1)
            choice.setAccessibleName(title)
            if index + 1 == image.cloud_band:
                choice.addItem(tr("cloud mask"), UNUSED)
                choice.setEnabled(False)
            else:
                for colour, words in {UNUSED: tr("not used"), **BAND_COLOURS}.items():
                    choice.addItem(str(words), colour)
            choice.setCurrentIndex(choice.findData(order[index]))
            choice.currentIndexChanged.connect(partial(self._chosen, index))
            thumbnail.setPixmap(_pixmap([grey] * 3, THUMBNAIL))
            layout = column(card, spacing=2)
            for widget in (label(title), thumbnail, choice):
                layout.addWidget(widget)
            self._grid.addWidget(card, *divmod(index, COLUMNS))
            self.choices.append(choice)
        self._paint()

    def _chosen(self, index: int, _: int) -> None:
        """A colour that another band had is swapped with it."""
        order, colour = self._orders[self.image_box.currentText()], self.choices[index].currentData()
        if colour != UNUSED and colour in order:
            other = self.choices[place := order.index(colour)]
            order[place] = order[index]
            with QSignalBlocker(other):
                other.setCurrentIndex(other.findData(order[place]))
        order[index] = colour
        self._paint()

    def _paint(self) -> None:
        name = self.image_box.currentText()
        image = with_band_order(IMAGE.read(self._ws.project[name]), self._orders[name])
        self.picture.setPixmap(_pixmap([self._greys[n - 1] for n in (shown_bands(image) * 3)[:3]], PICTURE))
        self.infrared.setVisible(len(image.colours) == len(BAND_COLOURS))
        if len(image.colours) == len(BAND_COLOURS):
            bands = [self._greys[image.colours[colour] - 1] for colour in ("red", "nir", "red")]
            self.infrared.setPixmap(_pixmap(bands, PICTURE))

    def _save(self) -> None:
        if self._ws.jobs.busy:
            self.problem.show_error(ScarplineError(tr("Wait until the running step has finished.")))
            return
        try:
            for name, order in self._orders.items():
                correct_bands(self._ws.project, name, order)
        except ScarplineError as error:
            self.problem.show_error(error)
        else:
            self.accept()
        self._ws.session.refresh()


def _greys(path: Path) -> list[np.ndarray]:
    with Raster(path) as raster:
        bands = [raster.preview(band, 2 * PICTURE) for band in raster.dataset.indexes]
    greys = []
    for values in bands:
        known = values[np.isfinite(values)]
        low, high = np.quantile(known, [0.01, 0.99]) if known.size else (0, 1)
        shares = np.clip(np.nan_to_num((values - low) / (high - low or 1)), 0, 1)
        greys.append((255 * shares**0.7).astype("uint8"))
    return greys


def _pixmap(channels: list[np.ndarray], side: int) -> QPixmap:
    image = as_image(np.dstack([*channels, np.full_like(channels[0], 255)]))
    return QPixmap.fromImage(image).scaled(
        side, side, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    )
