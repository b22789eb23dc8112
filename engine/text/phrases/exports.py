"""Notices of exports."""

from engine.text.messages import phrase

CROPPED = phrase(
    "export.cropped",
    "At 1:{scale:,} the sheet shows only the middle of the area. Choose larger paper to show more.",
)
PAGES_CROPPED = phrase(
    "export.pages_cropped",
    "{count:,} page shows only the middle of its place. Leave the scale automatic to see all of it.",
    "{count:,} pages show only the middle of their places. Leave the scale automatic to see all of them.",
)
LEFT_OUT = phrase(
    "export.left_out",
    "Left out because they are out of date: {names}. For the whole report, update the results and export again.",
)
EARLIER_RELEASE = phrase(
    "export.earlier_release",
    "These results were made by an earlier release of Scarpline. Its method has been corrected since then. "
    "Update them before you base decisions on them.",
)
NOTHING_FOR_THE_GLOBE = phrase(
    "export.nothing_for_the_globe",
    "The project is in local coordinates, so there is nothing for Google Earth, phones or the web.",
)
LOCAL_GEOJSON = phrase(
    "export.local_geojson",
    "The project is in local coordinates. In GeoJSON, other programs may read them as degrees.",
)
SHAPES_APART = {
    "lines": phrase(
        "export.lines_apart", "A shapefile can contain only one kind of shape, so the lines are in {file}."
    ),
    "points": phrase(
        "export.points_apart", "A shapefile can contain only one kind of shape, so the points are in {file}."
    ),
}
ABOUT_FILE = phrase("export.about_file", "{file}: {notice}")
NO_FONT = phrase(
    "export.no_font",
    "No font on this computer has the characters {letters}, which print as boxes. "
    "Install Windows' supplemental fonts for the language or, on Linux, the Noto fonts.",
)
MARKED = phrase("export.marked", "Marked")
