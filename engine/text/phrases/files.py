"""Notices about writing files."""

from engine.text.messages import phrase

OLD_FILES_RESTORED = phrase(
    "files.old_files_restored",
    "An earlier export to {folder} was interrupted. The files that it was to replace are back in place.",
)
OLD_FILES_KEPT = phrase(
    "files.old_files_kept",
    "An export was interrupted. The files that it was to replace are kept in {folder}.",
)
NUMBERS_AS_TEXT = phrase(
    "files.numbers_as_text", "{field} holds numbers too large for a shapefile, and was written as text."
)
TEXT_CUT = phrase(
    "files.text_cut",
    "A shapefile holds {most} bytes of text, so {field} was cut short ({count:,} of its values).",
    "A shapefile holds {most} bytes of text, so {field} was cut short ({count:,} of its values).",
)
FIELD_RENAMED = phrase("files.field_renamed", "'{field}' is {name}")
FIELDS_RENAMED = phrase(
    "files.fields_renamed", "A shapefile's field names have at most {most} characters, so {changes}."
)
