"""What a file can be to a project, and what a user may have to say about it."""

from dataclasses import dataclass
from typing import Literal

from engine.inventory.date_orders import ORDER_LABELS, Order
from engine.io.text import ENCODING_LABELS
from engine.text import Message, msg
from engine.text.units import UNIT_WORDS
from engine.workflow.settings import Settings, setting

NO_COLUMN = "none"


@dataclass(frozen=True)
class Role:
    kind: str
    title: Message
    about: Message


ROLES = {
    "inventory": Role(
        "inventory", msg("Landslides"), msg("Mapped landslides: polygons, points or a raster.")
    ),
    "sources": Role("sources", msg("Source areas"), msg("Mapped source areas of some of the landslides.")),
    "area": Role(
        "area",
        msg("Surveyed area"),
        msg("The area that was searched for landslides. Training uses only this area."),
    ),
    "factor": Role(
        "factor",
        msg("Measured factor"),
        msg("A quantity such as rainfall: a raster, or polygons with a number."),
    ),
    "category": Role(
        "category", msg("Classes"), msg("Classes such as geology or land cover: a raster or polygons.")
    ),
    "distance": Role(
        "factor",
        msg("Distance to features"),
        msg("Roads, rivers or faults: the factor is the distance to them."),
    ),
    "image": Role(
        "image", msg("Image"), msg("An aerial or satellite image: one file, or one file for each band.")
    ),
    "assets": Role(
        "assets",
        msg("Assets at risk"),
        msg("Buildings, roads and other things that a landslide could reach."),
    ),
    "districts": Role(
        "districts", msg("Villages or districts"), msg("Polygons by which the assets are summed.")
    ),
    "parcels": Role("parcels", msg("Parcels"), msg("Plots of land, each of which can take one zone.")),
    "detector": Role(
        "detector", msg("Saved detector"), msg("A landslide detector that was taught on other images.")
    ),
}


class _FileOptions(Settings):
    crs: str | None = setting(
        None,
        msg("Coordinate system"),
        msg("For a file that states none: an EPSG code, such as EPSG:32643."),
        unset=msg("the file's own"),
    )
    datum_shift: str | None = setting(
        None,
        msg("Datum shift"),
        msg(
            "From an old local datum to WGS 84: three numbers in metres, such as -752,-358,-179; seven, with "
            "rotations in arc-seconds (position vector) and scale in ppm; none; or built-in."
        ),
        expert=True,
        unset=msg("asked for if in doubt"),
    )
    band: int | None = setting(
        None, msg("Band"), msg("Which band of a raster to read, counted from 1."), low=1
    )


class DemOptions(_FileOptions):
    cell_size: float | None = setting(
        None,
        msg("Cell size"),
        msg("The size of the project's cells."),
        low=0.05,
        high=5000,
        unit="m",
        unset=msg("that of the DEM"),
    )
    height_unit: Literal["metres", "feet", "decimetres", "centimetres"] | None = setting(
        None, msg("Unit of heights"), msg("For a DEM that does not state it."), labels=UNIT_WORDS, expert=True
    )
    layer: str | None = setting(
        None, msg("Variable"), msg("For a NetCDF file with several variables: the one to read."), expert=True
    )
    clip: str | None = setting(
        None,
        msg("Clip to"),
        msg("A file of shapes: only the part of the DEM around them is used."),
        unset=msg("the whole DEM"),
    )
    clip_datum_shift: str | None = setting(
        None,
        msg("Datum shift for clipping"),
        msg("The datum shift of the file that the DEM is clipped to."),
        expert=True,
        unset=msg("asked for if in doubt"),
    )


class FieldOptions(Settings):
    """What the fields of an inventory mean. This can be changed after the import."""

    date_field: str | None = setting(
        None, msg("Event date"), msg("The column with the date or year of each landslide, or none.")
    )
    date_order: Order | None = setting(
        None, msg("Order in dates"), msg("For dates such as 08/05/12."), labels=ORDER_LABELS
    )
    type_field: str | None = setting(
        None, msg("Landslide type"), msg("The column with the type of each landslide, or none.")
    )


class ColumnOptions(FieldOptions):
    """What the columns of a table or a layer mean."""

    x: str | None = setting(
        None, msg("X or longitude"), msg("The column of a table that holds x or the longitude.")
    )
    y: str | None = setting(
        None, msg("Y or latitude"), msg("The column of a table that holds y or the latitude.")
    )
    shape: str | None = setting(
        None,
        msg("Shape in one column"),
        msg("The column of a table that holds WKT, an ODK outline, or both coordinates."),
    )
    zone: str | None = setting(
        None, msg("UTM zone"), msg("The column with the UTM zone of each row, or none.")
    )
    presence_field: str | None = setting(
        None,
        msg("Landslide or not"),
        msg("The column that marks which rows are landslides; none if all of them are."),
    )
    encoding: str | None = setting(
        None,
        msg("Text encoding"),
        msg("For text that is not UTF-8, such as cp1252 or gbk."),
        labels=ENCODING_LABELS,
        unset=msg("as the file states, or UTF-8"),
    )


class AddOptions(ColumnOptions, _FileOptions):
    name: str | None = setting(None, msg("Name"), msg("What to call it in the project."))
    layer: str | None = setting(
        None, msg("Layer"), msg("The layer, sheet or NetCDF variable to read; * for all layers.")
    )
    where: str | None = setting(
        None,
        msg("Row filter"),
        msg("An SQL condition that rows must meet, such as year >= 2010."),
        unset=msg("all rows"),
    )
    field: str | None = setting(
        None, msg("Field"), msg("The field of the polygons that holds the value, class or name.")
    )
    band_order: str | None = setting(
        None,
        msg("Band order"),
        msg("For an image: red, green, blue, nir or none for each band, such as green,red,nir."),
        expert=True,
        unset=msg("told from the image"),
    )
    replace: bool = setting(
        False, msg("Replace"), msg("Take the place of the item of the same name."), expert=True
    )
