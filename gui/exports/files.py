"""One layer, table or plot of one item, in a format of the user's choice."""

from engine.exports import ExportOptions
from engine.exports.contents import FORMATS, PICTURES, SHAPES, TABLES, Content, contents, layers_of
from engine.exports.results import main_subject
from engine.project import Item, Layer
from engine.text import tr
from gui.exports.base import ExportPanel
from gui.threads import Latest
from gui.widgets import ComboBox, button, labelled, row
from gui.workspace import Workspace


class FilesPanel(ExportPanel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(
            ws, about=tr("Write one layer, table or plot. GeoTIFFs and GeoPackages open in QGIS in colour.")
        )
        self.item, self.content, self.format = ComboBox(), ComboBox(), ComboBox()
        self._listed: Item | None = None
        self._contents: dict[str, Content] = {}
        self._listing = Latest(self)
        self._button = button(tr("Export…"), self.save, "export", primary=True)
        for caption, box in (
            (tr("Item"), self.item),
            (tr("Content"), self.content),
            (tr("Format"), self.format),
        ):
            self.body.addWidget(labelled(caption, box))
        self.body.addWidget(row(self._button, None))
        self.body.addWidget(self.outcome)
        self.item.currentIndexChanged.connect(self._list_contents)
        self.content.currentIndexChanged.connect(self._offer_formats)

    def refresh(self) -> None:
        # Results first, and the many terrain factors last.
        items = sorted(self.ws.project.items, key=lambda item: (bool(item.output), not item.recipe))
        self.item.set_choices({item.name: item.name for item in items}, main_subject(self.ws.project).name)
        self._list_contents()

    def export_item(self, item: Item) -> None:
        """Straight to the file dialog, where the extension picks the content too."""
        self.refresh()
        self.item.setCurrentIndex(self.item.findData(item.name))
        formats = [suffix for content in layers_of(item) for suffix in content.formats]
        self.save_as(
            item.name, item.name, list(dict.fromkeys([*(formats or TABLES), ".json"])), ExportOptions()
        )

    def save(self) -> None:
        name, key = self.item.currentData(), self.content.currentData()
        stem = name if self.content.currentIndex() == 0 else f"{name} {key}"
        self.save_as(name, stem, (self.format.currentData(),), ExportOptions(content=key))

    def _list_contents(self) -> None:
        project = self.ws.project
        item = project.get(self.item.currentData())
        if item and item != self._listed:
            self._listed = item
            self._offer_contents(layers_of(item))
            self._listing.run(lambda _: list(contents(project, item)), self._offer_contents, self.show_error)

    def _offer_contents(self, found: list[Content]) -> None:
        self._contents = {content.key: content for content in found}
        self.content.set_choices(
            {content.key: tr("{kind}: {title}", kind=content.noun, title=content.title) for content in found}
        )
        self._button.setEnabled(bool(found))
        self._offer_formats()

    def _offer_formats(self) -> None:
        if content := self._contents.get(self.content.currentData()):
            self.format.set_choices({suffix: _format_name(content, suffix) for suffix in content.formats})


def _format_name(content: Content, suffix: str) -> str:
    layer = content.what
    if isinstance(layer, Layer) and suffix in PICTURES:
        return tr("Map sheet, {format}", format=suffix[1:].upper())
    as_polygons = isinstance(layer, Layer) and layer.is_raster and suffix in SHAPES
    return tr("{format}, as polygons", format=FORMATS[suffix]) if as_polygons else str(FORMATS[suffix])
