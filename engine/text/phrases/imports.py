"""What an import did to a file."""

from engine.text import msg, phrase, with_hint

LOCAL_COORDINATES = phrase("import.local_coordinates", "local coordinates")
FITS_AS = phrase("import.fits_as", "{name} states no coordinate system; it fits the project as {crs}.")
READ_AS = phrase("import.read_as", "{name} states {own}, and was read as {crs}, in which it fits.")
REPROJECTED = phrase("import.reprojected", "{name} was reprojected from {crs} to {target}.")
UTM_ZONES = phrase(
    "import.utm_zones", "Each row was read in the UTM zone that its field {field} gives: {zones}."
)
COORDINATE_COLUMNS = phrase("import.coordinate_columns", "Coordinates were read from {columns}.")
DATE_COLUMN = phrase("import.date_column", "Event dates are read from {field}.")
TYPE_COLUMN = phrase("import.type_column", "Landslide types are read from {field}.")
WHICH_DATE = phrase(
    "import.which_date",
    "Several columns hold dates that differ: {fields}. Choose the one with the event date.",
)
WHICH_ORDER = phrase(
    "import.which_order", "The dates in {field} can be read in more than one way. Choose the order in dates."
)
ALL_ARE_LANDSLIDES = phrase(
    "import.all_are_landslides", "Every row was taken as a landslide, also where {field} says no."
)
COLUMNS_AS_BEFORE = phrase(
    "import.columns_as_before",
    "The columns were read as you chose for '{name}', which has the same headings.",
)
STATED_ENCODING = with_hint(
    phrase(
        "import.stated_encoding", "Text was read as {encoding}, as the file states. An example: {example}"
    ),
    msg("If this looks wrong, choose another text encoding."),
)

DEM_READ_AS = phrase("import.dem_read_as", "{name} wrongly states {own}, and was read as {crs}.")
DEM_KEPT_CRS = phrase(
    "import.dem_kept_crs", "{name} states its own coordinate system, {crs}, which was kept."
)
DEM_LOCAL = phrase(
    "import.dem_local",
    "{name} states no coordinate system, so the project uses its local coordinates, as metres. "
    "Files in other systems, KMZ and MBTiles need a project made with a stated system.",
)
DEM_REPROJECTED = phrase(
    "import.dem_reprojected", "{name} was reprojected from {crs} to {target}, for true distances."
)
DEM_RESAMPLED = phrase(
    "import.dem_resampled",
    "Its cells of {width:.5g} by {height:.5g} m were resampled to squares of {cell:g} m.",
)
DEM_CLIPPED = phrase("import.dem_clipped", "The DEM was clipped to {name} and {margin:g} m around it.")
DEM_PITS = phrase(
    "import.dem_pits",
    "Heights under {floor:,.0f} around the gaps of {name} are not real heights, and were left empty.",
)
CONVERTED_FROM = {
    "feet": phrase("import.from_feet", "The heights of {name} were converted from feet to metres."),
    "decimetres": phrase(
        "import.from_decimetres", "The heights of {name} were converted from decimetres to metres."
    ),
    "centimetres": phrase(
        "import.from_centimetres", "The heights of {name} were converted from centimetres to metres."
    ),
}

FILL_CELLS = phrase(
    "import.fill_cells",
    "{name} uses {values} for empty cells, but does not declare this. These cells were left empty.",
)
FILL_POLYGONS = phrase(
    "import.fill_polygons", "{name} uses {value} for no value; such polygons were left empty."
)
INTERPOLATED = phrase("import.interpolated", "{name} was resampled to the project's grid, by interpolation.")
CLASSES_RESAMPLED = phrase(
    "import.classes_resampled",
    "{name} was resampled to the project's grid, by the nearest or most common class.",
)
IMAGE_RESAMPLED = phrase(
    "import.image_resampled",
    "{name} was resampled to square cells of {cell:g} m in the project's coordinates.",
)
MANY_CLASSES = with_hint(
    phrase("import.many_classes", "{name} has unusually many classes."),
    msg("If it contains measurements and not classes, add it as a measured factor."),
)
PART_COVERED = phrase("import.part_covered", "{name} covers only {share:.1%} of the DEM.")

FILTERED = phrase(
    "import.filtered",
    "The filter {where} kept {kept:,} of {count:,} row.",
    "The filter {where} kept {kept:,} of {count:,} rows.",
)
REPAIRED = phrase("import.repaired", "Invalid shapes were repaired: {ids}.")
SET_ASIDE = {
    "no shape": phrase("import.set_aside_empty", "Left out (no shape): {ids}."),
    "points": phrase("import.set_aside_points", "Left out (points): {ids}."),
    "lines": phrase("import.set_aside_lines", "Left out (lines): {ids}."),
    "polygons": phrase("import.set_aside_polygons", "Left out (polygons): {ids}."),
    "duplicates": phrase("import.set_aside_duplicates", "Left out (duplicates): {ids}."),
}
FIELD_RENAMED = phrase(
    "import.field_renamed", "The field {old} is kept as {new}, because its name is already in use."
)
FEATURES_OUTSIDE = phrase(
    "import.features_outside",
    "{count:,} feature lies outside the DEM and was left out.",
    "{count:,} features lie outside the DEM and were left out.",
)
LANDSLIDES_OUTSIDE = phrase("import.landslides_outside", "Outside the DEM, and so not used by models: {ids}.")
HUGE_LANDSLIDES = phrase(
    "import.huge_landslides",
    "About as large as the study area, and probably its outline rather than a landslide: {ids}.",
)
SMALL_SURVEY = with_hint(
    phrase("import.small_survey", "This is only {share:.2%} of the DEM."),
    msg("If these shapes are landslides, remove them here and add them as mapped landslides."),
)

PHOTO_COUNT = phrase("import.photo_count", "{count:,} photo", "{count:,} photos")
PHOTO_POINTS = with_hint(
    phrase(
        "import.photo_points",
        "{photos} made {count:,} point. Photos within {metres:g} m of each other share one point. A point "
        "marks where the camera stood.",
        "{photos} made {count:,} points. Photos within {metres:g} m of each other share one point. A point "
        "marks where the camera stood.",
    ),
    msg("Move it onto its landslide."),
)
PHOTOS_UNPLACED = phrase("import.photos_unplaced", "Photos left out because they have no position: {names}.")
PHOTOS_UNREAD = phrase(
    "import.photos_unread", "Photos left out because they are damaged or not JPEG: {names}."
)
PHOTOS_OUTSIDE = phrase(
    "import.photos_outside", "Photos left out because they were taken outside the DEM: {names}."
)

FEATURES = phrase("import.features", "Features")
SURVEYED_AREA = phrase("import.surveyed_area", "Surveyed area")
