"""An open project."""

from __future__ import annotations

import secrets
import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from engine import __version__
from engine.errors import InputError, LimitError, ProjectError
from engine.grid import Grid
from engine.project.change import Change
from engine.project.items import Facts, Item
from engine.project.manifest import (
    ITEMS,
    MANIFEST_NAME,
    PREVIOUS_NAME,
    Manifest,
    read_manifest,
    write_manifest,
)
from engine.project.outside_edits import SPOILT, as_edited, require_own_grid
from engine.project.safe_writes import explain, flush, move, replace_file, scratch_folder
from engine.project.staleness import stale_reasons

if TYPE_CHECKING:
    from filelock import BaseFileLock

WORK, RESUME, LOCK = ".work", ".resume", ".lock"


class Project:
    """Any thread may read it: the manifest is immutable, and each change swaps it whole."""

    def __init__(self, folder: Path, manifest: Manifest, lock: BaseFileLock | None = None) -> None:
        self.folder, self.manifest, self._lock = folder, manifest, lock
        self._writing = threading.RLock()
        self._saved: bytes | None = None
        """The project file as this writer last saw it."""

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
                f"{folder} is a project already.", "Open it, or choose another folder.", field="folder"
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
        return next((item for item in self.items if item.name == name), None)

    def __getitem__(self, name: str) -> Item:
        if item := self.get(name):
            return item
        names = ", ".join(item.name for item in self.items)
        raise InputError(f"{self.folder.name} holds nothing named '{name}'.", f"Choose one of: {names}.")

    def free_name(self, wanted: str) -> str:
        return next(name for n in count(1) if not self.get(name := wanted if n == 1 else f"{wanted} {n}"))

    def item_folder(self, item: Item) -> Path:
        return self.folder / ITEMS / item.id

    def path(self, item: Item, file: str | None = None) -> Path:
        """One of an item's files; by default that of its main layer."""
        file = file or next((layer.file for layer in item.layers), "none")
        path = self.item_folder(item) / file
        missing = not path.is_file() or not path.resolve().is_relative_to(self.folder.resolve())
        if missing or file in item.summary.get(SPOILT, ()):
            if not self.folder.is_dir():
                raise ProjectError(f"{self.folder} can no longer be reached.", "Connect its drive again.")
            state = "is missing from the project's folder" if missing else "was changed outside Scarpline"
            again = "Start a new project" if item.kind == "dem" else "Import it again"
            raise ProjectError(
                f"The file {path} of '{item.name}' {state}.",
                f"{'Run its step again' if item.recipe else again}, or restore the folder from a backup.",
            )
        return path

    def stale(self) -> dict[str, str]:
        """The names of the items that are out of date, each with the reason."""
        return stale_reasons(self.items, self._is_whole)

    @contextmanager
    def change(self) -> Iterator[Change]:
        with self.writing():
            (self.folder / WORK).mkdir(exist_ok=True)
            try:
                with scratch_folder(self.folder / WORK) as scratch:
                    change = Change(scratch)
                    yield change
                    self._commit(change)
            except MemoryError as error:
                raise LimitError(
                    "This machine ran out of memory. The project is as it was.",
                    "Close other programs, or use a smaller file, coarser cells or a clipped DEM.",
                ) from error
            finally:
                with suppress(OSError):
                    (self.folder / WORK).rmdir()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Guard any write inside the folder: refuse when read-only, and explain a failure."""
        if self.read_only:
            raise ProjectError(f"{self.folder} is open for reading only.", "Open it again to change it.")
        with _write_errors(self.folder):
            yield

    def remove(self, name: str) -> None:
        if self[name].kind == "dem":
            raise InputError("The DEM sets the project's grid and cannot be removed.", "Start a new project.")
        with self.change() as change:
            change.removed.add(name)

    def revise(self, name: str, record: Facts | None = None, **fields: Any) -> Item:
        """Give an item a new identity. Call it before editing the item's files in place."""
        with self._writing:
            if record:
                fields["summary"] = self[name].summary | record.model_dump(mode="json", by_alias=True)
            revised = self[name].model_copy(update={"identity": secrets.token_hex(10), **fields})
            self.amend(items=tuple(revised if item.name == name else item for item in self.items))
        return revised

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
        with self._writing, self.writing():
            manifest = self.manifest.model_copy(update={**fields, "version": __version__})
            if (current := self.folder / MANIFEST_NAME).exists():
                # The lock does not reach a stick that was lent out, nor a folder that is synchronised.
                if (content := current.read_bytes()) != self._saved:
                    raise ProjectError(
                        f"{self.folder} was changed elsewhere since it was opened, so nothing was saved.",
                        "Close the project and open it again.",
                    )
                replace_file(self.folder / PREVIOUS_NAME, content)
            self._saved, self.manifest = write_manifest(self.folder, manifest), manifest
            flush(self.folder)

    def resume_folder(self, identity: str) -> Path:
        """Where a long step keeps finished pieces between a stop and its next run."""
        return self.folder / RESUME / f"{__version__}-{identity}"

    def _commit(self, change: Change) -> None:
        held_out = {item.name for item in self.items if item.held_out}
        new = {d.name: d.finish().model_copy(update={"held_out": d.name in held_out}) for d in change.drafts}
        with self._writing:
            store = self.folder / ITEMS
            store.mkdir(exist_ok=True)
            gone = [item.id for item in self.items if item.name in new or item.name in change.removed]
            retired = [old for old in self.manifest.retired if (store / old).exists()]
            kept = {item.name: item for item in self.items if item.name not in change.removed}
            try:
                for draft in change.drafts:
                    move(draft.folder, store / draft.folder.name)
                flush(store)
                self.amend(items=tuple((kept | new).values()), retired=(*retired, *gone))
            except (OSError, ProjectError):
                for item in new.values():
                    if item not in self.items:
                        shutil.rmtree(store / item.id, ignore_errors=True)
                raise
            for old in (*retired, *gone):
                shutil.rmtree(store / old, ignore_errors=True)

    def _is_whole(self, item: Item) -> bool:
        folder = self.item_folder(item)
        return folder.is_dir() and all((folder / layer.file).is_file() for layer in item.layers)

    def _refuse_links(self) -> None:
        own = [self.folder / name for name in (ITEMS, WORK, RESUME, LOCK)]
        for path in own + list(map(self.item_folder, self.items)):
            if not path.resolve().is_relative_to(self.folder.resolve()):
                raise ProjectError(
                    f"{path} is a link that leads outside the project's folder.",
                    "Replace the link with a copy of what it points to.",
                )


def _take_lock(folder: Path) -> BaseFileLock:
    from filelock import FileLock, Timeout  # slow to import, and readers need none

    lock = FileLock(folder / LOCK, timeout=0, thread_local=False)
    with _write_errors(folder):
        try:
            lock.acquire()
        except Timeout:
            raise ProjectError(
                f"{folder} is open in another Scarpline window or command.", "Close it there first."
            ) from None
    return lock


@contextmanager
def _write_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason, remedy = explain(error)
        raise ProjectError(
            f"Nothing could be saved in {folder} ({reason}). The project is as it was.", remedy
        ) from error
