"""A model's factors, ticked by their titles."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker

from engine.project import Project
from engine.terrain.catalogue import FACTORS
from engine.text import tr
from engine.training.edited import edit_of, originals, title_for
from engine.training.inputs import TERRAIN_FACTORS, terrain_name
from engine.training.settings import FactorSet
from engine.workflow.settings import Setting
from gui.editors import ListEditor


class FactorTicks(ListEditor):
    """While exactly the usual ones are ticked, its value is empty: automatic."""

    shows_unset = True

    def __init__(self, setting: Setting, project: Project) -> None:
        self._project = project
        self._usual: Collection[str] = ()
        self._titles: Mapping[str, str] = {}
        super().__init__(setting)

    @property
    def ticked(self) -> tuple[str, ...]:
        return super().value()

    def offer(self, choices: Sequence[Any]) -> None:
        """The form knows only the items that exist. `follow` also offers those that training would make."""

    def follow(self, factor_set: FactorSet) -> None:
        project, items = self._project, originals(self._project)
        terrain = {name: name for name in FACTORS if not project.get(name)}
        terrain |= {own: item.name for item in items if (own := terrain_name(item))}
        added = [item.name for item in items if not terrain_name(item)]
        names = [*added, *(terrain[name] for name in FACTORS if name in terrain)]
        edited = {name for name in names if edit_of(project, name)}
        usual = {*added, *edited, *(terrain[name] for name in TERRAIN_FACTORS[factor_set] if name in terrain)}
        titles = {name: title_for(project, name) for name in names}
        titles |= {name: tr("{factor} (edited)", factor=titles[name]) for name in edited}
        if (titles, usual) != (self._titles, self._usual):
            before, self._titles, self._usual = self.value(), titles, usual
            self._setting = replace(self._setting, labels=titles)
            self._fill(names, before)

    def value(self) -> Any:
        return () if set(self.ticked) == set(self._usual) else self.ticked

    def set_value(self, value: Any) -> None:
        items = [(name, self._project.get(name)) for name in value or self._usual]
        self.tick([item.supersedes[0] if item and item.supersedes else name for name, item in items])

    def tick(self, names: Collection[str]) -> None:
        with QSignalBlocker(self):
            super().set_value(names)
        self.changed.emit()
