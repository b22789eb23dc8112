"""State which landslides are slides, flows and falls."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from engine.editing.movements import by_field, current_or_proposed, possible_fields, state_kinds
from engine.errors import ScarplineError
from engine.inventory.movements import LABELS, MOVEMENTS, NO_KIND
from engine.io.vector import read_fields
from engine.progress import Progress
from engine.text import Words, number, tr
from engine.workflow.kinds import INVENTORY, STATED_KINDS
from engine.workflow.kinds.movements import StatedKinds
from engine.workflow.movements import is_stated, statement_about
from gui.panels import Panel
from gui.threads import Latest
from gui.widgets import ComboBox, Expander, ItemBox, button, clear_layout, column, label, labelled, row
from gui.workspace import Workspace

FIELD = "field:"


class MovementPanel(Panel):
    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws)
        self.fold = Expander(tr("Kinds of movement"))
        self.inventory, self.source = ItemBox([INVENTORY.name]), ComboBox()
        self.boxes: dict[str, ComboBox] = {}
        """The kind of each value of the chosen field."""
        self.button, self.state = button(tr("Use these kinds"), self._keep), label(role="muted")
        self._inventory_row, values = labelled(tr("Inventory"), self.inventory), QWidget()
        self._values = column(values, spacing=4)
        for widget in (
            label(tr("Slides, flows and falls each get their own split, reach and model."), "muted"),
            self._inventory_row,
            labelled(tr("Kind"), self.source),
            values,
            row(self.button, self.state),
        ):
            self.fold.body.addWidget(widget)
        self.body.addWidget(self.fold)
        self._fields: dict[str, dict[str, int]] = {}
        self._shown, self._reading = StatedKinds(), Latest(self)
        self._read_from: tuple[str, ...] = ()
        self.inventory.currentIndexChanged.connect(self.refresh)
        self.source.currentIndexChanged.connect(self._show_values)
        self.source.activated.connect(self._touch)
        self._is_touched = False

    def advance(self, proceed: Callable[[], None]) -> None:
        """Next keeps what the user chose, but not a proposal that they left alone."""
        if not self._is_touched or self._keep():
            proceed()

    def _touch(self) -> None:
        self._is_touched = True

    def refresh(self) -> None:
        project = self.ws.project
        self.inventory.fill(project)
        self._inventory_row.setVisible(self.inventory.count() > 1)
        item = project.get(self.inventory.name() or "")
        self.setEnabled(item is not None)
        state = tuple(one.identity for one in (item, *STATED_KINDS.items(project)) if one)
        if not item or state == self._read_from:
            return
        self._read_from = state
        self.button.setEnabled(False)

        def read(progress: Progress) -> tuple[dict[str, dict[str, int]], StatedKinds]:
            table = read_fields(project.path(item), progress=progress)
            return possible_fields(table), current_or_proposed(project, item.name, table)

        self._reading.run(read, lambda found: self._show(*found), self.problem.show_error)

    def _show(self, fields: dict[str, dict[str, int]], shown: StatedKinds) -> None:
        self._fields, self._shown, self._is_touched = fields, shown, False
        choices: dict[str, Words] = {
            NO_KIND: tr("Not stated"),
            "slide": tr("All are slides"),
            "flow": tr("All are flows"),
            "fall": tr("All are falls"),
        }
        choices |= {FIELD + name: tr("By the field {field}", field=name) for name in fields}
        self.source.set_choices(choices)
        self.source.setCurrentIndex(max(0, self.source.findData(shown.whole or FIELD + (shown.field or ""))))
        self._show_values()
        if shown.field or shown.whole:
            self.fold.set_open(True)

    def _show_values(self) -> None:
        clear_layout(self._values)
        self.boxes, field = {}, self._field()
        start = self._shown if self._shown.field == field else StatedKinds()
        for value, count in self._fields[field].items() if field else ():
            box = self.boxes[value] = ComboBox()
            box.set_choices(LABELS, start.kind_of(value) or NO_KIND)
            box.currentIndexChanged.connect(self._show_state)
            box.activated.connect(self._touch)
            self._values.addWidget(labelled(f"{value} ({number(count)})", box))
        self._show_state()

    def _field(self) -> str | None:
        chosen = self.source.currentData() or ""
        return chosen.removeprefix(FIELD) if chosen.startswith(FIELD) else None

    def _chosen(self) -> StatedKinds | None:
        if field := self._field():
            given = {value: box.currentData() or None for value, box in self.boxes.items()}
            return by_field(self._fields, field, given, self._shown)
        whole = self.source.currentData()
        return StatedKinds(whole=whole) if whole in MOVEMENTS else None

    def _show_state(self) -> None:
        project, name = self.ws.project, self.inventory.name() or ""
        item, chosen = statement_about(project, name), self._chosen()
        differs = chosen != (STATED_KINDS.read(item) if item else None)
        self.button.setEnabled(differs)
        if not item and is_stated(project, name):
            self.state.setText(tr("It uses the kinds of movement of the inventories that it was made from."))
        else:
            self.state.setText(tr("Not in use yet.") if differs else tr("In use.") if chosen else "")

    def _keep(self) -> bool:
        self.problem.clear()
        try:
            state_kinds(self.ws.project, self.inventory.name() or "", self._chosen())
        except ScarplineError as error:
            self.problem.show_error(error)
            return False
        self._is_touched = False
        self.session.refresh()
        return True
