"""The DEM, and the rasters that lie on it."""

import math

from engine.project import Facts, Item, Project
from engine.text import Message, msg, number, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds.kind import Group, Kind
from engine.workflow.kinds.shapes import CleaningRecord

BAND_COLOURS: dict[str, Message] = {
    "red": msg("red"),
    "green": msg("green"),
    "blue": msg("blue"),
    "nir": msg("near-infrared"),
}


class DemRecord(Facts):
    cells: int
    """Those that have a height."""
    area_km2: float
    low: float
    high: float
    crs: str | None
    """The name of the project's system. Ask the grid whether its coordinates are local."""


class FactorRecord(Facts):
    coverage: float = 1.0
    """The share of the DEM's cells that have a value."""


class ImportedFactorRecord(FactorRecord, CleaningRecord):
    low: float
    high: float


class CategoryRecord(FactorRecord, CleaningRecord):
    classes: dict[int, str]
    """The label of each code."""


class EditedRecord(CategoryRecord):
    original: str
    limits: tuple[float, ...]
    """Where a measure was cut."""
    members: dict[int, tuple[str, ...]]
    """For each code, the classes of the original that it stands for."""


class ImageRecord(Facts):
    bands: int
    colours: dict[str, int]
    """The number of each band that could be told."""
    cell: float
    cloud_band: int | None = None
    """The band made from the product's own cloud mask."""


def _describe_dem(project: Project, item: Item) -> Description:
    dem, grid = DEM.read(item), project.grid
    return Description(
        tr(
            "The DEM covers {area:,.1f} km² in cells of {cell:.4g} m, at elevations from {low:,.0f} to "
            "{high:,.0f} m.",
            area=dem.area_km2,
            cell=grid.cell,
            low=dem.low,
            high=dem.high,
        ),
        numbers=(
            (tr("Cells"), f"{number(grid.width)} × {number(grid.height)}"),
            (tr("Coordinate system"), dem.crs if grid.crs and dem.crs else tr("local coordinates")),
        ),
    )


def _describe_factor(project: Project, item: Item) -> Description:
    factor = item.read(ImportedFactorRecord)
    spec = f",.{max(0, 2 - math.floor(math.log10(factor.high - factor.low or 1)))}f"
    return Description(
        tr(
            "Values from {low} to {high}, on {share:.0%} of the DEM.",
            low=number(factor.low, spec),
            high=f"{number(factor.high, spec)} {item.layers[0].style.unit}".strip(),
            share=factor.coverage,
        )
    )


def _describe_category(project: Project, item: Item) -> Description:
    category = CATEGORY.read(item)
    return Description(
        trn(
            "{count:,} class, on {share:.0%} of the DEM.",
            "{count:,} classes, on {share:.0%} of the DEM.",
            len(category.classes),
            share=category.coverage,
        )
    )


def _describe_image(project: Project, item: Item) -> Description:
    image = IMAGE.read(item)
    told = [
        tr("{band} as {colour}", band=band, colour=BAND_COLOURS[colour])
        for colour, band in sorted(image.colours.items(), key=lambda pair: pair[1])
    ]
    if image.cloud_band:
        told.append(tr("{band} as the cloud mask", band=image.cloud_band))
    if not told:
        return Description(
            trn(
                "An image of {count} band in cells of {cell:.3g} m.",
                "An image of {count} bands in cells of {cell:.3g} m.",
                image.bands,
                cell=image.cell,
            )
        )
    return Description(
        trn(
            "An image of {count} band in cells of {cell:.3g} m, using {bands}.",
            "An image of {count} bands in cells of {cell:.3g} m, using {bands}.",
            image.bands,
            cell=image.cell,
            bands=told,
        )
    )


class StreamsRecord(Facts):
    stream_area_km2: float
    """The catchment at which a stream starts."""
    windows_m: tuple[float, ...]
    """The widths of the terrain's three windows, as fitted to the cells."""


DEM = Kind(
    "dem",
    msg("Elevation model (DEM)"),
    DemRecord,
    ("dem.tif",),
    Group.TERRAIN,
    describe=_describe_dem,
    subject=msg("Elevation"),
    bulky=True,
)
STREAMS = Kind("streams", msg("Streams"), StreamsRecord, ("factor.tif",), Group.TERRAIN, bulky=True)
FACTOR = Kind(
    "factor",
    msg("Ground condition"),
    FactorRecord,
    ("factor.tif",),
    Group.FACTORS,
    describe=_describe_factor,
    bulky=True,
)
CATEGORY = Kind(
    "category",
    msg("Ground condition"),
    CategoryRecord,
    ("factor.tif",),
    Group.FACTORS,
    describe=_describe_category,
    bulky=True,
)
IMAGE = Kind(
    "image",
    msg("Image"),
    ImageRecord,
    ("image.tif",),
    Group.IMAGES,
    describe=_describe_image,
    how_to_get=msg("Add an aerial or satellite image."),
    bulky=True,
)
