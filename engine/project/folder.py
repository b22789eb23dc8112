"""An open project."""

from __future__ import annotations

import secrets
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from engine import __version__
from engine.errors import Cancelled, InputError, LimitError, ProjectError
from engine.grid import Grid
from engine.io.files import ITEMS
from engine.progress import SILENT, Progress
from engine.project.change import Change
from engine.project.items import Facts, Item
from engine.project.manifest import (
    MANIFEST_NAME,
    PREVIOUS_NAME,
    Manifest,
    keep_previous,
    read_manifest,
    write_manifest,
)
from engine.project.outside_edits import as_edited, require_own_grid
from engine.project.safe_writes import copy_folder, explain, flush, move_or_copy, scratch_folder
from engine.project.staleness import stale_reasons
from engine.project.style import Layer
from engine.text import sentences, tr
from engine.text.phrases.project import EDITED_RESULT_KEPT

if TYPE_CHECKING:
    from filelock import BaseFileLock

WORK, RESUME, LOCK = ".work", ".resume", ".lock"
EDITED = "edited"


class Project:
    """Any thread may read it: the manifest is immutable, and each change swaps it whole."""

    def __init__(self, folder: Path, manifest: Manifest, lock: BaseFileLock | None = None) -> None:
        self.folder, self.manifest, self._lock = folder, manifest, lock
        self._writing = threading.RLock()
        self._saved: bytes | None = None
        """The project file as this writer last saw it."""
        self._ignores_method_changes = False

    @classmethod
    def open(cls, path: Path, *, read_only: bool = False) -> Self:
        """Open a project by its folder or its project file. Only one writer may have it open."""
        folder = Path(path).absolute()
        folder = folder.parent if folder.suffix.lower() == ".scarpline" and folder.is_file() else folder
        project = cls(folder, read_manifest(folder))
        project._refuse_links()
        if not read_only:
            project._lock = _take_lock(folder)
            # Another writer may have finished between the first reading and the lock.
            project.manifest, project._saved = read_manifest(folder), (folder / MANIFEST_NAME).read_bytes()
            shutil.rmtree(folder / WORK, ignore_errors=True)
        project.note_outside_edits(thorough=False)
        return project

    @classmethod
    @contextmanager
    def create(cls, folder: Path, grid: Grid, **fields: Any) -> Iterator[tuple[Self, Change]]:
        """Make a project with its first items. A failure leaves nothing behind."""
        folder = Path(folder).absolute()
        if (folder / MANIFEST_NAME).exists() or (folder / PREVIOUS_NAME).exists():
            raise InputError(
                tr("{folder} is a project already.", folder=folder),
                tr("Open it, or choose another folder."),
                field="folder",
            )
        existed = folder.exists()
        with _write_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)
        project = cls(folder, Manifest.model_construct(grid=grid, **fields), _take_lock(folder))
        try:
            with project.change() as change:
                yield project, change
        except BaseException:
            project.close()
            with suppress(OSError):
                (folder / LOCK).unlink(missing_ok=True)
                if not existed:
                    folder.rmdir()
            raise

    def close(self) -> None:
        if self._lock:
            self._lock.release()
            self._lock = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def grid(self) -> Grid:
        return self.manifest.grid

    @property
    def items(self) -> tuple[Item, ...]:
        return self.manifest.items

    @property
    def read_only(self) -> bool:
        return self._lock is None

    def of_kind(self, *kinds: str) -> list[Item]:
        return [item for item in self.items if item.kind in kinds]

    def get(self, name: str) -> Item | None:
        """The DEM answers to `dem` too, whatever it was renamed to."""
        return next((item for item in self.items if item.name == name or item.kind == name == "dem"), None)

    def __getitem__(self, name: str) -> Item:
        if item := self.get(name):
            return item
        names = ", ".join(item.name for item in self.items)
        raise InputError(
            tr("{project} has no item named '{name}'.", project=self.folder.name, name=name),
            tr("Choose one of: {names}.", names=names),
        )

    def free_name(self, wanted: str) -> str:
        pattern = "{} ({})" if wanted[-1:].isdigit() else "{} {}"
        return next(
            name for n in count(1) if not self.get(name := pattern.format(wanted, n) if n > 1 else wanted)
        )

    def item_folder(self, item: Item) -> Path:
        return self.folder / ITEMS / item.id

    def path(self, item: Item, file: str | None = None) -> Path:
        """One of an item's files; by default that of its main layer."""
        file = file or next((layer.file for layer in item.layers), "none")
        path = self.item_folder(item) / file
        missing = not path.is_file() or not path.resolve().is_relative_to(self.folder.resolve())
        if not missing and file not in item.spoilt:
            return path
        if not self.folder.is_dir():
            raise ProjectError(
                tr("{folder} is no longer available.", folder=self.folder), tr("Connect its drive again.")
            )
        if missing:
            cause = tr(
                "The file {path} of '{name}' is missing from the project's folder.", path=path, name=item.name
            )
        else:
            cause = tr(
                "The file {path} of '{name}' was changed outside Scarpline.", path=path, name=item.name
            )
        if item.recipe:
            raise ProjectError(cause, tr("Run its step again, or restore the folder from a backup."))
        if item.kind == "dem":
            raise ProjectError(cause, tr("Start a new project, or restore the folder from a backup."))
        raise ProjectError(cause, tr("Import it again, or restore the folder from a backup."))

    def stale(self) -> dict[str, str]:
        """The names of the items that are out of date, each with the reason as a whole sentence."""
        return stale_reasons(self.items, self._is_whole, ignore_method_changes=self._ignores_method_changes)

    def stale_only_by_method(self) -> list[str]:
        """The items that are out of date only because a step's method has changed. A view gives the same."""
        others = stale_reasons(self.items, self._is_whole, ignore_method_changes=True)
        stale = stale_reasons(self.items, self._is_whole).keys() - others.keys()
        return [item.name for item in self.items if item.name in stale]

    def view(self, *, ignore_method_changes: bool = False) -> Project:
        """The project as it is now, through which nothing can be written."""
        view = Project(self.folder, self.manifest)
        view._ignores_method_changes = ignore_method_changes or self._ignores_method_changes
        return view

    @contextmanager
    def change(self, progress: Progress = SILENT) -> Iterator[Change]:
        """`progress` can cancel the wait for files that another program holds."""
        with self.writing():
            (self.folder / WORK).mkdir(exist_ok=True)
            try:
                with scratch_folder(self.folder / WORK) as scratch:
                    change = Change(scratch)
                    yield change
                    self._commit(change, progress)
            except MemoryError as error:
                raise LimitError(
                    tr("This computer does not have enough memory. The project was not changed."),
                    tr("Close other programs, or use a smaller file, coarser cells or a clipped DEM."),
                ) from error
            finally:
                with suppress(OSError):
                    (self.folder / WORK).rmdir()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Guard any write inside the folder: refuse when read-only, and explain a failure."""
        if self.read_only:
            raise ProjectError(
                tr("{folder} is open for reading only.", folder=self.folder),
                tr("Open it again to change it."),
            )
        with _write_errors(self.folder):
            yield

    def remove(self, name: str) -> None:
        if self[name].kind == "dem":
            raise InputError(
                tr("The DEM sets the project's grid and cannot be removed."), tr("Start a new project.")
            )
        with self.change() as change:
            change.removed.add(name)

    def revise(self, name: str, record: Facts | None = None, **fields: Any) -> Item:
        """Give an item a new identity. Call it before editing the item's files in place."""
        with self._writing:
            if record:
                fields["facts"] = self[name].facts | record.model_dump(mode="json", by_alias=True)
            revised = self[name].model_copy(update={"identity": secrets.token_hex(10), **fields})
            self.amend(items=tuple(revised if item.name == name else item for item in self.items))
        return revised

    def replace_layer(self, name: str, layer: Layer) -> None:
        """Save a new style. The item keeps its identity."""

        def restyled(item: Item) -> Item:
            layers = tuple(layer if old.file == layer.file else old for old in item.layers)
            return item.model_copy(update={"layers": layers}) if item.name == name else item

        self.amend_items(restyled)

    def amend_items(self, change: Callable[[Item], Item]) -> None:
        """No other thread's change comes between the reading and the saving."""
        with self._writing:
            self.amend(items=tuple(map(change, self.items)))

    def note_outside_edits(self, *, thorough: bool = True) -> None:
        """Find what was changed outside Scarpline. Only `thorough` may read imported rasters in full."""
        if thorough:
            require_own_grid(self)
        seen = self.items
        found = tuple(as_edited(self, item, thorough=thorough) for item in seen)
        with self._writing:
            # The next change saves them; until then, every opening finds the same.
            if self.items is seen and found != seen:
                self.manifest = self.manifest.model_copy(update={"items": found})

    def make_latest(self, names: Iterable[str]) -> None:
        """Make these the results that later steps take by default."""
        with self._writing:
            names = set(names)
            ordered = tuple(sorted(self.items, key=lambda item: item.name in names))
            if ordered != self.items:
                self.amend(items=ordered)

    def amend(self, **fields: Any) -> None:
        """Save new values for fields of the manifest, such as `title` or `details`."""
        self._save(fields, SILENT)

    def resume_folder(self, identity: str) -> Path:
        """Where a long step keeps finished parts between a stop and its next run."""
        return self.folder / RESUME / f"{__version__}-{identity}"

    def _save(self, fields: dict[str, Any], progress: Progress) -> None:
        with self._writing, self.writing():
            manifest = self.manifest.model_copy(update={**fields, "version": __version__})
            if (current := self.folder / MANIFEST_NAME).exists():
                # The lock does not reach a stick that was lent out, nor a folder that is synchronised.
                if (content := current.read_bytes()) != self._saved:
                    raise ProjectError(
                        tr(
                            "{folder} was changed elsewhere since it was opened, so nothing was saved.",
                            folder=self.folder,
                        ),
                        tr("Close the project and open it again."),
                    )
                keep_previous(self.folder, content, progress)
            self._saved, self.manifest = write_manifest(self.folder, manifest, progress), manifest
            flush(self.folder)

    def _commit(self, change: Change, progress: Progress) -> None:
        self._keep_edited_results(change, progress)
        held_out = {item.name for item in self.items if item.held_out}
        new = {
            d.name: d.finish(progress).model_copy(update={"held_out": d.name in held_out})
            for d in change.drafts
        }
        with self._writing:
            for item in self.items:
                if (heir := new.get(item.name)) and heir.origin == item.origin:
                    styled = {layer.file: layer for layer in item.layers}
                    layers = tuple(layer.styled_like(styled.get(layer.file, layer)) for layer in heir.layers)
                    new[item.name] = heir.model_copy(update={"credit": item.credit, "layers": layers})
            store = self.folder / ITEMS
            store.mkdir(exist_ok=True)
            gone = [item.id for item in self.items if item.name in new or item.name in change.removed]
            retired = [old for old in self.manifest.retired if (store / old).exists()]
            kept = {item.name: item for item in self.items if item.name not in change.removed}
            try:
                for draft in change.drafts:
                    move_or_copy(draft.folder, store / draft.folder.name, progress)
                flush(store)
                self._save({"items": tuple((kept | new).values()), "retired": (*retired, *gone)}, progress)
            except (OSError, ProjectError, Cancelled):
                for item in new.values():
                    if item not in self.items:
                        shutil.rmtree(store / item.id, ignore_errors=True)
                raise
            for old in {*retired, *gone}.difference(*(item.reads for item in self.items)):
                shutil.rmtree(store / old, ignore_errors=True)

    def _keep_edited_results(self, change: Change, progress: Progress) -> None:
        """A rerun replaces a result, but must not destroy what a person did to it in a GIS."""
        for draft in change.drafts:
            old = self.get(draft.name)
            if old and old.recipe and old.edited_elsewhere and self.item_folder(old).is_dir():
                (kept := self.folder / EDITED / old.id).parent.mkdir(exist_ok=True)
                shutil.rmtree(kept, ignore_errors=True)
                copy_folder(self.item_folder(old), kept, progress)
                draft.notices.append(notice := EDITED_RESULT_KEPT(name=old.name, folder=f"{EDITED}/{old.id}"))
                progress.notice(notice)

    def _is_whole(self, item: Item) -> bool:
        folder = self.item_folder(item)
        spoilt = {other.id for other in self.items if other.spoilt} if item.reads else set()
        return (
            folder.is_dir()
            and all((folder / layer.file).is_file() for layer in item.layers)
            and all(folder.with_name(other).is_dir() and other not in spoilt for other in item.reads)
        )

    def _refuse_links(self) -> None:
        own = [self.folder / name for name in (ITEMS, WORK, RESUME, LOCK, EDITED)]
        folders = [self.item_folder(item) for item in self.items]
        links = [path for folder in folders for path in folder.glob("*") if path.is_symlink()]
        for path in (*own, *folders, *links):
            if not path.resolve().is_relative_to(self.folder.resolve()):
                raise ProjectError(
                    tr("{path} is a link that leads outside the project's folder.", path=path),
                    tr("Replace the link with a copy of what it points to."),
                )


def _take_lock(folder: Path) -> BaseFileLock:
    from filelock import FileLock, Timeout  # slow to import, and readers need none

    lock = FileLock(folder / LOCK, timeout=0, thread_local=False)
    with _write_errors(folder):
        try:
            lock.acquire()
        except Timeout:
            raise ProjectError(
                tr("{folder} is open in another Scarpline window or command.", folder=folder),
                tr("Close it there first."),
            ) from None
    return lock


@contextmanager
def _write_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason, remedy = explain(error)
        failure = tr("Nothing could be saved in {folder}.", folder=folder)
        raise ProjectError(sentences(failure, reason, tr("The project was not changed.")), remedy) from error
