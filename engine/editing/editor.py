"""One inventory, surveyed area or drawing, open for editing. Its GeoPackage stays the truth."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path

import geopandas as gpd
import shapely

from engine.editing.journal import Journal, default_author
from engine.errors import InputError, ProjectError, ScarplineError
from engine.imports.photo_store import photo_path, store_photo
from engine.inventory import ID, edits
from engine.inventory.edits import Edit, Feature
from engine.inventory.fields import PHOTOS, SEPARATORS, photo_names, typed_value
from engine.inventory.history import EditEntry, new_entries, new_key, steps_between
from engine.io.geopackage import FeatureTable, open_features, settled
from engine.project import Facts, Item, Project
from engine.text import tr
from engine.workflow.kinds import AREA, INVENTORY
from engine.workflow.kinds.drawings import DrawingRecord
from engine.workflow.kinds.landslides import OwnInventoryRecord
from engine.workflow.kinds.places import AreaRecord


@dataclass(frozen=True)
class Transfer(Edit):
    """An edit that may bring its own history, as a merge of two copies does, or take that back."""

    entries: Sequence[EditEntry] = ()
    withdrawn: Sequence[EditEntry] = ()
    kinds: Mapping[str, str] = field(default_factory=dict)
    """The SQL types of the fields that it brings."""
    identity: str | None = None
    """To give to the item."""

    @property
    def is_empty(self) -> bool:
        return super().is_empty and not self.entries and not self.withdrawn


@dataclass(frozen=True)
class Reversal(Transfer):
    """The edit that takes another back. Applied straight after it, it also makes results current again."""

    follows: str = ""
    restores: str = ""
    drops: tuple[str, ...] = ()
    """The fields that the other edit brought."""


@dataclass(frozen=True)
class SavedEdit:
    """An edit that is on the disk, and what its editor holds after it."""

    reversal: Reversal
    item: Item
    features: dict[int, Feature]
    areas: dict[int, float]
    fields: dict[str, str]


class Editor:
    """Any thread may open it or `save`, one edit at a time. A step's result can be read, but not changed."""

    def __init__(self, project: Project, name: str) -> None:
        self.project, self.item = project, project[name]
        self.path = project.path(self.item)
        self.features: dict[int, Feature] = {}
        self._rows: dict[int, int] = {}
        """The file's row of each id. A deleted landslide keeps its row, for an undo to put it back."""
        with open_features(self.path) as table:
            self._numbered = INVENTORY.holds(self.item)
            self.fields = {name: kind for name, kind in table.fields.items() if not self._is_id(name)}
            for row, shape, values in table.read():
                id_ = values.pop(ID, None) if self._numbered else row
                if id_ is None or id_ in self._rows:
                    raise ProjectError(
                        tr(
                            "Another program left rows of '{name}' without a {field} of their own.",
                            name=name,
                            field=ID,
                        ),
                        tr("Import {path} as a new inventory, which numbers them.", path=self.path),
                    )
                self._rows[id_], self.features[id_] = row, Feature(shape or shapely.Polygon(), values)
            self._stamp = self._file_stamp()
        shapes = [feature.shape for feature in self.features.values()]
        self.areas = dict(zip(self.features, shapely.area(shapes).tolist(), strict=True))
        self.journal, self.author = Journal(self.path.parent), default_author()
        self.last_id = max([self._highest_used(), *self._rows, *self.journal.latest])
        self._last_row = max(self._rows.values(), default=0)
        self._tree, self._tree_ids = shapely.STRtree(shapes), list(self.features)
        self._indexed = dict(zip(self.features, shapes, strict=True))
        self._reshaped: set[int] = set()
        """The ids whose shapes are not those in the tree, which cannot be changed."""

    def for_copy(self, item: Item) -> "Editor":
        """The editor of an `editable_copy` just made, without reading it again unless its fields differ."""
        twin = copy.copy(self)
        twin.item, twin.path = item, self.project.path(item)
        with open_features(twin.path) as table:
            is_same = self.fields.keys() <= table.fields.keys()
            twin._stamp = twin._file_stamp()
        twin.features, twin._rows, twin._reshaped = self.features.copy(), self._rows.copy(), set()
        twin.journal = Journal(twin.path.parent)
        return twin if is_same else Editor(self.project, item.name)

    @property
    def is_current(self) -> bool:
        """False once the item was replaced or removed, or its file changed by another program."""
        found = self.project.get(self.item.name)
        same = found is not None and (found.id, found.identity) == (self.item.id, self.item.identity)
        return same and self._stamp == self._file_stamp()

    def apply(self, edit: Edit) -> Reversal:
        return self.take_in(self.save(edit))

    def take_in(self, saved: SavedEdit) -> Reversal:
        """It must follow each `save`, in the thread that reads the editor."""
        self.item, self.fields = saved.item, saved.fields
        self.features, self.areas = saved.features, saved.areas
        for id_ in saved.reversal.changed:
            if (feature := self.features.get(id_)) and feature.shape is not self._indexed.get(id_):
                self._reshaped.add(id_)
            else:
                self._reshaped.discard(id_)
        return saved.reversal

    def save(self, edit: Edit) -> SavedEdit:
        """Write an edit, or raise and leave everything as it was."""
        changed = self._with_ids(edit)
        before, fields = self.item, self.fields
        old = {id_: self.features.get(id_) for id_ in changed}
        shapes = {id_: feature.shape for id_, feature in changed.items() if feature}
        areas = self.areas | dict(zip(shapes, shapely.area(list(shapes.values())).tolist(), strict=True))
        for id_ in (id_ for id_, feature in changed.items() if feature is None):
            del areas[id_]
        exact = edit if isinstance(edit, Reversal) and edit.follows == before.identity else None
        given = edit if isinstance(edit, Transfer) else Transfer(edit.title)
        entries = given.entries if given.entries or given.withdrawn else self._entries(edit, old, changed)
        identity = {"identity": given.identity} if given.identity else {}
        # A job that sees the new identity must not read the old file, so readers wait for both.
        with self.project.writing(), settled(self.path):
            try:
                with (
                    self.journal.adding(entries, given.withdrawn),
                    open_features(self.path, write=True) as table,
                ):
                    self._write(table, changed, old, exact.drops if exact else (), given.kinds)
                    record = self._record_after(changed, areas) if changed else None
                    revised = self.project.revise(before.name, record, **identity)
            except (ScarplineError, OSError):
                with suppress(ScarplineError):
                    if self.project[before.name] != before:
                        self.project.revise(before.name, **{k: v for k, v in before if k != "name"})
                self._stamp = self._file_stamp()
                raise
            self._stamp = self._file_stamp()
        features = self.features.copy()
        for id_, feature in changed.items():
            if feature:
                features[id_] = feature
            else:
                del features[id_]
        if exact:
            # Only now that the file is as it was then. Should this fail, results just stay out of date.
            with suppress(ProjectError):
                revised = self.project.revise(before.name, identity=exact.restores)
        now = {name: kind for name, kind in table.fields.items() if not self._is_id(name)}
        reversal = Reversal(
            edit.title,
            old,
            entries=given.withdrawn,
            withdrawn=given.entries,
            kinds=fields,
            follows=revised.identity,
            restores=before.identity,
            drops=tuple(name for name in now if name not in fields),
        )
        return SavedEdit(reversal, revised, features, areas, now)

    def touching(self, shape: shapely.Geometry) -> list[int]:
        """The ids of the features that meet a shape, the smallest feature first."""
        near = {self._tree_ids[index] for index in self._tree.query(shape)} | self._reshaped
        ids = [id_ for id_ in near if id_ in self.features]
        meets = shapely.intersects(shape, [self.features[id_].shape for id_ in ids])
        return sorted(compress(ids, meets), key=lambda id_: (self.areas[id_], id_))

    def field_named(self, wanted: str) -> str:
        """The file ignores case, so the form's `date` is the user's `DATE`."""
        return next((name for name in self.fields if name.casefold() == wanted.casefold()), wanted)

    def typed(self, ids: Iterable[int], field: str, text: str) -> Edit:
        """The edit that puts what a user typed into a field of these landslides."""
        field = self.field_named(field)
        value = typed_value(field, self.fields.get(field, "TEXT"), text)
        return edits.set_value(self.features, ids, field, value)

    def photos(self, id_: int) -> list[Path]:
        return list(filter(None, (photo_path(self.path.parent, name) for name in self._photo_names(id_))))

    def with_photos(self, id_: int, added: Sequence[Path] = (), removed: Sequence[str] = ()) -> Edit:
        """Copy photos in, and return the edit that lists them. Removed ones stay on the disk, for an undo."""
        with self.project.writing():
            names = [*self._photo_names(id_), *(store_photo(file, self.path.parent) for file in added)]
        kept = SEPARATORS[PHOTOS].join(name for name in dict.fromkeys(names) if name not in removed)
        return self.typed([id_], PHOTOS, kept)

    def table(self, ids: Iterable[int]) -> gpd.GeoDataFrame:
        chosen = {id_: self.features[id_] for id_ in ids}
        values = {name: [feature.values.get(name) for feature in chosen.values()] for name in self.fields}
        shapes = gpd.array.from_shapely([feature.shape for feature in chosen.values()])
        return gpd.GeoDataFrame({ID: list(chosen), **values, "geometry": shapes})

    def _with_ids(self, edit: Edit) -> dict[int, Feature | None]:
        if self.item.recipe:
            raise InputError(
                tr(
                    "'{name}' is the result of a step. Running the step again would replace your edits.",
                    name=self.item.name,
                ),
                tr("Edit a copy."),
            )
        if not self.is_current:
            raise ProjectError(
                tr("'{name}' was changed elsewhere, so this edit was not saved.", name=self.item.name),
                tr("Repeat the edit."),
            )
        changed = dict(edit.changed)
        # A merge, or its undo in a later session, chooses its own ids.
        for id_ in sorted(changed.keys() - self._rows.keys()):
            self.last_id, self._last_row = max(self.last_id, id_), self._last_row + 1
            self._rows[id_] = self._last_row
        for feature in edit.added:
            self.last_id += 1
            self._last_row = self._last_row + 1 if self._numbered else self.last_id
            self._rows[self.last_id], changed[self.last_id] = self._last_row, feature
        if AREA.holds(self.item) and not any({**self.features, **changed}.values()):
            raise InputError(
                tr("A surveyed area cannot be left empty."),
                tr("Remove '{name}' from the project instead.", name=self.item.name),
            )
        return changed

    def _entries(
        self, edit: Edit, old: dict[int, Feature | None], changed: dict[int, Feature | None]
    ) -> list[EditEntry]:
        if not self._numbered:
            return []
        keys = {id_: self.journal.key(id_) if id_ in edit.changed else new_key() for id_ in changed}
        return new_entries(((keys[i], i, steps_between(old[i], changed[i])) for i in changed), self.author)

    def _write(
        self,
        table: FeatureTable,
        changed: dict[int, Feature | None],
        old: dict[int, Feature | None],
        drops: tuple[str, ...],
        kinds: Mapping[str, str],
    ) -> None:
        for name in dict.fromkeys(name for feature in changed.values() if feature for name in feature.values):
            if name not in table.fields:
                table.add_field(name, kinds.get(name, "TEXT"))
        # A new value is set in place, which spares the spatial index; any other row is written anew.
        in_place = {
            id_: (was.values, new.values)
            for id_, new in changed.items()
            if new and (was := old[id_]) and was.shape is new.shape
        }
        for name in table.fields:
            pairs = ((id_, was.get(name), new.get(name)) for id_, (was, new) in in_place.items())
            table.update(name, [(new, self._rows[id_]) for id_, was, new in pairs if was != new])
        moved = [id_ for id_ in changed if id_ not in in_place]
        table.delete(self._rows[id_] for id_ in moved if old[id_])
        for id_ in moved:
            if feature := changed[id_]:
                numbered = {ID: id_} if self._numbered else {}
                table.insert(self._rows[id_], feature.shape, {**feature.values, **numbered})
        for name in drops:
            table.drop_field(name)
        table.update_extent(
            [feature.shape for id_ in moved for feature in (old[id_], changed[id_]) if feature]
        )

    def _highest_used(self) -> int:
        if self.item.recipe:
            return 0
        record = self._own_record()
        # The rows that an import set aside have used up their numbers too.
        set_aside = () if isinstance(record, DrawingRecord) else record.set_aside.values()
        return max([record.last_id, *(id_ for ids in set_aside for id_ in ids)])

    def _own_record(self) -> OwnInventoryRecord | AreaRecord | DrawingRecord:
        if self._numbered:
            return self.item.read(OwnInventoryRecord)
        return AREA.read(self.item) if AREA.holds(self.item) else self.item.read(DrawingRecord)

    def _record_after(self, changed: dict[int, Feature | None], areas: dict[int, float]) -> Facts:
        if self._numbered:
            sizes = list(areas.values())
            count, points = len(sizes), sizes.count(0.0)
            facts = {
                "count": count,
                "polygons": count - points,
                "points": points,
                "area_km2": sum(sizes) / 1e6,
            }
        else:
            shapes = [feature.shape for feature in {**self.features, **changed}.values() if feature]
            if AREA.holds(self.item):
                facts = {"area_km2": float(shapely.union_all(shapes).area) / 1e6}
            else:
                facts = {"count": len(shapes), "length_m": float(sum(shape.length for shape in shapes))}
        return self._own_record().model_copy(update=facts | {"last_id": self.last_id})

    def _photo_names(self, id_: int) -> list[str]:
        return photo_names(self.features[id_].values.get(self.field_named(PHOTOS)))

    def _is_id(self, field: str) -> bool:
        return self._numbered and field == ID

    def _file_stamp(self) -> tuple[int, ...]:
        """While QGIS has the file open, its edits gather in a log beside it."""
        stamp: list[int] = []
        for path in (self.path, self.path.with_name(f"{self.path.name}-wal")):
            with suppress(OSError):
                status = path.stat()
                stamp += [status.st_size, status.st_mtime_ns] if status.st_size else []
        return tuple(stamp)
