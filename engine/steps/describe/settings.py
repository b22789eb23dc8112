"""The settings and inputs of the step `describe`."""

from engine.inventory.date_orders import ORDER_LABELS, Order
from engine.project import Need, Project
from engine.text import msg
from engine.workflow.kinds import AREA, DEM, INVENTORY
from engine.workflow.settings import Settings, setting

GUZZETTI_LAW = 0.074, 1.45
"""The factor and the exponent that give a volume from an area."""


class DescribeSettings(Settings):
    inventory: str | None = setting(
        None, msg("Inventory"), msg("The landslides to describe."), kinds=(INVENTORY.name,)
    )
    type_field: str | None = setting(
        None, msg("Field of types"), msg("The field by which landslides are counted."), field_of="inventory"
    )
    date_field: str | None = setting(
        None,
        msg("Field of dates"),
        msg("The field that contains each landslide's date or year."),
        field_of="inventory",
    )
    date_order: Order | None = setting(
        None,
        msg("Order in dates"),
        msg("For dates such as 08/05/12."),
        labels=ORDER_LABELS,
        unset=msg("you are asked if it is not clear"),
        expert=True,
    )
    radius: float = setting(
        1000.0,
        msg("Density radius"),
        msg("The density at a place counts the landslides within about this distance."),
        low=50,
        high=50_000,
        unit="m",
        expert=True,
    )
    volume_factor: float = setting(
        GUZZETTI_LAW[0],
        msg("Volume multiplier"),
        msg("The number a in: volume = a × area^b, in metres. Use a regional value if you have one."),
        low=0.0001,
        high=1000,
        expert=True,
    )
    volume_exponent: float = setting(
        GUZZETTI_LAW[1],
        msg("Volume exponent"),
        msg("The exponent b in: volume = a × area^b."),
        low=0.5,
        high=2,
        expert=True,
    )


def inputs(project: Project, settings: DescribeSettings) -> dict[str, Need]:
    return {
        "dem": Need(kinds=(DEM.name,)),
        "inventory": Need(kinds=(INVENTORY.name,), name=settings.inventory),
        "areas": Need(kinds=(AREA.name,), count="every"),
    }
