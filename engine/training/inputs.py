"""The items that a model is made from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.errors import InputError
from engine.project import Item, Link, Need, Project
from engine.project.inventories import Use
from engine.terrain.catalogue import FACTORS
from engine.text import quoted, tr
from engine.training.edited import FACTOR_KINDS, as_edited, edit_need, factor_need
from engine.training.settings import FactorSet, GroundSettings
from engine.workflow.kinds import AREA, ASSETS, FACTOR, INVENTORY, MODEL, PARTS
from engine.workflow.movements import movement_needs

STUDY_FACTORS = (
    "elevation", "slope", "aspect", "plan_curvature", "profile_curvature", "spi", "twi", "stream_distance",
)  # fmt: skip
TERRAIN_FACTORS = {
    "study": STUDY_FACTORS,
    "context": tuple(name for name in FACTORS if name not in ("curvature", "tri", "catchment_area")),
}
SLOPE = Need(kinds=(FACTOR.name,), output="slope", made_by="terrain")


@dataclass(frozen=True)
class Inputs:
    inventories: Sequence[Item]
    parts: Mapping[str, Item]
    """By the name of their inventory."""
    others: Sequence[Item]
    """Inventories that are not learned from, and whose landslides are no stable ground either."""
    areas: Sequence[Item]
    lines: Sequence[Item]
    factors: Sequence[Item]

    @classmethod
    def of(
        cls, project: Project, links: Mapping[str, Link], settings: GroundSettings, factor_set: FactorSet
    ) -> Inputs:
        """From the inputs of a recipe that asked with `needs`."""
        inventories = linked(project, links, "learned")
        factors = as_edited(
            linked(project, links, "factor"), linked(project, links, "edit")
        ) or automatic_factors(project, linked(project, links, "factors"), factor_set)
        return cls(
            inventories,
            parts_by_inventory(project, links),
            [item for item in linked(project, links, "known") if item not in inventories],
            linked(project, links, "area"),
            linked(project, links, "lines"),
            factors,
        )


def linked(project: Project, links: Mapping[str, Link], word: str) -> list[Item]:
    """What answered the needs whose keys begin with this word."""
    names = (name for key, link in links.items() if key.partition(" ")[0] == word for name in link.found)
    return [project[name] for name in dict.fromkeys(names)]


def parts_by_inventory(project: Project, links: Mapping[str, Link]) -> dict[str, Item]:
    return {
        link.need.settings["inventory"]: project[name]
        for link in links.values()
        if link.need.kinds == (PARTS.name,)
        for name in link.found
    }


def every_inventory(use: Use) -> Need:
    return Need(kinds=(INVENTORY.name,), count="every", use=use)


def inventories_named(project: Project, names: Sequence[str], field: str = "inventory") -> list[Item]:
    held = {item.name: item for item in INVENTORY.items(project)}
    for name in names:
        if name not in held:
            remedy = (
                tr("Choose one of: {names}.", names=", ".join(held)) if held else str(INVENTORY.how_to_get)
            )
            raise InputError(
                tr("The project has no inventory named '{name}'.", name=name), remedy, field=field
            )
    return [held[name] for name in names]


def named_or_first_inventory(project: Project, name: str | None) -> Item:
    found = inventories_named(project, [name]) if name else Need(kinds=(INVENTORY.name,)).find(project.items)
    if not found:
        raise InputError(tr("The project has no inventory."), str(INVENTORY.how_to_get))
    return found[0]


def learned_inventories(project: Project, settings: GroundSettings) -> list[Item]:
    first = (
        inventories_named(project, [settings.inventory])
        if settings.inventory
        else every_inventory("learned").find(project.items)
    )
    return list(
        {item.name: item for item in first + inventories_named(project, settings.also, "also")}.values()
    )


def parts_needs(inventories: Sequence[Item]) -> dict[str, Need]:
    return {
        f"parts {item.name}": Need(kinds=(PARTS.name,), made_by="separate", settings={"inventory": item.name})
        for item in inventories
        if INVENTORY.read(item).polygons
    }


def survey_needs(project: Project, survey: str) -> dict[str, Need]:
    """What tells where landslides were looked for, and where there are any."""
    wanted = {"area": Need(kinds=(AREA.name,), count="every"), "known": every_inventory("known")}
    if survey == "inferred" and not AREA.items(project):
        wanted["lines"] = Need(kinds=(ASSETS.name, FACTOR.name), count="every", with_lines=True)
    return wanted


def needs(project: Project, settings: GroundSettings) -> dict[str, Need]:
    learned = learned_inventories(project, settings)
    wanted = {"dem": Need(kinds=("dem",))}
    if not settings.inventory:
        wanted["learned"] = every_inventory("learned")
    for name in filter(None, (settings.inventory, *settings.also)):
        wanted[f"learned {name}"] = Need(kinds=(INVENTORY.name,), name=name)
    if not learned and (held_out := [item.name for item in INVENTORY.items(project) if item.held_out]):
        raise InputError(
            tr("Every inventory is kept aside for testing: {names}.", names=quoted(held_out)),
            tr("Choose the one to learn from."),
            field="inventory",
        )
    if not learned and settings.needs_score:
        wanted["inventory"] = Need(kinds=(INVENTORY.name,))
    wanted |= survey_needs(project, settings.survey)
    for name in settings.factors:
        wanted |= {f"factor {name}": factor_need(project, name), f"edit {name}": edit_need(name)}
    if not settings.factors:
        wanted["factors"] = Need(kinds=FACTOR_KINDS, count="every", made_by="terrain")
    if settings.models_apart:
        wanted |= movement_needs(project, [item.name for item in learned])
    return wanted | parts_needs(learned if settings.part == "source" else [])


def terrain_name(item: Item) -> str | None:
    """A factor's name in the terrain's catalogue, if it comes from the DEM."""
    return item.output if item.recipe and item.recipe.step == "terrain" else None


def automatic_factors(project: Project, items: Sequence[Item], factor_set: FactorSet) -> list[Item]:
    """The set's factors from the latest terrain, and all that a person added."""
    terrain = {terrain_name(item): item for item in project.items if item in items}
    added = [item for item in items if not terrain_name(item)]
    return as_edited(
        [terrain[name] for name in TERRAIN_FACTORS[factor_set] if name in terrain] + added, added
    )


def model_need(project: Project, name: str | None) -> Need:
    """The latest model, whether it was trained here or brought in."""
    need, latest = Need(kinds=(MODEL.name,), name=name, made_by="train"), MODEL.items(project)[-1:]
    # Left to itself, a need prefers what was imported.
    return (
        need
        if name or need.find(project.items) == latest
        else need.model_copy(update={"name": latest[0].name})
    )


def settings_without_effect(project: Project) -> list[str]:
    """Those of a model that this project gives nothing to work on."""
    inventories = INVENTORY.items(project)
    only_points = bool(inventories) and not any(INVENTORY.read(item).polygons for item in inventories)
    return (
        ["train_on", "sampling"] * only_points
        + ["survey"] * bool(AREA.items(project))
        + ["also"] * (len(inventories) < 2)
    )
