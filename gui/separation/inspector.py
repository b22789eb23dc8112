"""What the panels on source and runout share: the inventory, the slider and the landslide in hand."""

import shapely
from PySide6.QtCore import QObject, Signal

from engine.editing.workbench import Workbench
from engine.errors import ScarplineError
from engine.project import Item
from engine.separation.closeup import Closeup
from engine.text import tr
from engine.workflow.given_sources import corrections_in_force
from engine.workflow.kinds import INVENTORY, PARTS, SOURCES, STATED_KINDS
from engine.workflow.runner import DEFAULT_SEED, run_step
from gui.jobs import Job
from gui.threads import Latest
from gui.workspace import Workspace


class Inspector(QObject):
    """It reads nothing by itself: each panel calls `update` while it is shown."""

    changed = Signal()
    """The inventory was read, the slider moved or the landslide in hand has a new close-up."""

    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws.session)
        self._ws = ws
        self.bench: Workbench | None = None
        self.closeup: Closeup | None = None
        self.landslide: int | None = None
        """The id of the landslide that `closeup` shows."""
        self.error: ScarplineError | None = None
        self.chosen_inventory: str | None = None
        self.slider, self.learn = 0, True
        if (parts := ws.session.latest(PARTS.name)) and parts.recipe:
            settings = parts.recipe.settings
            self.chosen_inventory = settings["inventory"]
            self.slider, self.learn = settings["source_size"], settings["learn"]
        self._read_from: tuple[object, ...] = ()
        self._wanted: tuple[object, ...] = ()
        self._reading, self._looking = Latest(self), Latest(self)
        self._splitting: Job | None = None

    @property
    def inventory(self) -> Item | None:
        return self._ws.project.get(self.chosen_inventory or "") or self._ws.session.latest(INVENTORY.name)

    @property
    def parts(self) -> Item | None:
        """The latest split of that inventory."""
        splits = [item for item in PARTS.items(self._ws.project) if self._is_about_inventory(item)]
        return splits[-1] if splits else None

    def update(self) -> None:
        project, inventory, learn = self._ws.project, self.inventory, self.learn
        corrections = corrections_in_force(project, inventory.name if inventory else None)
        items = (
            inventory,
            *(item for item, _ in corrections),
            *SOURCES.items(project),
            *STATED_KINDS.items(project),
        )
        if (state := (*(item and item.identity for item in items), learn)) != self._read_from:
            same_inventory, self._read_from = state[:1] == self._read_from[:1], state
            if not same_inventory:
                self._reading.cancel()
                self._show(None)
            if inventory:
                self._reading.run(
                    lambda progress: Workbench.load(project, inventory.name, learn, progress),
                    self._show,
                    lambda error: self._show(None, error),
                )
        self._look()

    def set_slider(self, value: int) -> None:
        if value != self.slider:
            self.slider = value
            self.changed.emit()

    def select(self, landslide: int, *, zoom: bool = True) -> None:
        item = self.parts or self.inventory
        if item and self.bench and landslide in self.bench.ids:
            self._ws.session.select(item.name, [landslide])
            if zoom:
                self._ws.canvas.zoom_to(self.bench.outlines[self.bench.ids.get_loc(landslide)].bounds, 0.3)

    def split_again(self) -> None:
        """Bring the split up to date with the examples, in place of any such run that is under way."""
        project, inventory, parts = self._ws.project, self.inventory, self.parts
        if not inventory:
            return
        self.stop_splitting()
        recipe = parts.recipe if parts else None
        values = {"inventory": inventory.name, "source_size": self.slider, "learn": self.learn}
        name, seed = (recipe.name, recipe.seed) if recipe else (None, DEFAULT_SEED)
        self._splitting = self._ws.jobs.start(
            tr("Source and runout"),
            lambda progress: run_step(project, "separate", values, name=name, seed=seed, progress=progress),
            lambda items: self._ws.session.show(items[0].name),
        )

    def stop_splitting(self) -> None:
        if self._splitting:
            self._splitting.cancel()

    def _is_about_inventory(self, item: Item) -> bool:
        made_from = item.recipe.settings.get("inventory") if item.recipe else None
        return self.inventory is not None and self.inventory.name in (item.name, item.about, made_from)

    def _selected(self) -> int | None:
        selection, click = self._ws.session.selection, self._ws.canvas.last_click
        item = self._ws.project.get(selection.item or "")
        if not self.bench or not item or len(selection.ids) != 1:
            return None
        if SOURCES.holds(item) and click:
            # A mapped source lies on top of its landslide, and takes the click that was meant for it.
            return next(iter(self.bench.crossed_by(shapely.Point(click))), None)
        (number,) = selection.ids
        return number if self._is_about_inventory(item) and number in self.bench.ids else None

    def _show(self, bench: Workbench | None, error: ScarplineError | None = None) -> None:
        self.bench, self.error = bench, error
        self._look()
        self.changed.emit()

    def _look(self) -> None:
        bench, landslide, slider = self.bench, self._selected(), self.slider
        if (bench, landslide, slider) == self._wanted:
            return
        self._wanted = bench, landslide, slider

        def show(closeup: Closeup | None) -> None:
            self.landslide, self.closeup = landslide, closeup
            self.changed.emit()

        if bench and landslide is not None:
            self._looking.run(
                lambda _: bench.close_up(landslide, slider), show, lambda error: self._show(None, error)
            )
        else:
            self._looking.cancel()
            show(None)
