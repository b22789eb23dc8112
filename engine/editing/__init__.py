"""Draw and edit inventories and surveyed areas. Every edit is on the disk when `Editor.apply` returns."""

from engine.editing.editor import Editor, Reversal
from engine.editing.items import editable_copy, stand_in, start_area, start_inventory

__all__ = ["Editor", "Reversal", "editable_copy", "stand_in", "start_area", "start_inventory"]
