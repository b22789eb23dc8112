"""Whether a user's file holds shapes, cells or a photo."""

from contextlib import suppress
from pathlib import Path

from engine.io.files import RASTER_SUFFIXES, TABLE_SUFFIXES, VECTOR_SUFFIXES, require_file

# A .png or .tif on its own is a raster, and so is a .jpg with a world file.
PHOTO_SUFFIXES = (".jpg", ".jpeg", ".heic", ".heif")


def is_photo(path: Path) -> bool:
    world_files = (path.with_suffix(ending) for ending in (".jgw", ".JGW", ".jpgw", ".wld"))
    return path.suffix.lower() in PHOTO_SUFFIXES and not any(map(Path.exists, world_files))


def photos_in(path: Path) -> list[Path]:
    """A photo itself, or those in a folder and its subfolders."""
    found = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [file for file in found if is_photo(file) and not file.name.startswith(".")]


def are_photos(paths: list[Path]) -> bool:
    return all(map(photos_in, paths))


def is_vector(path: Path) -> bool:
    """Whether it holds shapes or a table. GDAL decides for a name that is not a usual one."""
    name = path.name.lower()
    if name.endswith(".txt"):
        # ArcGIS saves an ASCII grid under this name.
        with suppress(OSError), path.open("rb") as file:
            return file.read(5).lower() != b"ncols"
    if name.endswith((*RASTER_SUFFIXES, ".hgt.zip")):
        return False
    if name.endswith(TABLE_SUFFIXES + VECTOR_SUFFIXES):
        return True
    from engine.io.gdal_file import holds_shapes  # loads geopandas, which a raster does not need

    return holds_shapes(require_file(path))
