"""Take in a colleague's edits to a copy of an inventory, and undo that, in this session or a later one."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely
from pydantic import BaseModel, ConfigDict

from engine.editing.editor import Editor, Reversal, Transfer
from engine.errors import InputError, ProjectError
from engine.inventory.copies import Choice, CopiesCompared, Copy, compare
from engine.inventory.edits import Feature
from engine.inventory.history import fingerprint, parts
from engine.io.geopackage import NUMBER_KINDS
from engine.project import Item, Project
from engine.project.items import digest
from engine.project.safe_writes import replace_file
from engine.text import listed_ids, quoted, tr
from engine.workflow.kinds import INVENTORY
from engine.workflow.opening import open_project

FEW_MOVED, MOVED_SHARE = 5, 0.5
"""So many landslides of a true copy may have been moved right off their place."""


class _Undo(BaseModel):
    """What a merge replaced. Its file is named after the last edit that it added to the history."""

    model_config = ConfigDict(ser_json_inf_nan="constants")

    marks: list[tuple[str, int]]
    before: dict[int, tuple[str, dict[str, str | int | float], dict[str, str]] | None]
    """Each shape as WKB, its values, and its binary values. Bytes are hexadecimal."""
    after: dict[int, str]
    follows: str
    restores: str
    drops: tuple[str, ...]


@dataclass(frozen=True)
class Merge:
    """Two copies, compared. Nothing is changed until `edit` is applied."""

    mine: Editor
    theirs: Editor
    comparison: CopiesCompared

    @property
    def left_out(self) -> list[str]:
        """What else they imported or drew that my project does not hold in that form."""
        held = {item.identity for item in self.mine.project.items}
        return [
            item.name
            for item in self.theirs.project.items
            if not item.recipe and item.identity not in held and item.name != self.theirs.item.name
        ]

    def edit(self, editor: Editor, choices: Mapping[int, Choice]) -> Transfer:
        """Also copies their photos in, and saves what an undo needs."""
        if editor.item.identity != self.mine.item.identity:
            raise InputError(
                tr("'{name}' has changed since the copies were compared.", name=editor.item.name),
                tr("Merge again."),
            )
        self._check(choices)
        if undecided := [each.id for each in self.comparison.conflicts if each.id not in choices]:
            raise InputError(
                tr(
                    "Nothing was merged, because these landslides need a decision: {ids}.",
                    ids=listed_ids(undecided),
                ),
                tr("Choose whose version of each to keep."),
            )
        merged, entries = self.comparison.merged(choices, editor.author)
        kinds = self.theirs.fields | editor.fields
        names = {name.casefold(): name for name in (*self.theirs.fields, *editor.fields)}
        changed = {id_: feature and _respelt(feature, names, kinds) for id_, feature in merged.items()}
        identity = secrets.token_hex(10) if changed else editor.item.identity
        if entries:
            brought = {name for feature in changed.values() if feature for name in feature.values}
            undo = _Undo(
                marks=[entry.mark for entry in entries],
                before={id_: _packed(editor.features.get(id_)) for id_ in changed},
                after={id_: _state(feature) for id_, feature in changed.items()},
                follows=identity,
                restores=editor.item.identity,
                drops=tuple(brought - editor.fields.keys()),
            )
            with editor.project.writing():
                self._copy_photos(editor.path.parent)
                replace_file(_undo_path(editor, entries[-1].edit), undo.model_dump_json().encode())
        return Transfer(
            tr("Merge a colleague's copy"), changed, entries=entries, kinds=kinds, identity=identity
        )

    def _check(self, choices: Mapping[int, Choice]) -> None:
        offered = {each.id: each.choices for each in self.comparison.conflicts}
        for id_, choice in choices.items():
            if id_ not in offered:
                raise InputError(tr("Landslide {id} is not in conflict.", id=id_), tr("Leave it out."))
            if choice not in offered[id_]:
                raise InputError(
                    tr("Only one copy has landslide {id}.", id=id_), tr("Choose yours or theirs.")
                )

    def _copy_photos(self, folder: Path) -> None:
        for each in (*self.comparison.changes, *self.comparison.conflicts):
            for photo in (
                self.theirs.photos(each.their_id) if each.theirs and each.their_id is not None else ()
            ):
                if not (folder / photo.name).exists():
                    replace_file(folder / photo.name, photo.read_bytes())


def own_inventory(project: Project, name: str | None) -> Item:
    """The inventory to merge into. It need not be named if there is only one."""
    own = [item for item in INVENTORY.items(project) if not item.recipe]
    if len(found := [item for item in own if name in (None, item.name)]) == 1:
        return found[0]
    raise InputError(
        tr("Choose an imported or drawn inventory to merge into."),
        tr("Choose one of: {names}.", names=quoted(item.name for item in own))
        if own
        else tr("Add one first."),
        field="inventory",
    )


def compare_copies(project: Project, name: str, source: Path | None, their_name: str | None = None) -> Merge:
    """With an inventory of the project at `source`, which is only read, or else with another of this project."""
    item, other = own_inventory(project, name), open_project(source, read_only=True) if source else project
    if other.grid.crs != project.grid.crs:
        raise InputError(
            tr(
                "{folder} has another coordinate system, so it is not a copy of this project.",
                folder=other.folder,
            ),
            tr("Export its inventory, add that file here, and merge with it."),
        )
    offered = [
        each for each in INVENTORY.items(other) if other.path(each).resolve() != project.path(item).resolve()
    ]
    twins = [each for each in offered if each.id == item.id and not their_name]
    if not (found := twins or [each for each in offered if each.name == (their_name or name)]):
        raise InputError(
            tr("{folder} has no other copy of '{name}'.", folder=other.folder, name=name),
            tr("Choose your colleague's copy of the project."),
            field="copy",
        )
    mine, theirs = Editor(project, name), Editor(other, found[0].name)
    copies = (
        Copy(each.features, list(each.journal.entries.values()), each.last_id) for each in (mine, theirs)
    )
    shares_history = found[0].id == item.id
    if not shares_history:
        _require_same_numbers(mine, theirs)
    return Merge(mine, theirs, compare(*copies, shares_history=shares_history))


def has_been_merged(project: Project, name: str) -> bool:
    """Quick, since it reads no history. The merge may have been undone since."""
    return any(project.item_folder(project[name]).glob("merge-*.json"))


def undo_merge(editor: Editor) -> Reversal:
    """The edit that takes back the latest merge. Later edits of other landslides stay."""
    if not (path := _last_merge(editor)):
        raise InputError(
            tr("'{name}' has no merge to undo.", name=editor.item.name), tr("Nothing was changed.")
        )
    try:
        undo = _Undo.model_validate_json(path.read_bytes())
        before = {id_: packed and _unpacked(*packed) for id_, packed in undo.before.items()}
        withdrawn = [editor.journal.entries[mark] for mark in undo.marks]
    except (OSError, KeyError, ValueError, shapely.errors.GEOSException) as error:
        raise ProjectError(tr("{path} is damaged.", path=path), tr("Restore it from a backup.")) from error
    if edited := [id_ for id_, state in undo.after.items() if _state(editor.features.get(id_)) != state]:
        raise InputError(
            tr(
                "These landslides were edited after the merge, and those edits would be lost: {ids}.",
                ids=listed_ids(edited),
            ),
            tr("Undo those edits first."),
        )
    return Reversal(
        tr("Undo the last merge"),
        before,
        withdrawn=withdrawn,
        identity=None if before else editor.item.identity,
        follows=undo.follows,
        restores=undo.restores,
        drops=undo.drops,
    )


def _require_same_numbers(mine: Editor, theirs: Editor) -> None:
    """Landslides are paired by number. A shapefile loses the numbers, and its import gives new ones."""
    ids = sorted(mine.features.keys() & theirs.features.keys())
    own, other = (np.array([each.features[id_].shape for id_ in ids], object) for each in (mine, theirs))
    near = shapely.dwithin(own, other, 1)
    # Both may have given one number to a new landslide.
    astray = sum(not met and mine.journal.key(id_).isdecimal() for id_, met in zip(ids, near, strict=True))
    if not near.any() or astray > max(FEW_MOVED, MOVED_SHARE * len(ids)):
        raise InputError(
            tr(
                "The two inventories use the same numbers for different landslides, so they are not copies "
                "of each other."
            ),
            tr(
                "Ask for your colleague's project, or a GeoPackage exported from it. Combine unrelated inventories."
            ),
        )


def _last_merge(editor: Editor) -> Path | None:
    saved = set(editor.path.parent.glob("merge-*.json"))
    edits = dict.fromkeys(edit for edit, _ in reversed(editor.journal.entries)) if saved else {}
    return next((path for edit in edits if (path := _undo_path(editor, edit)) in saved), None)


def _undo_path(editor: Editor, edit: str) -> Path:
    return editor.path.with_name(f"merge-{digest(edit)}.json")


def _state(feature: Feature | None) -> str:
    return digest({part: fingerprint(value) for part, value in parts(feature).items()})


def _respelt(feature: Feature, names: Mapping[str, str], kinds: Mapping[str, str]) -> Feature:
    """With the names that its fields have in my file."""
    values = {names[name.casefold()]: value for name, value in feature.values.items()}
    for name, value in values.items():
        if isinstance(value, str) and kinds[name] in NUMBER_KINDS:
            raise InputError(
                tr("{field} contains numbers in your copy, but text in theirs.", field=name),
                tr("Rename the field in one of them, in a GIS."),
            )
    return Feature(feature.shape, values)


def _packed(feature: Feature | None) -> tuple[str, dict, dict[str, str]] | None:
    if feature is None:
        return None
    binary = {name: value.hex() for name, value in feature.values.items() if isinstance(value, bytes)}
    return feature.shape.wkb_hex, {k: v for k, v in feature.values.items() if k not in binary}, binary


def _unpacked(shape: str, values: dict, binary: dict[str, str]) -> Feature:
    return Feature(
        shapely.from_wkb(shape), values | {name: bytes.fromhex(text) for name, text in binary.items()}
    )
