"""matplotlib's PDF, with its pictures written after each page.

matplotlib would keep them to the end and then pack them as PNG, which for a map is larger and ten times as slow.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, BinaryIO

import numpy as np
from isal import isal_zlib
from matplotlib.backends.backend_pdf import Name, PdfFile, PdfPages
from matplotlib.figure import Figure
from PIL import Image

from engine.parallel import in_threads
from engine.progress import Progress


class _File(PdfFile):
    def __init__(self, file: BinaryIO, progress: Progress) -> None:
        super().__init__(file)
        self._progress, self._waiting = progress.quiet(), list[tuple[np.ndarray, Any]]()

    def imageObject(self, image: np.ndarray) -> Name:
        name = super().imageObject(image)
        reference = self._images.pop(id(image))[2]
        self._images[name] = None, name, reference
        self._waiting.append((image, reference))
        return name

    def writeImages(self) -> None:
        waiting, self._waiting = self._waiting, []
        packed = in_threads(_packed, [image for image, _ in waiting], self._progress)
        for (image, reference), (colours, opacity) in zip(waiting, packed, strict=True):
            about = {"Type": Name("XObject"), "Subtype": Name("Image"), "BitsPerComponent": 8}
            about |= {"Height": image.shape[0], "Width": image.shape[1]}
            if opacity:
                mask = self.reserveObject("smask")
                self._write_packed(mask, about | {"ColorSpace": Name("DeviceGray")}, opacity)
                about["SMask"] = mask
            self._write_packed(reference, about | {"ColorSpace": Name("DeviceRGB")}, colours)

    def _write_packed(self, reference: Any, about: dict[str, Any], data: bytes) -> None:
        self.beginStream(reference.id, None, about, png={"Predictor": 1})
        self.currentstream.write(data)
        self.endStream()


@contextmanager
def pdf_pages(file: BinaryIO, dpi: float, progress: Progress) -> Iterator[Callable[[Figure], None]]:
    """Gives a function that adds a figure as a page."""

    def add(figure: Figure) -> None:
        pages.savefig(figure, dpi=dpi)
        pdf.writeImages()

    pages = PdfPages(file)
    with closing(_File(file, progress)) as pdf:
        pages._file = pdf
        yield add
        pdf.finalize()


def _packed(upwards: np.ndarray) -> tuple[bytes, bytes | None]:
    """The colours, and the opacity unless that is full."""
    image = Image.fromarray(upwards[::-1])
    opacity = image.getchannel("A")
    is_opaque = opacity.getextrema()[0] == 255
    colours = isal_zlib.compress(image.tobytes("raw", "RGB"), 2)
    return colours, None if is_opaque else isal_zlib.compress(opacity.tobytes(), 2)
