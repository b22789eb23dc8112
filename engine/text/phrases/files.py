"""Notices about writing files."""

from engine.text.messages import phrase

OLD_FILES_RESTORED = phrase(
    "files.old_files_restored",
    "An earlier export to {folder} was interrupted. The files that it would have replaced were restored.",
)
OLD_FILES_KEPT = phrase(
    "files.old_files_kept",
    "An export was interrupted. The files that it would have replaced are kept in {folder}.",
)
NUMBERS_AS_TEXT = phrase(
    "files.numbers_as_text", "{field} contains numbers too large for a shapefile, and was written as text."
)
TEXT_CUT = phrase(
    "files.text_cut",
    "A shapefile allows {most} bytes of text in a field, so {field} was shortened ({count:,} of its values).",
    "A shapefile allows {most} bytes of text in a field, so {field} was shortened ({count:,} of its values).",
)
FIELD_RENAMED = phrase("files.field_renamed", "'{field}' is {name}")
FIELDS_RENAMED = phrase(
    "files.fields_renamed", "A shapefile's field names have at most {most} characters, so {changes}."
)
