"""What is recorded about a combined or filtered inventory."""

from pydantic import Field

from engine.workflow.kinds.landslides import IdOffsets, InventoryRecord

DUPLICATES_FILE = "duplicates.csv"
DUPLICATES_COLUMNS = ("inventory", "landslide_id", "kept_inventory", "kept_id")


class CombinationRecord(InventoryRecord, IdOffsets):
    inventories: tuple[str, ...]
    duplicates: int
    same_numbers: int = 0
    """The duplicates that have the same number in both inventories, as in two copies of one."""
    counts: dict[str, int] = Field(default_factory=dict)
    """The landslides in each inventory. Releases up to 1.1 recorded neither this nor `filtered_out`."""
    filtered_out: int | None = None
    """None without a row filter."""
