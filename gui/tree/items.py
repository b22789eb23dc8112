"""The project's items by group, with a tick for each layer that is on the map."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent
from PySide6.QtWidgets import QMenu, QTreeWidget, QTreeWidgetItem

from engine.project import Item
from engine.text import Words, tr
from engine.workflow.kinds import DEM, FACTOR, Group, kind_of
from engine.workflow.registry import describe
from gui import theme
from gui.canvas import Canvas
from gui.commands import ItemCommands
from gui.session import Session
from gui.tree.rename import RenameDialog
from gui.tree.style import StyleDialog
from gui.widgets import plain_tip

KEY = Qt.ItemDataRole.UserRole
BRANCH = KEY + 1
"""What a node is remembered by, as open or closed."""
TERRAIN_FACTORS = "terrain factors"


@dataclass(frozen=True)
class _Action:
    text: Words
    act: Callable[[Item], object]
    when: Callable[[Item], object]
    icon: str | None


class ProjectTree(QTreeWidget):
    def __init__(self, session: Session, canvas: Canvas, commands: ItemCommands) -> None:
        super().__init__()
        self._session, self._canvas, self._commands = session, canvas, commands
        self._actions: list[_Action] = []
        self._nodes: dict[tuple[str, str | None], QTreeWidgetItem] = {}
        self._opened: dict[str, bool] = {}
        self.setProperty("role", "plain")
        self.setAccessibleName(tr("Project"))
        self.setHeaderHidden(True)
        self.setIndentation(13)
        self.setUniformRowHeights(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._pop_up)
        self.itemChanged.connect(self._ticked)
        self.itemClicked.connect(self._chosen)
        self.itemActivated.connect(self._chosen)
        self.itemExpanded.connect(self._remember)
        self.itemCollapsed.connect(self._remember)
        self._just_ticked = False
        session.changed.connect(self.rebuild)
        session.current_changed.connect(self._follow_current)
        canvas.layers.changed.connect(self._show_ticks)
        theme.theme_changed().connect(self.rebuild)
        self.rebuild()

    def add_action(
        self,
        text: Words,
        act: Callable[[Item], object],
        when: Callable[[Item], object] = lambda item: True,
        icon: str | None = None,
    ) -> None:
        self._actions.append(_Action(text, act, when, icon))

    def node(self, name: str, file: str | None = None) -> QTreeWidgetItem:
        return self._nodes[name, file]

    def rename(self, item: Item) -> None:
        RenameDialog(self, self._session, self._commands, item.name).open()

    def restyle(self, name: str, file: str | None = None) -> None:
        if not self._canvas.layers.is_visible(name, file):
            self._canvas.layers.present(name, file)
        for earlier in self.findChildren(StyleDialog):
            earlier.close()
        dialog = StyleDialog(self, self._session, self._canvas.layers, name, file)
        dialog.adjustSize()
        # Over the wizard, so that the map stays in view.
        corner = self.window().geometry().topRight()
        dialog.move(corner + QPoint(-dialog.width() - 12, 90))
        dialog.show()

    def menu_for(self, item: Item, file: str | None = None) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        actions = (
            _Action(
                tr("Zoom to"),
                lambda item: self._canvas.zoom_to_item(item.name),
                lambda item: item.layers,
                "target",
            ),
            _Action(
                tr("Update"),
                lambda item: self._commands.update(item.name),
                lambda item: item.name in self._session.stale,
                "refresh",
            ),
            _Action(
                tr("Style…"), lambda item: self.restyle(item.name, file), lambda item: item.layers, "legend"
            ),
            _Action(tr("Rename…"), self.rename, lambda item: True, "edit"),
            *self._actions,
            _Action(
                tr("Remove…"),
                lambda item: self._commands.remove(item.name),
                lambda item: not DEM.holds(item),
                "remove",
            ),
        )
        for action in actions:
            if action.when(item):
                entry = menu.addAction(str(action.text), partial(action.act, item))
                if action.icon:
                    entry.setIcon(theme.icon(action.icon))
        return menu

    def rebuild(self) -> None:
        scrolled = self.verticalScrollBar().value()
        self.blockSignals(True)
        self.clear()
        self._nodes = {}
        groups = {group: _heading(group) for group in Group}
        terrain = QTreeWidgetItem([tr("Terrain factors")])
        terrain.setData(0, BRANCH, TERRAIN_FACTORS)
        items = sorted(self._session.project.items, key=lambda item: (item.recipe is not None, item.created))
        for item in items:
            if item.layers or item.recipe or item.about is None:
                derived = FACTOR.holds(item) and item.recipe is not None and item.recipe.step == "terrain"
                self._add(terrain if derived else groups[self._group(item)], item)
        if terrain.childCount():
            groups[Group.FACTORS].addChild(terrain)
        for group in groups.values():
            if group.childCount():
                self.addTopLevelItem(group)
                group.setExpanded(self._opened.get(group.data(0, BRANCH), True))
        for node in (terrain, *self._nodes.values()):
            node.setExpanded(self._opened.get(node.data(0, BRANCH), False))
        self.blockSignals(False)
        self._show_ticks()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        self._follow_current()

    def tip(self, item: Item) -> str:
        reason = self._session.stale.get(item.name)
        state = (
            tr("Out of date. {reason}", reason=reason)
            if reason
            else describe(self._session.project, item).verdict
        )
        return plain_tip(f"{item.name}\n{state}")

    def viewportEvent(self, event: QEvent) -> bool:
        """A tip is worded only when it is wanted: wording them all would delay every change."""
        node = self.itemAt(event.pos()) if isinstance(event, QHelpEvent) else None
        if node and (item := self._item(node)) and node is self._nodes.get((item.name, None)):
            with QSignalBlocker(self):
                node.setToolTip(0, self.tip(item))
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentItem()
        if event.key() == Qt.Key.Key_Delete and (item := self._item(before)) and not DEM.holds(item):
            self._commands.remove(item.name)
            return
        if event.key() == Qt.Key.Key_F2 and (item := self._item(before)):
            self.rename(item)
            return
        super().keyPressEvent(event)
        self._just_ticked = False
        if self.currentItem() is not before:
            self._chosen(self.currentItem())

    def _group(self, item: Item) -> Group:
        """An item whose kind has no group stands with the first thing that it was made from."""
        links = item.recipe.inputs.values() if item.recipe else ()
        names = (item.about, *(name for link in links for name in link.found))
        sources = (self._session.project.get(name) for name in names if name)
        kin = (item, *(source for source in sources if source and not DEM.holds(source)))
        groups = (kind_of(other).group for other in kin)
        return next((group for group in groups if group is not Group.OTHER), Group.OTHER)

    def _add(self, parent: QTreeWidgetItem, item: Item) -> None:
        node = self._nodes[item.name, None] = QTreeWidgetItem(parent, [item.name])
        node.setData(0, KEY, (item.name, None))
        node.setData(0, BRANCH, f"item/{item.name}")
        if item.name in self._session.stale:
            node.setIcon(0, theme.icon("warning", "warning"))
            node.setForeground(0, QColor(theme.colours().warning))
        for layer in item.layers[1:]:
            child = self._nodes[item.name, layer.file] = QTreeWidgetItem(
                node, [str(layer.title or layer.file)]
            )
            child.setData(0, KEY, (item.name, layer.file))
            child.setToolTip(0, plain_tip(layer.title))

    def _show_ticks(self) -> None:
        layers = self._canvas.layers
        self.blockSignals(True)
        for key, node in self._nodes.items():
            if layers.stack.resolve(*key):
                node.setCheckState(
                    0, Qt.CheckState.Checked if layers.is_visible(*key) else Qt.CheckState.Unchecked
                )
        self.blockSignals(False)

    def _follow_current(self) -> None:
        current = self._session.current
        if (
            current
            and self._item(self.currentItem()) != current
            and (node := self._nodes.get((current.name, None)))
        ):
            group = node.parent()
            self.setCurrentItem(
                group if group.data(0, BRANCH) == TERRAIN_FACTORS and not group.isExpanded() else node
            )

    def _item(self, node: QTreeWidgetItem | None) -> Item | None:
        key = node.data(0, KEY) if node else None
        return self._session.project.get(key[0]) if key else None

    def _ticked(self, node: QTreeWidgetItem) -> None:
        name, file = node.data(0, KEY)
        self._just_ticked = True
        self._canvas.layers.set_visible(name, node.checkState(0) == Qt.CheckState.Checked, file)

    def _chosen(self, node: QTreeWidgetItem) -> None:
        ticked, self._just_ticked = self._just_ticked, False
        if not ticked and (item := self._item(node)):
            file = node.data(0, KEY)[1]
            if file:
                self._canvas.layers.present(item.name, file)
                self._session.set_current(item.name)
            else:
                self._session.show(item.name)

    def _remember(self, node: QTreeWidgetItem) -> None:
        self._opened[node.data(0, BRANCH)] = node.isExpanded()

    def _pop_up(self, position: QPoint) -> None:
        node = self.itemAt(position) or self.currentItem()
        if item := self._item(node):
            self.menu_for(item, node.data(0, KEY)[1]).popup(self.viewport().mapToGlobal(position))


def _heading(group: Group) -> QTreeWidgetItem:
    node = QTreeWidgetItem([str(group.title)])
    node.setData(0, BRANCH, f"group/{group.name}")
    node.setIcon(0, theme.icon(group.icon, "muted"))
    font = node.font(0)
    font.setBold(True)
    node.setFont(0, font)
    return node
