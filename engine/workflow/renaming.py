"""Give an item another name. All that refers to it follows in one write, and no identity changes."""

import re
from collections.abc import Mapping
from typing import Any

from engine.errors import InputError
from engine.project import Item, Link, Project, Recipe
from engine.text import tr
from engine.workflow.kinds import MODEL
from engine.workflow.names import checked_name, name_taken
from engine.workflow.registry import get_step
from engine.workflow.settings import Setting

Names = Mapping[str, str]
"""From each old name to its new one."""

NAMING_ENTRIES = {
    "against", "disguised_factors", "factor", "factors", "first", "inventories", "inventory", "lines", "map", "model",
    "original", "reach", "second",
}  # fmt: skip
"""The entries of records and tables whose text is an item's name. A test asks this of every entry that holds text."""
KEYED_BY_NAME = {
    "classes_in_one_fold", "counts", "gap_shares", "id_offsets", "importance", "importance_noise", "unseen_classes",
}  # fmt: skip
NAMING_ARGUMENTS = {"first", "name", "names", "second"}
"""The same for phrases."""
NEED_KEY = re.compile(r"(corrections of|edit|factor|learned|movements|parts) (.+)")


def rename(project: Project, old: str, wanted: str) -> Item:
    item, new = project[old], checked_new_name(project, old, wanted)
    names = {item.name: new}

    def followed(other: Item) -> Item:
        is_borrowed = MODEL.holds(other) and not other.recipe and other.name != item.name
        return _borrowed_following(project, other, names) if is_borrowed else following(other, names)

    project.amend_items(followed)
    return project[new]


def checked_new_name(project: Project, old: str, wanted: str) -> str:
    item, new = project[old], checked_name(wanted)
    if project.get(new) not in (None, item):
        raise name_taken(new)
    # Corrections and results of a removed item would pass to this one.
    if not project.get(new) and (users := [other.name for other in project.items if new in _referred(other)]):
        raise InputError(
            tr("'{user}' still refers to a removed item that was called '{name}'.", user=users[0], name=new),
            tr("Choose another name, or remove '{user}' first.", user=users[0]),
            field="name",
        )
    return new


def following(item: Item, names: Names) -> Item:
    """The item with its own name, and each name that it holds, changed."""
    changes = {
        "name": names.get(item.name, item.name),
        "about": _names_in(item.about, names),
        "supersedes": _names_in(item.supersedes, names),
    }
    if item.recipe:
        changes["recipe"] = _recipe_following(item.recipe, item.output, names)
    if item.recipe or item.supersedes:
        changes |= _record_following(item, names)
        words = item.model_dump(include={"origin", "layers", "notices"})
        changes |= _phrases_following(words, names)
    return Item.model_validate(dict(item) | changes)


def settings_following(
    declared: Mapping[str, Setting], values: Mapping[str, Any], names: Names
) -> dict[str, Any]:
    followed = dict(values)
    for key in declared.keys() & values.keys():
        if declared[key].kinds:
            followed[key] = _names_in(values[key], names)
        elif declared[key].columns:
            followed[key] = _entries_following(values[key], names)
    return followed


def _referred(item: Item) -> set[str | None]:
    links = item.recipe.inputs.values() if item.recipe else ()
    return {item.about, *item.supersedes, *(name for link in links for name in link.found)}


def _recipe_following(recipe: Recipe, output: str | None, names: Names) -> Recipe:
    return recipe.model_copy(
        update={
            "name": recipe.name if output else names.get(recipe.name, recipe.name),
            "settings": settings_following(get_step(recipe.step).settings.declared(), recipe.settings, names),
            "inputs": {
                _key_following(key, link, names): _link_following(link, names)
                for key, link in recipe.inputs.items()
            },
        }
    )


def _key_following(key: str, link: Link, names: Names) -> str:
    if not (match := NEED_KEY.fullmatch(key)):
        return key
    role, name = match.groups()
    if role == "factor":  # A model from another project may spell it otherwise.
        return next((f"factor {names[found]}" for found in link.found if found in names), key)
    return f"{role} {names.get(name, name)}"


def _link_following(link: Link, names: Names) -> Link:
    need = link.need
    settings = (
        settings_following(get_step(need.made_by).settings.declared(), need.settings, names)
        if need.made_by
        else _entries_following(need.settings, names)
    )
    changes = {
        "name": _names_in(need.name, names),
        "about": _names_in(need.about, names),
        "settings": settings,
    }
    found = {names.get(name, name): identity for name, identity in link.found.items()}
    return Link(need=need.model_copy(update=changes), found=found)


def _borrowed_following(project: Project, model: Item, names: Names) -> Item:
    """A model from another project finds its factors by name, so it follows those that its maps use."""
    recipes = (item.recipe for item in project.items if item.recipe and model.name in _referred(item))
    spellings = {
        key.removeprefix("factor "): names[found]
        for recipe in recipes
        for key, link in recipe.inputs.items()
        for found in link.found
        if found in names and key.startswith("factor ")
    }
    return model.model_copy(update=_record_following(model, spellings))


def _record_following(item: Item, names: Names) -> dict[str, Any]:
    """Its files stay as they are, so it notes what the names in them have become."""
    if (facts := _entries_following(item.facts, names)) == item.facts:
        return {}
    earlier = {written: names.get(name, name) for written, name in item.renamed.items()}
    first = {old: new for old, new in names.items() if old not in item.renamed.values()}
    return {"facts": facts, "renamed": {old: new for old, new in (first | earlier).items() if old != new}}


def _entries_following(value: Any, names: Names, key: str = "") -> Any:
    if isinstance(value, list | tuple):
        return type(value)(_entries_following(one, names, key) for one in value)
    if not isinstance(value, dict):
        return _names_in(value, names) if key in NAMING_ENTRIES else value
    if key in KEYED_BY_NAME:
        return {names.get(name, name): entry for name, entry in value.items()}
    followed = {inner: _entries_following(entry, names, inner) for inner, entry in value.items()}
    if key == "factors" and "name" in value:
        followed["name"] = _names_in(value["name"], names)
    if key == "measures" and "measure" in value:
        cuts = {"km": value["measure"].removesuffix(" (km)"), "sum": value["measure"].rpartition(": ")[0]}
        assets = str(cuts.get(value["unit"], value["measure"]))
        followed["measure"] = names.get(assets, assets) + value["measure"].removeprefix(assets)
    return followed


def _phrases_following(value: Any, names: Names) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(_phrases_following(one, names) for one in value)
    if not isinstance(value, dict):
        return value
    if "values" not in value:
        return {key: _phrases_following(entry, names) for key, entry in value.items()}
    said = value["values"]
    return value | {
        "values": said | {key: _names_in(said[key], names) for key in said.keys() & NAMING_ARGUMENTS}
    }


def _names_in(value: Any, names: Names) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(_names_in(one, names) for one in value)
    return names.get(value, value) if isinstance(value, str) else value
