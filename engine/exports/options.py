"""What can be chosen about an export."""

from typing import Literal

from engine.text import msg
from engine.workflow.settings import Settings, setting


class Details(Settings):
    """Remembered in the project. None leaves a detail as it is, and empty text clears it."""

    title: str | None = setting(
        None, "Title", "Heads the map sheet and the report.", unset="as last given, or where the area lies"
    )
    office: str | None = setting(None, "Office", "The office that issues them.", unset="as last given")
    author: str | None = setting(None, "Author", "Who prepared them.", unset="as last given")
    logo: str | None = setting(
        None, "Logo", "A PNG or JPEG file with the office's logo.", unset="as last given"
    )


class ExportOptions(Settings):
    content: str | None = setting(
        None,
        "Content",
        "Which of an item's layers, tables or plots to write. Leave out the file to list them.",
        unset="the first that suits the format",
    )
    map: str | None = setting(
        None, "Map", "The item that the map sheet shows.", unset="the latest susceptibility map"
    )
    paper: Literal["A4", "A3", "A2", "A1", "A0"] = setting("A3", "Paper", "The size of the map sheet.")
    orientation: Literal["automatic", "portrait", "landscape"] = setting(
        "automatic",
        "Orientation",
        "Automatic turns the sheet the way that gives the larger map.",
        labels={"automatic": "Automatic", "portrait": "Portrait", "landscape": "Landscape"},
    )
    scale: int | None = setting(
        None,
        "Scale 1 :",
        "25000 prints a kilometre as 4 cm. Automatic is the largest round scale at which the area fits.",
        low=100,
        high=10_000_000,
    )
    district: str | None = setting(
        None, "District", "Fit the map sheet to this village or district.", unset="the whole area"
    )
    extent: tuple[float, ...] = setting(
        (),
        "Extent",
        "Fit the map sheet to these left, bottom, right and top edges, in the project's coordinates.",
        unset="the whole area",
    )
    landslides: bool = setting(True, "Show mapped landslides", "Outline them on the map sheet.")
    datum_shift: str | None = setting(
        None,
        msg("Datum shift"),
        msg("From the project's datum to WGS 84, as for an import. It serves this export only."),
        unset=msg("the project's; asked for if in doubt"),
    )
    factors: bool = setting(
        False,
        "Include the DEM, factors and images",
        "With the maps of a study, they make a hand-over folder many times larger.",
    )
