"""Which results no longer follow from their inputs."""

from collections.abc import Callable, Sequence

from engine.project.items import Item, Link
from engine.project.outside_edits import SPOILT


def stale_reasons(items: Sequence[Item], is_whole: Callable[[Item], bool]) -> dict[str, str]:
    made = {item.name: item.recipe for item in items if item.recipe}
    reasons = {
        item.name: f"its file {item.summary[SPOILT][0]} was changed outside Scarpline, or is lost"
        for item in items
        if item.recipe and item.summary.get(SPOILT)
    }
    reasons |= {item.name: "its files are missing" for item in items if item.recipe and not is_whole(item)}
    for name, recipe in made.items():
        changes = (change for link in recipe.inputs.values() if (change := _change(link, items, name)))
        if reason := next(changes, None):
            reasons[name] = reason
    spreading = list(reasons)
    while spreading:
        cause = spreading.pop()
        for name, recipe in made.items():
            if name not in reasons and any(cause in link.found for link in recipe.inputs.values()):
                reasons[name] = f"'{cause}' is out of date"
                spreading.append(name)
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


def _change(link: Link, items: Sequence[Item], user: str) -> str | None:
    others = [item for item in items if item.name != user]
    identities = {item.name: item.identity for item in others}
    for name, identity in link.found.items():
        if identities.get(name) != identity:
            return f"'{name}' has changed" if name in identities else f"'{name}' was removed"
    if link.need.count == "every" or not link.found:
        # A test judges a model as it stands, so the test's landslides give no cause to train it again.
        need = link.need.model_copy(update={"use": "learned"}) if link.need.use == "known" else link.need
        wanted = [item.name for item in need.find(others)]
        if added := [name for name in wanted if name not in link.found]:
            return f"'{added[0]}' was added"
        if link.need.use == "learned" and (barred := [name for name in link.found if name not in wanted]):
            return f"'{barred[0]}' is now held out for a test"
    return None
