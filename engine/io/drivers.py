"""The only formats that GDAL may open. Every other driver is unloaded, so a VRT or a sidecar cannot reach it either.

Left out are web services, catalogues that name other sources, databases and drivers that run programs.
"""

from collections.abc import Iterable

RASTER_DRIVERS = frozenset({
    "GTiff", "COG", "SNAP_TIFF", "VRT", "MEM", "GPKG", "MBTiles", "HFA", "JP2OpenJPEG", "NITF", "PCIDSK", "RMF",
    "PNG", "JPEG", "WEBP", "GIF", "BIGGIF", "BMP", "PNM", "TGA", "SGI", "BSB", "OZI", "MAP",
    "AAIGrid", "GRASSASCIIGrid", "XYZ", "AIG", "SAGA", "GSAG", "GSBG", "GS7BG", "GXF", "ZMap", "ISG",
    "SRTMHGT", "DTED", "USGSDEM", "SDTS", "JDEM", "BT", "HF2", "SIGDEM", "ACE2", "BLX", "Terragen", "Leveller",
    "EHdr", "ENVI", "GenBin", "PAux", "ERS", "RST", "ILWIS", "PCRaster", "RRASTER", "LAN", "LCP", "KRO",
    "NWT_GRD", "NWT_GRC", "GTX", "BYN", "ISCE", "ROI_PAC", "SNODAS", "NSIDCbin",
    "netCDF", "HDF5", "HDF5Image", "BAG", "S102", "GRIB", "Zarr", "MRF",
    "DIMAP", "TIL", "SENTINEL2", "FAST", "NDF", "DOQ1", "DOQ2", "ISIS2", "ISIS3", "PDS", "PDS4", "VICAR",
    "SQLite",  # MBTiles is read through it.
})  # fmt: skip
VECTOR_DRIVERS = frozenset({
    "ESRI Shapefile", "GPKG", "OpenFileGDB", "FlatGeobuf", "MapInfo File", "DXF", "GML", "GPX", "KML", "LIBKML",
    "GeoJSON", "GeoJSONSeq", "ESRIJSON", "TopoJSON", "JSONFG", "CSV", "XLSX", "ODS", "MEM", "Memory",
})  # fmt: skip
# The wheels of rasterio and pyogrio each bring a GDAL of their own, but other builds share one.
ALLOWED_DRIVERS = RASTER_DRIVERS | VECTOR_DRIVERS


def restrict_rasterio() -> None:
    import rasterio

    with rasterio.Env() as gdal:
        rasterio.env.set_gdal_config("GDAL_SKIP", _unwanted(gdal.drivers(), ALLOWED_DRIVERS), normalize=False)
    # GDAL unloads what it is told to skip when its drivers are registered, which rasterio does but once.
    rasterio._env._have_registered_drivers = False
    environment = rasterio._env.GDALEnv()
    environment.start()
    environment.stop()


def restrict_pyogrio() -> None:
    import pyogrio

    pyogrio.set_gdal_config_options(
        {"GDAL_SKIP": _unwanted(pyogrio.list_drivers(), ALLOWED_DRIVERS - {"SQLite"})}
    )
    pyogrio._ogr._register_drivers()


def _unwanted(drivers: Iterable[str], wanted: frozenset[str]) -> str:
    return ",".join(sorted(set(drivers) - wanted))
