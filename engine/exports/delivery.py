"""Exports are written aside, and take their place together or not at all."""

import filecmp
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from engine.errors import InputError
from engine.exports.staging import Staging, clear_abandoned, files_in, staging_in
from engine.progress import SILENT, Progress
from engine.project import MANIFEST_NAME
from engine.project.folder import ITEMS, LOCK, RESUME, WORK
from engine.project.manifest import BACKUP_NAME, PREVIOUS_NAME
from engine.project.safe_writes import explain, flush
from engine.text import sentences, tr

OWN_STORAGE = (ITEMS, WORK, RESUME, LOCK, MANIFEST_NAME, PREVIOUS_NAME, BACKUP_NAME)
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
def delivering(
    target: Path, *, overwrite: bool, is_folder: bool = False, progress: Progress = SILENT
) -> Iterator[Delivery]:
    """`target` is the main file, beside which its sidecars go, or a folder."""
    destination = target if is_folder else target.parent
    with _write_errors(target):
        for home in {_nearest_existing(destination), _nearest_existing(target.parent)}:
            clear_abandoned(home, progress)
        _check_target(target, overwrite, is_folder)
        with staging_in(_nearest_existing(destination), progress) as staging:
            delivery = Delivery(staging.made)
            yield delivery
            places = {path: destination / path.relative_to(staging.made) for path in files_in(staging.made)}
            # The main file goes last.
            places = dict(sorted(places.items(), key=lambda pair: pair[1] == target))
            retired = _make_ready(target, places, delivery.obsolete, overwrite, progress)
            try:
                staging.exchange(places, retired, progress)
            except BaseException as error:
                _undo(staging, target, error)
                raise
            with suppress(OSError):  # The next export drops what a virus scanner still holds.
                staging.settle()
            delivery.delivered = sorted(places.values(), key=lambda path: path != target)


def _nearest_existing(path: Path) -> Path:
    return next(folder for folder in (path, *path.parents) if folder.exists())


def _check_target(target: Path, overwrite: bool, is_folder: bool) -> None:
    real = target.resolve()
    for path in (real, *real.parents):
        if path.name.lower() in OWN_STORAGE and (path.parent / MANIFEST_NAME).exists():
            cause = tr("{path} is inside the project's own data folders.", path=target)
            raise InputError(cause, tr("Choose another place."), field="file")
    if is_folder and (real / MANIFEST_NAME).exists():
        cause = tr("{path} is a project.", path=target)
        raise InputError(cause, tr("Choose a new or empty folder."), field="file")
    if target.exists() and target.is_dir() != is_folder:
        raise _in_the_way(target)
    if not overwrite and target.exists() and (not is_folder or any(target.iterdir())):
        raise _exists(target)
    _refuse_in_use(target)


def _make_ready(
    target: Path, places: dict[Path, Path], obsolete: list[Path], overwrite: bool, progress: Progress
) -> list[Path]:
    """Check all that can be checked before anything moves. Return the old files that must make way."""
    old = [place for place in (*places.values(), *obsolete) if place.is_file()]
    for path, place in places.items():
        _refuse_in_use(place)
        if place.is_dir():
            raise _in_the_way(place)
        if place.exists() and not overwrite and not filecmp.cmp(path, place, shallow=False):
            raise _exists(place)
        flush(path, progress)
    for place in old:
        # Opening tells of a lock or a read-only mark.
        place.open("r+b").close()
    caches = [cache for place in old for cache in _beside(place, CACHES.get(place.suffix.lower(), ()))]
    others = [place for place in dict.fromkeys(old + caches) if place != target]
    # The main file stays until one rename replaces it. Only a .shp would be misread among newer sidecars.
    return [target, *others] if target.suffix == ".shp" and target in old else others


def _undo(staging: Staging, target: Path, failure: BaseException) -> None:
    """Return only if everything is as it was."""
    try:
        if not staging.is_half_done or files_in(staging.made):
            staging.settle()
            return
    except OSError as error:
        failure = error
    reason, remedy = explain(failure if isinstance(failure, OSError) else OSError())
    raise InputError(
        sentences(
            tr("{path} may be only partly written.", path=target),
            reason,
            tr("Any earlier file that is no longer in its place is kept in {folder}.", folder=staging.old),
        ),
        sentences(remedy, tr("Then export to the same folder again to repair it.")),
        field="file",
    ) from failure


def _beside(path: Path, patterns: tuple[str, ...]) -> list[Path]:
    names = (pattern.format(name=path.name, stem=path.stem) for pattern in patterns)
    return [other for name in names if (other := path.with_name(name)).is_file()]


def _refuse_in_use(path: Path) -> None:
    if path.exists() and _beside(path, IN_USE):
        cause = tr("{path} is open in another program.", path=path)
        raise InputError(cause, tr("Close it there, or choose another name."), field="file")


def _in_the_way(path: Path) -> InputError:
    cause = tr("{path} is a folder.", path=path) if path.is_dir() else tr("{path} is a file.", path=path)
    return InputError(cause, tr("Choose another name."), field="file")


def _exists(path: Path) -> ExistsError:
    cause = (
        tr("{path} already contains files.", path=path)
        if path.is_dir()
        else tr("{path} already exists.", path=path)
    )
    return ExistsError(cause, tr("Choose another name, or ask to replace it."), field="overwrite")


@contextmanager
def _write_errors(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason, remedy = explain(error)
        cause = sentences(tr("{path} could not be written.", path=target), reason, tr("Nothing was changed."))
        raise InputError(cause, remedy, field="file") from error
