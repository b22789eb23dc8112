"""What can be chosen about an export."""

from typing import Literal

from engine.text import msg
from engine.workflow.settings import Settings, setting


class Details(Settings):
    """Remembered in the project. None leaves a detail as it is, and empty text clears it."""

    title: str | None = setting(
        None,
        msg("Title"),
        msg("The title of the map sheet and the report."),
        unset=msg("as last given, or the location of the area"),
    )
    office: str | None = setting(
        None, msg("Office"), msg("The office that issues the documents."), unset=msg("as last given")
    )
    author: str | None = setting(
        None, msg("Author"), msg("The person who prepared the documents."), unset=msg("as last given")
    )
    number: str | None = setting(
        None, msg("Number"), msg("The office's own number for the documents."), unset=msg("as last given")
    )
    revision: str | None = setting(
        None, msg("Revision"), msg("Such as 2, B or draft."), unset=msg("as last given")
    )
    logo: str | None = setting(
        None, msg("Logo"), msg("A PNG or JPEG file with the office's logo."), unset=msg("as last given")
    )


class ExportOptions(Settings):
    content: str | None = setting(
        None,
        msg("Content"),
        msg("The layer, table or plot of the item to write. To list them, give no file."),
        unset=msg("the first that suits the format"),
    )
    map: str | None = setting(
        None,
        msg("Map"),
        msg("The item that the map sheet or the atlas shows, or the zoning for a site report."),
        unset=msg("the latest zoning, or else the latest susceptibility map"),
    )
    paper: Literal["A4", "A3", "A2", "A1", "A0"] = setting(
        "A3", msg("Paper"), msg("The size of the map sheet.")
    )
    orientation: Literal["automatic", "portrait", "landscape"] = setting(
        "automatic",
        msg("Orientation"),
        msg("Automatic chooses the orientation that gives the larger map."),
        labels={"automatic": msg("Automatic"), "portrait": msg("Portrait"), "landscape": msg("Landscape")},
    )
    scale: int | None = setting(
        None,
        msg("Scale 1 :"),
        msg(
            "At 25000, one kilometre is printed as 4 cm. Automatic is the largest round scale that fits the "
            "area and suits the cell size."
        ),
        low=100,
        high=10_000_000,
    )
    district: str | None = setting(
        None,
        msg("District"),
        msg("Fit the map sheet to this village or district."),
        unset=msg("the whole area"),
    )
    extent: tuple[float, ...] = setting(
        (),
        msg("Extent"),
        msg("Fit the map sheet to these left, bottom, right and top edges, in the project's coordinates."),
        unset=msg("the whole area"),
    )
    pages: Literal["automatic", "districts", "tiles"] = setting(
        "automatic",
        msg("Atlas pages"),
        msg(
            "Automatic gives a page to each district if the project has districts, and otherwise to each tile."
        ),
        labels={"automatic": msg("Automatic"), "districts": msg("By district"), "tiles": msg("By tile")},
    )
    at: str | None = setting(
        None,
        msg("Place"),
        msg(
            "For a site report: LON,LAT, or any coordinate as a GPS or a web map writes it, or a plot of "
            "land as WKT."
        ),
        unset=msg("none"),
    )
    site_name: str | None = setting(
        None, msg("Name of the site"), msg("The title of the report for that place."), unset=msg("none")
    )
    sites: str | None = setting(
        None,
        msg("List of sites"),
        msg(
            "For a site report: a file of points, plots of land or roads, or the name of such an item of "
            "the project."
        ),
        unset=msg("none"),
    )
    landslides: bool = setting(
        True, msg("Show mapped landslides"), msg("Draw their outlines on the map sheet.")
    )
    azimuth: float | None = setting(
        None,
        msg("Azimuth"),
        msg("Where the hillshade's light comes from, in degrees clockwise from true north."),
        low=0,
        high=360,
        unit="°",
        unset=msg("the upper left of the map"),
    )
    exaggeration: float = setting(
        1.0,
        msg("Exaggeration"),
        msg("The hillshade multiplies heights by this. Use more on gentle ground, and less on steep ground."),
        low=0.1,
        high=20,
    )
    several_directions: bool = setting(
        False,
        msg("Several directions"),
        msg("The hillshade mixes four lights, so that scarps show whichever way they run."),
    )
    datum_shift: str | None = setting(
        None,
        msg("Datum shift"),
        msg("From the project's datum to WGS 84, as for an import. It applies only to this export."),
        unset=msg("the project's; you are asked if it is not clear"),
    )
    factors: bool = setting(
        False,
        msg("Include the DEM, factors and images"),
        msg("With the maps of a study, they make a hand-over folder many times larger."),
    )
