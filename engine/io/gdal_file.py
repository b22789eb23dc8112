"""The few calls into pyogrio's GDAL that pyogrio lacks, or makes with the GIL held. ctypes releases it."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_void_p
from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path

import pyogrio._ogr
from pyogrio.errors import DataLayerError, DataSourceError

from engine.io.drivers import restrict_pyogrio
from engine.io.gdal_library import GdalLibrary
from engine.io.geopackage import ROW_FIELD, SHAPE_FIELD
from engine.progress import Progress

_GDAL = GdalLibrary(pyogrio._ogr.__file__)
_call = _GDAL.call
_UPDATE, _VECTOR, _NO_GEOMETRY, _CODED = 0x01, 0x04, 100, 0
_Reporter = ctypes.CFUNCTYPE(c_int, c_double, c_char_p, c_void_p)

restrict_pyogrio()


@dataclass(frozen=True)
class GdalLayer:
    name: str
    count: int
    fields: tuple[str, ...]
    labels: dict[int, dict[str, str]]
    """For each field with a coded domain, by its position: the label of each code."""
    encoding: str
    """What a shapefile states, in its .cpg or its .dbf file, if GDAL knows the name."""


class GdalFile:
    def __init__(self, handle: c_void_p) -> None:
        self._handle = handle
        driver = _call("GDALGetDatasetDriver", c_void_p, handle)
        self.driver: str = _call("GDALGetDriverShortName", c_char_p, driver)

    def layers(self) -> list[GdalLayer]:
        """Those that hold shapes."""
        indices = range(_call("GDALDatasetGetLayerCount", c_int, self._handle))
        layers = [_call("GDALDatasetGetLayer", c_void_p, self._handle, index) for index in indices]
        spatial = [layer for layer in layers if _call("OGR_L_GetGeomType", c_int, layer) != _NO_GEOMETRY]
        return [layer for layer in map(self._describe, spatial) if layer.count]

    def copy_layer(self, name: str, target: Path, progress: Progress) -> None:
        """As a GeoPackage with the same rows and fields in the same order. GDAL may rename a field."""
        words = ["-f", "GPKG", "-nln", "copy", "-unsetFid", "-nlt", "GEOMETRY", "-lco", "SPATIAL_INDEX=NO"]
        words += ["-forceNullable", "-unsetDefault", "-unsetFieldWidth"]
        words += ["-lco", f"FID={ROW_FIELD}_", "-lco", f"GEOMETRY_NAME={ROW_FIELD}_shape"]
        # A layer's name that begins with a hyphen would pass for an option.
        words += ["-dialect", "OGRSQL", "-sql", f'SELECT * FROM "{name}"'] if name.startswith("-") else [name]
        listed = (c_char_p * (len(words) + 1))(*(word.encode() for word in words), None)
        options = _call("GDALVectorTranslateOptionsNew", c_void_p, listed, None)
        reporter = _Reporter(lambda *_: not progress.stop.is_set())
        _call("GDALVectorTranslateOptionsSetProgress", None, options, reporter, None)
        source = ctypes.byref(self._handle)
        copy = _call("GDALVectorTranslate", c_void_p, str(target), None, 1, source, options, None)
        _call("GDALVectorTranslateOptionsFree", None, options)
        failed = not copy or _call("GDALClose", c_int, copy)
        progress.check()
        if failed:
            raise DataLayerError(_call("CPLGetLastErrorMsg", c_char_p))

    def index_shapes(self, layer: str) -> None:
        """Give a GeoPackage's layer its spatial index. At one go, that takes a tenth of the time."""
        quoted = layer.replace("'", "''")
        command = f"SELECT CreateSpatialIndex('{quoted}', '{SHAPE_FIELD}')"
        answer = _call("GDALDatasetExecuteSQL", c_void_p, self._handle, command, None, None)
        _call("GDALDatasetReleaseResultSet", None, self._handle, answer)

    def _describe(self, layer: c_void_p) -> GdalLayer:
        table = _call("OGR_L_GetLayerDefn", c_void_p, layer)
        indices = range(_call("OGR_FD_GetFieldCount", c_int, table))
        fields = [_call("OGR_FD_GetFieldDefn", c_void_p, table, index) for index in indices]
        return GdalLayer(
            _call("OGR_L_GetName", c_char_p, layer),
            _call("OGR_L_GetFeatureCount", c_int64, layer, 1),
            tuple(_call("OGR_Fld_GetNameRef", c_char_p, field) for field in fields),
            {index: labels for index, field in enumerate(fields) if (labels := self._labels(field))},
            _call("GDALGetMetadataItem", c_char_p, layer, "SOURCE_ENCODING", "SHAPEFILE"),
        )

    def _labels(self, field: c_void_p) -> dict[str, str]:
        name = _call("OGR_Fld_GetDomainName", c_char_p, field)
        domain = name and _call("GDALDatasetGetFieldDomain", c_void_p, self._handle, name)
        if not domain or _call("OGR_FldDomain_GetDomainType", c_int, domain) != _CODED:
            return {}
        pairs = _call("OGR_CodedFldDomain_GetEnumeration", POINTER(c_char_p * 2), domain)
        return {
            code.decode(errors="replace"): (label or code).decode(errors="replace")
            for code, label in takewhile(lambda pair: pair[0] is not None, (pairs[n] for n in count()))
        }


@contextmanager
def open_gdal_file(address: str, *, write: bool = False) -> Iterator[GdalFile]:
    _call("CPLPushErrorHandler", None, _GDAL.functions["CPLQuietErrorHandler"])
    # The driver for GML would leave a file of its own beside the user's.
    options = (c_char_p * 2)(b"@WRITE_GFS=NO", None)
    handle = _call("GDALOpenEx", c_void_p, address, _VECTOR | _UPDATE * write, None, options, None)
    try:
        if not handle:
            raise DataSourceError(_call("CPLGetLastErrorMsg", c_char_p))
        yield GdalFile(handle)
    finally:
        if handle:
            _call("GDALClose", c_int, handle)
        _call("CPLPopErrorHandler", None)


def holds_shapes(path: Path) -> bool:
    try:
        with open_gdal_file(str(path.absolute())) as file:
            return bool(file.layers())
    except DataSourceError:
        return False
