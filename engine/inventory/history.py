"""Who changed which part of a landslide, and when. Two copies of an inventory are merged by it."""

import hashlib
import secrets
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

import shapely
from pydantic import AwareDatetime, BaseModel, ConfigDict

from engine.inventory.edits import Feature

SHAPE = "geometry"
"""The parts of a landslide are this and its fields, in lower case. One that was deleted has none."""
Steps = dict[str, tuple[str, str]]
"""The fingerprint of each part before and after. That of an empty part is empty."""


class EditEntry(BaseModel):
    """What one edit did to one landslide."""

    model_config = ConfigDict(frozen=True)

    edit: str
    number: int
    """Its place in the edit."""
    key: str
    """The same in every copy: the id of an imported landslide, and random for one that was drawn."""
    id: int | None
    """In this copy. None for a colleague's landslide that never came here."""
    author: str
    time: AwareDatetime
    steps: Steps
    is_decision: bool = False
    """It settled a conflict, against the first fingerprint of each step."""

    @property
    def mark(self) -> tuple[str, int]:
        return self.edit, self.number


def new_key() -> str:
    return f"x{secrets.token_hex(8)}"


def new_entries(
    changes: Iterable[tuple[str, int | None, Steps]], author: str, *, is_decision: bool = False
) -> list[EditEntry]:
    """Of one edit, from each landslide's key, id and steps."""
    edit, now = new_key(), datetime.now().astimezone().replace(microsecond=0)
    return [
        EditEntry(
            edit=edit,
            number=n,
            key=key,
            id=id_,
            author=author,
            time=now,
            steps=steps,
            is_decision=is_decision,
        )
        for n, (key, id_, steps) in enumerate(changes)
        if steps
    ]


def parts(feature: Feature | None) -> dict[str, Any]:
    if feature is None:
        return {}
    return {name.casefold(): value for name, value in feature.values.items() if value != ""} | {
        SHAPE: feature.shape
    }


def steps_between(before: Feature | None, after: Feature | None) -> Steps:
    old, new = parts(before), parts(after)
    unlike = (
        part for part in old | new if old.get(part) is not new.get(part) and old.get(part) != new.get(part)
    )
    steps = {part: (fingerprint(old.get(part)), fingerprint(new.get(part))) for part in unlike}
    return {part: step for part, step in steps.items() if step[0] != step[1]}


def fingerprint(value: Any) -> str:
    """It survives an export, which may turn 2005 into 2005.0, or a polygon into a multipolygon."""
    if value is None:
        return ""
    if isinstance(value, shapely.Geometry):
        content = (shapely.get_coordinates(shapely.normalize(value)).round(4) + 0.0).astype("<f8").tobytes()
    else:
        content = str(int(value) if isinstance(value, float) and value.is_integer() else value).encode()
    return hashlib.blake2b(content, digest_size=8).hexdigest()


def with_parts(feature: Feature, taken: Mapping[str, Any]) -> Feature:
    """`taken` holds parts, and None for those to empty."""
    values = {name: value for name, value in feature.values.items() if name.casefold() not in taken}
    values |= {part: value for part, value in taken.items() if part != SHAPE and value is not None}
    return Feature(taken.get(SHAPE, feature.shape), values)
