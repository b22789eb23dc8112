"""What can be chosen for a test, and the items that follow from the choice."""

from engine.errors import InputError
from engine.inventory.date_orders import ORDER_LABELS, Order
from engine.project import Item, Need, Project
from engine.project.inventories import inventories_for
from engine.text import msg, quoted, tr
from engine.training.inputs import (
    SLOPE,
    inventories_named,
    learned_inventories,
    model_need,
    needs,
    survey_needs,
)
from engine.training.settings import TrainSettings
from engine.workflow.kinds import INVENTORY, MAP, MODEL
from engine.workflow.settings import Settings, setting

CURVES_FILE = "curves.json"
FEWEST_IN_A_YEAR = 10
ONLY_BY_DATE = msg("It applies only to a split by date.")


class TestSettings(Settings):
    inventory: str | None = setting(
        None,
        msg("Inventory"),
        msg(
            "Later or independently mapped landslides. Models are then not trained on them. With a date "
            "field, this is the inventory to split."
        ),
        kinds=("inventory",),
    )
    date_field: str | None = setting(
        None,
        msg("Split by the date in"),
        msg("Another model is trained on the earlier landslides alone, and scored on the later ones."),
        field_of="inventory",
        unset=msg("do not split"),
    )
    until: str | None = setting(
        None,
        msg("Train up to"),
        msg(
            "The last year, month or day to learn from, such as 2006 or 2006-08-31. Automatic keeps about a third "
            "of the landslides for the test."
        ),
        applies=lambda chosen: chosen.splits,
        when=ONLY_BY_DATE,
    )
    date_order: Order | None = setting(
        None,
        msg("Dates are written"),
        msg("You are asked only if the order is not clear."),
        labels=ORDER_LABELS,
        applies=lambda chosen: chosen.splits,
        when=ONLY_BY_DATE,
        expert=True,
    )
    map: str | None = setting(None, msg("Map"), msg("The map to test."), kinds=("map",), expert=True)

    @property
    def splits(self) -> bool:
        return bool(self.date_field or self.until)


def inputs(project: Project, settings: TestSettings) -> dict[str, Need]:
    model = model_behind(project, settings)
    if settings.splits:
        training = training_settings(model, settings.inventory)
        wanted = needs(project, training) | {"slope": SLOPE}
        # The test tells of a model only if that learns from the very landslides that are split.
        is_same_data = set(_names(learned_inventories(project, training))) == set(_learns(project, model))
        if is_same_data and (model or not MODEL.items(project)):
            wanted["model"] = model_need(project, model.name if model else None)
        return wanted
    return {
        "inventory": Need(kinds=(INVENTORY.name,), name=_unseen_inventory(project, settings, model)),
        "map": _map_need(settings),
        "slope": SLOPE,
    } | survey_needs(project, training_settings(model, None).survey)


def held_out(project: Project, settings: TestSettings) -> str | None:
    """Unless it is the only one: a model that is trained later must have something to learn from."""
    name = None if settings.splits else _unseen_inventory(project, settings, model_behind(project, settings))
    return name if name and _left_to_learn(project, name) else None


def training_settings(model: Item | None, inventory: str | None) -> TrainSettings:
    """Those of the project's model, or the defaults."""
    settings = model.recipe.settings if model and model.recipe else {}
    return TrainSettings.parse(settings | ({"inventory": inventory, "also": ()} if inventory else {}))


def _map_need(settings: TestSettings) -> Need:
    return Need(kinds=(MAP.name,), name=settings.map, made_by="map")


def model_behind(project: Project, settings: TestSettings) -> Item | None:
    for item in _map_need(settings).find(project.items) if settings.map or not settings.splits else ():
        return project.get(name) if (name := MAP.read(item).model) else None
    return next(iter(model_need(project, None).find(project.items)), None)


def _names(items: list[Item]) -> list[str]:
    return [item.name for item in items]


def _learns(project: Project, model: Item | None) -> list[str]:
    """What a model learns from when it is up to date, or the default one would."""
    return (
        []
        if model and not model.recipe
        else _names(learned_inventories(project, training_settings(model, None)))
    )


def _left_to_learn(project: Project, tested: str) -> list[Item]:
    marked = [
        item.model_copy(update={"held_out": item.held_out or item.name == tested})
        for item in INVENTORY.items(project)
    ]
    return inventories_for("learned", marked)


def _unseen_inventory(project: Project, settings: TestSettings, model: Item | None) -> str | None:
    """By default the latest that the model can do without."""
    every = _names(INVENTORY.items(project))
    maps = _map_need(settings).find(project.items)
    learns_here = model.recipe is not None if model else not maps or MAP.read(maps[0]).model is not None
    if not (learns_here and every):
        return settings.inventory or next(reversed(every), None)
    training = training_settings(model, None)
    asked_for = {training.inventory, *training.also}
    spare = [
        name
        for name in every
        if name not in asked_for and (training.inventory or _left_to_learn(project, name))
    ]
    if not settings.inventory and spare:
        return spare[-1]
    name = settings.inventory or every[0]
    if inventories_named(project, [name])[0].name in spare:
        return name
    raise InputError(
        tr(
            "The model is trained on '{name}', so a test on the same landslides would prove nothing.",
            name=name,
        ),
        tr("Choose another inventory ({names:or}), or split this one by a date field.", names=quoted(spare))
        if spare
        else tr("Add a later or independent inventory, or split this one by a date field."),
        field="inventory",
    )
