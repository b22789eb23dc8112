"""Exports are written aside, and take their place together or not at all."""

import filecmp
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from engine.errors import InputError
from engine.project import MANIFEST_NAME
from engine.project.folder import ITEMS, LOCK, RESUME, WORK
from engine.project.manifest import PREVIOUS_NAME
from engine.project.safe_writes import explain, flush, move, scratch_folder

OWN_STORAGE = (ITEMS, WORK, RESUME, LOCK, MANIFEST_NAME, PREVIOUS_NAME)
RASTER_CACHES = ("{name}.aux.xml", "{name}.ovr", "{name}.msk", "{stem}.tfw")
# What a GIS leaves beside a file, and would wrongly apply to the file that replaces it.
CACHES = {
    ".tif": RASTER_CACHES,
    ".tiff": RASTER_CACHES,
    ".shp": ("{stem}.qix", "{stem}.sbn", "{stem}.sbx", "{stem}.prj", "{stem}.qpj", "{name}.xml"),
}
# Signs that another program has a file open, on systems that would let us replace it all the same.
IN_USE = ("{name}-wal", "{name}-journal", ".~lock.{name}#", "~${name}")


class ExistsError(InputError):
    """The export would replace a file, and was not asked to."""


@dataclass
class Delivery:
    folder: Path
    """Write here. Each file goes to the same relative place in the destination."""
    obsolete: list[Path] = field(default_factory=list)
    """Files of an earlier export, which go when this one replaces it."""
    delivered: list[Path] = field(default_factory=list)


@contextmanager
def delivering(target: Path, *, overwrite: bool, is_folder: bool = False) -> Iterator[Delivery]:
    """`target` is the main file, beside which its sidecars go, or a folder."""
    _check_target(target, overwrite, is_folder)
    destination = target if is_folder else target.parent
    beside = next(folder for folder in (destination, *destination.parents) if folder.exists())
    with _write_errors(target), scratch_folder(beside, ".scarpline-") as aside:
        delivery = Delivery(aside / "new")
        delivery.folder.mkdir()
        yield delivery
        made = sorted(path for path in delivery.folder.rglob("*") if path.is_file())
        places = {path: destination / path.relative_to(delivery.folder) for path in made}
        _move_in(places, delivery.obsolete, aside, overwrite)
        delivery.delivered = sorted(places.values(), key=lambda path: path != target)


def _check_target(target: Path, overwrite: bool, is_folder: bool) -> None:
    real = target.resolve()
    with _write_errors(target):
        for path in (real, *real.parents):
            if path.name.lower() in OWN_STORAGE and (path.parent / MANIFEST_NAME).exists():
                raise InputError(
                    f"{target} lies in the project's own storage.", "Choose another place.", field="file"
                )
        if is_folder and (real / MANIFEST_NAME).exists():
            raise InputError(f"{target} is a project.", "Choose a new or empty folder.", field="file")
        if target.exists() and target.is_dir() != is_folder:
            kind = "a file" if is_folder else "a folder"
            raise InputError(f"{target} is {kind}.", "Choose another name.", field="file")
        if not overwrite and target.exists() and (not is_folder or any(target.iterdir())):
            raise _exists(target)
        _refuse_in_use(target)


def _move_in(places: dict[Path, Path], obsolete: list[Path], aside: Path, overwrite: bool) -> None:
    old = [place for place in (*places.values(), *obsolete) if place.is_file()]
    for path, place in places.items():
        _refuse_in_use(place)
        if place.is_dir():
            raise InputError(f"{place} is a folder.", "Choose another name.", field="file")
        if place.exists() and not overwrite and not filecmp.cmp(path, place, shallow=False):
            raise _exists(place)
        flush(path)
    for place in old:
        # Opening tells of a lock or a read-only mark before anything has moved.
        place.open("r+b").close()
    caches = [cache for place in old for cache in _beside(place, CACHES.get(place.suffix.lower(), ()))]
    retired = [(place, aside / f"old-{n}") for n, place in enumerate(dict.fromkeys(old + caches))]
    done = []
    try:
        for source, place in (*retired, *places.items()):
            place.parent.mkdir(parents=True, exist_ok=True)
            move(source, place)
            done.append((source, place))
    except OSError:
        for source, place in reversed(done):
            with suppress(OSError):
                move(place, source)
        raise


def _beside(path: Path, patterns: tuple[str, ...]) -> list[Path]:
    names = (pattern.format(name=path.name, stem=path.stem) for pattern in patterns)
    return [other for name in names if (other := path.with_name(name)).is_file()]


def _refuse_in_use(path: Path) -> None:
    if path.exists() and _beside(path, IN_USE):
        raise InputError(
            f"{path} is open in another program.", "Close it there, or choose another name.", field="file"
        )


def _exists(path: Path) -> ExistsError:
    state = "already holds files" if path.is_dir() else "already exists"
    return ExistsError(f"{path} {state}.", "Choose another name, or ask to replace it.", field="overwrite")


@contextmanager
def _write_errors(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason, remedy = explain(error)
        raise InputError(
            f"{target} could not be written ({reason}). Nothing was changed.",
            remedy,
            field="file",
        ) from error
