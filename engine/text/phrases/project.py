"""What a project notes about its own files."""

from engine.text.messages import phrase

SHAPES_EDITED = phrase(
    "project.shapes_edited",
    "It was edited in another program. Steps use the edited data, but the counts shown for it may be from "
    "before the edit.",
)
RASTER_CHANGED = phrase("project.raster_changed", "Its file was changed outside Scarpline.")
EDITED_RESULT_KEPT = phrase(
    "project.edited_result_kept",
    "The earlier '{name}' had been edited in another program. Its files are kept in the project's folder {folder}.",
)
