"""Merge a colleague's copy of an inventory."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from engine.editing.merge_wording import not_merged, summary
from engine.editing.merging import Merge, compare_copies, has_been_merged, undo_merge
from engine.project import MANIFEST_NAME
from engine.text import sentences, tr
from engine.workflow.kinds import INVENTORY
from gui import dialogs
from gui.inventory.editing import Editing
from gui.inventory.merge_review import MergeReview
from gui.panels import Panel
from gui.widgets import ComboBox, Expander, button, label, labelled, row
from gui.workspace import Workspace


class MergePanel(Panel):
    def __init__(self, ws: Workspace, editing: Editing) -> None:
        super().__init__(ws)
        self._editing, self.fold = editing, Expander(tr("Merge a colleague's copy"))
        self.mine, self.theirs = ComboBox(), ComboBox()
        self.author = QLineEdit(editing.author, placeholderText=tr("your account's name"))
        self.author.textEdited.connect(editing.set_author)
        self._compare = button(tr("Compare…"), self._start)
        self._undo = button(tr("Undo the last merge"), self._take_back)
        for widget in (
            label(
                tr(
                    "Applies their additions, changes and deletions to your inventory. You review them first."
                ),
                "muted",
            ),
            labelled(tr("Your inventory"), self.mine),
            labelled(tr("Their copy"), self.theirs),
            labelled(tr("Your name on edits"), self.author),
            row(self._compare, self._undo, None),
        ):
            self.fold.body.addWidget(widget)
        self.body.addWidget(self.fold)
        self.mine.activated.connect(self.refresh)

    def refresh(self) -> None:
        project = self.ws.project
        items = INVENTORY.items(project)
        self.mine.set_choices({item.name: item.name for item in items if not item.recipe})
        name = self.mine.currentData()
        others = {item.name: item.name for item in items if item.name != name}
        self.theirs.set_choices({None: tr("in another project"), **others})
        self._compare.setEnabled(bool(name))
        self._undo.setEnabled(bool(name) and has_been_merged(project, name))

    def _start(self) -> None:
        project, name, their_name = self.ws.project, self.mine.currentData(), self.theirs.currentData()
        source: Path | None = None
        if not their_name:
            kind = tr("Scarpline projects ({file})", file=MANIFEST_NAME)
            if not (chosen := dialogs.choose_files(self, tr("Your colleague's project"), kind)):
                return
            source = chosen[0]
        self.problem.clear()
        self.ws.jobs.start(
            tr("Comparing the copies"),
            lambda _: compare_copies(project, name, source, their_name),
            self._review,
            self.problem.show_error,
        )

    def _review(self, merge: Merge) -> None:
        comparison, name = merge.comparison, merge.mine.item.name
        if not comparison.changes and not comparison.conflicts:
            self.ws.session.say(sentences(summary(comparison), not_merged(merge.left_out)))
            return
        self._editing.ready(name)
        review = MergeReview(self, comparison, merge.left_out)

        def merged() -> None:
            self.ws.session.say(sentences(summary(comparison), tr("Ctrl+Z undoes the merge.")))
            self.refresh()

        def accept() -> None:
            choices = review.choices
            self._editing.change(name, self.problem, lambda e: merge.edit(e, choices), slow=True, then=merged)

        review.accepted.connect(accept)
        review.finished.connect(review.deleteLater)
        review.open()

    def _take_back(self) -> None:
        say = partial(self.ws.session.say, tr("The merge was undone."))
        self._editing.change(self.mine.currentData(), self.problem, undo_merge, slow=True, then=say)
