"""What can be chosen for a test, and the items that follow from the choice."""

from engine.errors import InputError
from engine.inventory.dates import ORDER_LABELS, Order
from engine.project import Item, Need, Project
from engine.steps import train
from engine.steps.map.sources import inventory_of, model_need
from engine.training.settings import TrainSettings
from engine.workflow.settings import Settings, setting


class TestSettings(Settings):
    inventory: str | None = setting(
        None,
        "Inventory",
        "Later or independently mapped landslides; or, with a date field, the inventory to split.",
        kinds=("inventory",),
    )
    date_field: str | None = setting(
        None,
        "Split by the date in",
        "The model is trained anew on the earlier landslides alone, and scored on the later ones.",
        field_of="inventory",
        unset="do not split",
    )
    until: str | None = setting(
        None,
        "Train up to",
        "The last year, month or day to learn from, such as 2006 or 2006-08-31. Automatic keeps about a third "
        "of the landslides for the test.",
    )
    date_order: Order | None = setting(
        None, "Dates are written", "Asked for only where it is in doubt.", labels=ORDER_LABELS, expert=True
    )
    map: str | None = setting(None, "Map", "The map to test.", kinds=("map",), expert=True)

    @property
    def splits(self) -> bool:
        return bool(self.date_field or self.until)


def inputs(project: Project, settings: TestSettings) -> dict[str, Need]:
    wanted = Need(kinds=("map",), name=settings.map, made_by="map")
    maps = wanted.find(project.items) if settings.map or not settings.splits else []
    model = model_need(project, next((item.summary["model"] for item in maps), None))
    found = next(iter(model.find(project.items)), None)
    if settings.splits:
        needs = train.inputs(project, training_settings(found, settings.inventory))
        return needs | ({"model": model} if found and found.recipe else {})
    return {
        "inventory": Need(kinds=("inventory",), name=_unseen_inventory(project, settings.inventory, found)),
        "map": wanted,
        "area": Need(kinds=("area",), count="every"),
        "slope": Need(kinds=("factor",), output="slope", made_by="terrain"),
    }


def training_settings(model: Item | None, inventory: str | None) -> TrainSettings:
    """Those of the project's model, or the defaults."""
    settings = model.recipe.settings if model and model.recipe else {}
    return TrainSettings.parse(settings | ({"inventory": inventory} if inventory else {}))


def _unseen_inventory(project: Project, name: str | None, model: Item | None) -> str | None:
    first = Need(kinds=("inventory",)).find(project.items)
    learned = inventory_of(project, model) if model else next(iter(first), None)
    others = [item.name for item in project.of_kind("inventory") if item != learned]
    if learned and (name == learned.name or not (name or others)):
        choose = (
            f"Choose another inventory ({', '.join(others)})"
            if others
            else "Add a later or independent inventory"
        )
        raise InputError(
            f"The model learns from '{learned.name}', so a test on the same landslides would prove nothing.",
            f"{choose}, or split this one by a date field.",
            field="inventory",
        )
    return name or next(reversed(others), None)
