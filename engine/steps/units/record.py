"""What the step adds to the facts of slope units."""

from engine.workflow.kinds.units import UnitsRecord


class CutUnitsRecord(UnitsRecord):
    smallest_ha: float
    """The limit that was used."""
    usual_ha: tuple[float, float]
    """Nine in ten units lie between these sizes."""
    coverage: float
    """The share of the DEM's cells that have a unit."""
