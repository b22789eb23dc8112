"""What is recorded about a combined or filtered inventory."""

from pydantic import Field

from engine.workflow.kinds.landslides import InventoryRecord

DUPLICATES_FILE = "duplicates.csv"
DUPLICATES_COLUMNS = ("inventory", "landslide_id", "kept_inventory", "kept_id")


class CombinationRecord(InventoryRecord):
    inventories: tuple[str, ...]
    duplicates: int
    id_offsets: dict[str, int] = Field(default_factory=dict)
    """What was added to the ids of each inventory. Release 1.0 did not record it."""
    counts: dict[str, int] = Field(default_factory=dict)
    """The landslides in each inventory. Releases up to 1.1 recorded neither this nor `filtered_out`."""
    filtered_out: int | None = None
    """None without a row filter."""
