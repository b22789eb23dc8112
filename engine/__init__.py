"""Scarpline's science and storage. Nothing here imports Qt."""

import os
import warnings

__version__ = "1.2.0"

# Other GIS software points these at its own data, which need not match our libraries.
for _variable in ("PROJ_LIB", "PROJ_DATA", "GDAL_DATA", "GDAL_DRIVER_PATH"):
    os.environ.pop(_variable, None)
# Nothing goes to the network, whatever address a file names. GDAL fetches only through libcurl, which gives up on
# this proxy before it looks up or connects to anything. `engine.io.drivers` unloads the web services as well.
for _variable in ("no_proxy", "NO_PROXY", "GDAL_SKIP"):
    os.environ.pop(_variable, None)
os.environ.update(GDAL_HTTP_PROXY="offline://", GDAL_HTTPS_PROXY="offline://")
os.environ.update(PROJ_NETWORK="OFF", CPL_VSIL_CURL_ALLOWED_FILENAME="none", GDAL_VRT_ENABLE_PYTHON="NO")
# We read in one pass, so GDAL's default cache, a twentieth of all memory, would only sit idle.
os.environ["GDAL_CACHEMAX"] = "128"
# rasterio hides this for its own rasters in memory, but in a way that fails when two threads use them.
warnings.filterwarnings("ignore", "Dataset has no geotransform")
