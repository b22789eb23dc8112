"""The DEM, and the rasters that lie on it."""

from engine.project import Facts
from engine.text import msg
from engine.workflow.kinds.kind import Group, Kind

DEM = Kind(
    "dem",
    msg("Elevation model (DEM)"),
    Facts,
    ("dem.tif",),
    Group.TERRAIN,
    subject=msg("Elevation"),
    bulky=True,
)
STREAMS = Kind("streams", msg("Streams"), Facts, ("factor.tif",), Group.TERRAIN, bulky=True)
FACTOR = Kind("factor", msg("Ground condition"), Facts, ("factor.tif",), Group.FACTORS, bulky=True)
CATEGORY = Kind("category", msg("Ground condition"), Facts, ("factor.tif",), Group.FACTORS, bulky=True)
IMAGE = Kind(
    "image",
    msg("Image"),
    Facts,
    ("image.tif",),
    Group.IMAGES,
    how_to_get=msg("Add an aerial or satellite image."),
    bulky=True,
)
