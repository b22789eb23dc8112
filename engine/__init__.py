"""Scarpline's science and storage. Nothing here imports Qt."""

import os
import warnings

from engine.offline import go_offline

__version__ = "1.2.0"

# Other GIS software points these at its own data, which need not match our libraries.
for _variable in ("PROJ_LIB", "PROJ_DATA", "GDAL_DATA", "GDAL_DRIVER_PATH"):
    os.environ.pop(_variable, None)
go_offline()
# We read in one pass, so GDAL's default cache, a twentieth of all memory, would only sit idle.
os.environ["GDAL_CACHEMAX"] = "128"
# At every start, it would search all installed packages for plug-ins, and check the schemas that it made itself.
os.environ |= {"PYDANTIC_DISABLE_PLUGINS": "1", "PYDANTIC_SKIP_VALIDATING_CORE_SCHEMAS": "1"}
# rasterio hides this for its own rasters in memory, but in a way that fails when two threads use them.
warnings.filterwarnings("ignore", "Dataset has no geotransform")
