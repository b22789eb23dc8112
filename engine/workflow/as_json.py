"""Projects and items as plain values, for other programs."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from engine.project.folder import Project
from engine.project.items import Item
from engine.text import Phrase
from engine.workflow.kinds import INVENTORY
from engine.workflow.registry import describe


def item_record(project: Project, item: Item, stale: Mapping[str, str]) -> dict[str, Any]:
    words = describe(project, item)
    record = item.model_dump(mode="json", include={"name", "kind", "identity", "version", "created"})
    if INVENTORY.holds(item):
        record["held_out"] = item.held_out
    record |= {"verdict": words.verdict, "notices": list(words.notices)}
    record |= {"out_of_date": item.name in stale, "out_of_date_reason": stale.get(item.name)}
    if recipe := item.recipe:
        inputs = {name: identity for link in recipe.inputs.values() for name, identity in link.found.items()}
        record |= {"step": recipe.step, "settings": recipe.settings, "seed": recipe.seed, "inputs": inputs}
    else:
        record["origin"] = str(item.origin)
    return _worded(item.facts) | record


@cache
def _phrase_reader() -> TypeAdapter[Phrase]:
    return TypeAdapter(Phrase)


def _worded(facts: Any) -> Any:
    """With each stored phrase, such as a zone's label, as its words."""
    if isinstance(facts, list):
        return list(map(_worded, facts))
    if not isinstance(facts, dict):
        return facts
    if facts.keys() == {"key", "values"} and isinstance(facts["values"], dict):
        return str(_phrase_reader().validate_python(facts))
    return {name: _worded(value) for name, value in facts.items()}


def project_record(project: Project) -> dict[str, Any]:
    stale = project.stale()
    heading = project.manifest.model_dump(include={"title", "format", "version", "synthetic"})
    return heading | {
        "grid": asdict(project.grid),
        "items": [item_record(project, item, stale) for item in project.items],
    }
