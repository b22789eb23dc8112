"""Checks on a path that a user gave."""

from pathlib import Path

from engine.errors import InputError
from engine.text import tr

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES)
ARCHIVES = (".zip", ".kmz")
IN_ARCHIVES = (".shp", ".gpkg", ".geojson", ".json", ".kml", ".gpx", ".fgb", ".gml", ".tab", ".mif", ".dxf")
VECTOR_SUFFIXES = (*IN_ARCHIVES, *ARCHIVES, ".gdb")
RASTER_SUFFIXES = (
    ".tif", ".tiff", ".asc", ".img", ".hgt", ".sdat", ".sgrd", ".vrt", ".jp2", ".bil", ".adf", ".nc", ".jpg", ".png",
)  # fmt: skip
ITEMS = "items"
"""The folder of a project that holds one folder for each item."""
NEVER_EDITED = "2000-01-01T00:00:00.000Z"
"""The time of the last change in every GeoPackage that we write."""


def require_file(path: Path | str) -> Path:
    """The path made absolute, so that GDAL cannot take it for an address on the network."""
    path = Path(path).absolute()
    if not path.exists():
        raise InputError(
            tr("{path} does not exist.", path=path),
            tr("Check the spelling, and that the drive is connected."),
            field="file",
        )
    if any("\ud800" <= letter <= "\udfff" for letter in str(path)):
        raise InputError(
            tr(
                "The path {path} has characters in an unknown encoding.",
                path=str(path).encode(errors="replace").decode(),
            ),
            tr("Rename the file or its folder."),
            field="file",
        )
    # A SAGA grid is known by its header, but GDAL opens it by its data.
    data = {".sgrd": ".sdat", ".SGRD": ".SDAT"}.get(path.suffix)
    return path.with_suffix(data) if data else path
