"""What every part of the window must agree on about the open project."""

from collections.abc import Iterable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from engine.project import Item, Layer, Need, Project
from engine.text import Words
from engine.workflow.renaming import rename


@dataclass(frozen=True)
class Selection:
    item: str | None = None
    ids: frozenset[int] = frozenset()
    """Values of `landslide_id` where the item's layer has that field, and otherwise row positions."""


class Session(QObject):
    changed = Signal()
    """Items were added, replaced, revised or removed."""
    renaming = Signal()
    """The last moment to save under an item's old name."""
    renamed = Signal(str, str)
    """The old name and the new, before `changed`."""
    restyled = Signal(str, object)
    current_changed = Signal()
    selection_changed = Signal()
    shown = Signal(str)
    said = Signal(str)

    def __init__(self, project: Project, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = project
        self.stale = project.stale()
        self.selection = Selection()
        self.current: Item | None = None
        self._manifest = project.manifest

    @property
    def is_behind(self) -> bool:
        """A job has changed the project since the last `changed`."""
        return self.project.manifest is not self._manifest

    def refresh(self) -> None:
        """Announce whatever has been written to the project since the last time."""
        stale = self.project.stale()
        if not self.is_behind and stale == self.stale:
            return
        self._manifest, self.stale = self.project.manifest, stale
        before = self.current
        self.current = self.project.get(before.name) if before else None
        self.changed.emit()
        if self.current != before:
            self.current_changed.emit()
        if self.selection.item and not self.project.get(self.selection.item):
            self.select(None)

    def rename(self, old: str, wanted: str) -> None:
        """No job may be running."""
        selection, current = self.selection, self.current
        self.select(None)  # A form saves what was typed, under the name that it knows.
        self.renaming.emit()
        new = rename(self.project, old, wanted).name
        if current and current.name == old:
            self.current = current.model_copy(update={"name": new, "identity": ""})
        self.renamed.emit(old, new)
        self.refresh()
        self.select(new if selection.item == old else selection.item, selection.ids)

    def restyle(self, name: str, layer: Layer) -> None:
        self.project.replace_layer(name, layer)
        self.restyled.emit(name, layer)
        self.refresh()

    def latest(self, *kinds: str) -> Item | None:
        """The item of these kinds that steps take by default."""
        return next(iter(Need(kinds=kinds).find(self.project.items)), None)

    def show(self, name: str) -> None:
        """Put an item on the map and in the results."""
        self.refresh()
        self.shown.emit(name)
        self.set_current(name)

    def set_current(self, name: str | None) -> None:
        item = self.project.get(name) if name else None
        if item != self.current:
            self.current = item
            self.current_changed.emit()

    def select(self, name: str | None, ids: Iterable[int] = ()) -> None:
        chosen = frozenset(map(int, ids))
        selection = Selection(name, chosen) if name and chosen else Selection()
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def say(self, text: Words) -> None:
        """A passing remark, for the status bar."""
        self.said.emit(str(text))
