"""Whether a user's file holds shapes or cells."""

from contextlib import suppress
from pathlib import Path

from engine.io.files import RASTER_SUFFIXES, TABLE_SUFFIXES, VECTOR_SUFFIXES, require_file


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
