"""Which results no longer follow from their inputs, or from their step as it is today."""

from collections.abc import Callable, Sequence

from engine.project.items import Item, Link
from engine.project.methods import has_old_method
from engine.text import tr


def stale_reasons(
    items: Sequence[Item], is_whole: Callable[[Item], bool], *, ignore_method_changes: bool = False
) -> dict[str, str]:
    """Each reason is a whole sentence."""
    reasons = {item.name: reason for item in items if (reason := _own_reason(item, items, is_whole))}
    _spread(reasons, items)
    if ignore_method_changes:
        return reasons
    for item in items:
        if item.name not in reasons and has_old_method(item):
            reasons[item.name] = tr(
                "It was made by Scarpline {version}, and its method has changed since.", version=item.version
            )
    _spread(reasons, items)
    return reasons


def inputs_behind(items: Sequence[Item], name: str) -> list[str]:
    """The names of all that an item was made from, however indirectly."""
    links = {item.name: item.recipe.inputs.values() for item in items if item.recipe}
    found = [name]
    for made in found:
        found += dict.fromkeys(
            used for link in links.get(made, ()) for used in link.found if used not in found
        )
    return found[1:]


def _own_reason(item: Item, items: Sequence[Item], is_whole: Callable[[Item], bool]) -> str | None:
    if item.recipe is None:
        return None
    for link in item.recipe.inputs.values():
        if change := _change(link, items, item.name):
            return change
    if not is_whole(item):
        return tr("Its files are missing.")
    if item.spoilt:
        return tr("Its file {file} was changed outside Scarpline, or is lost.", file=item.spoilt[0])
    return None


def _spread(reasons: dict[str, str], items: Sequence[Item]) -> None:
    made = {item.name: item.recipe for item in items if item.recipe}
    spreading = list(reasons)
    while spreading:
        cause = spreading.pop()
        for name, recipe in made.items():
            if name not in reasons and any(cause in link.found for link in recipe.inputs.values()):
                reasons[name] = tr("It was made from '{name}', which is out of date.", name=cause)
                spreading.append(name)


def _change(link: Link, items: Sequence[Item], user: str) -> str | None:
    others = [item for item in items if item.name != user]
    identities = {item.name: item.identity for item in others}
    for name, identity in link.found.items():
        if name not in identities:
            return tr("'{name}' was removed.", name=name)
        if identities[name] != identity:
            return tr("'{name}' has changed.", name=name)
    if link.need.count == "every" or not link.found:
        # A test judges a model as it stands, so the test's landslides give no cause to train it again.
        need = link.need.model_copy(update={"use": "learned"}) if link.need.use == "known" else link.need
        wanted = [item.name for item in need.find(others)]
        if added := [name for name in wanted if name not in link.found]:
            return tr("'{name}' was added.", name=added[0])
        if link.need.use == "learned" and (barred := [name for name in link.found if name not in wanted]):
            return tr("'{name}' is now kept aside for testing.", name=barred[0])
    return None
