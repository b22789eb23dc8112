from engine.workflow.kinds.terrain import FactorRecord, StreamsRecord


class TerrainFactorRecord(FactorRecord, StreamsRecord):
    unit: str
    median: float
    usual_range: tuple[float, float] | None = None
    """Of the middle 96% of the cells. Releases before 1.2 did not keep it."""
