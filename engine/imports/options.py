"""What a file can be to a project, and what a user may have to say about it."""

from dataclasses import dataclass
from typing import Literal

from engine.workflow.settings import Settings, setting


@dataclass(frozen=True)
class Role:
    kind: str
    title: str
    about: str


ROLES = {
    "inventory": Role("inventory", "Landslides", "Mapped landslides: polygons, points or a raster."),
    "sources": Role("sources", "Source areas", "Mapped source areas of some of the landslides."),
    "area": Role(
        "area", "Surveyed area", "The ground that was searched for landslides. Training keeps to it."
    ),
    "factor": Role(
        "factor", "Measured factor", "A quantity such as rainfall: a raster, or polygons with a number."
    ),
    "category": Role("category", "Classes", "Classes such as geology or land cover: a raster or polygons."),
    "distance": Role(
        "factor", "Distance to features", "Roads, rivers or faults: the factor is the distance to them."
    ),
    "image": Role("image", "Image", "An aerial or satellite image: one file, or one file a band."),
    "assets": Role(
        "assets", "Things at risk", "Buildings, roads and other things that a landslide could reach."
    ),
    "districts": Role(
        "districts", "Villages or districts", "Polygons by which the things at risk are summed."
    ),
}


class _FileOptions(Settings):
    crs: str | None = setting(
        None,
        "Coordinate system",
        "For a file that states none: an EPSG code, such as EPSG:32643.",
        unset="the file's own",
    )
    band: int | None = setting(None, "Band", "Which band of a raster to read, counted from 1.", low=1)


class DemOptions(_FileOptions):
    cell_size: float | None = setting(
        None,
        "Cell size",
        "The size of the project's cells.",
        low=0.05,
        high=5000,
        unit="m",
        unset="that of the DEM",
    )
    height_unit: Literal["metres", "feet", "decimetres", "centimetres"] | None = setting(
        None, "Unit of heights", "For a DEM that does not state it.", expert=True
    )
    clip: str | None = setting(
        None,
        "Clip to",
        "A file of shapes: only the part of the DEM around them is used.",
        unset="the whole DEM",
    )


class AddOptions(_FileOptions):
    name: str | None = setting(None, "Name", "What to call it in the project.")
    layer: str | None = setting(None, "Layer", "Which layer or sheet of the file to read; * for all layers.")
    where: str | None = setting(
        None, "Row filter", "An SQL condition that rows must meet, such as year >= 2010.", unset="all rows"
    )
    field: str | None = setting(
        None, "Field", "The field of the polygons that holds the value, class or name."
    )
    encoding: str | None = setting(
        None,
        "Text encoding",
        "For attributes that are not UTF-8, such as cp1252 or gbk.",
        expert=True,
        unset="UTF-8",
    )
    replace: bool = setting(False, "Replace", "Take the place of the item of the same name.", expert=True)
