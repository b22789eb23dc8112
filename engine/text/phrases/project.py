"""What a project notes about its own files."""

from engine.text.messages import phrase

SHAPES_EDITED = phrase(
    "project.shapes_edited",
    "It was edited in another program. Steps use it as it now is, but its own counts may be from before.",
)
RASTER_CHANGED = phrase("project.raster_changed", "Its file was changed outside Scarpline.")
EDITED_RESULT_KEPT = phrase(
    "project.edited_result_kept",
    "The earlier '{name}' had been edited in another program. Its files are kept in the project's folder {folder}.",
)
