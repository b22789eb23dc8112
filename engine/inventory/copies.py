"""Merge two copies of one inventory, part by part.

A part is taken from one copy only if that copy's history shows that it began from what the other still holds.
Every other difference is a conflict, so an edit that left no history is asked about and never lost.
Clocks decide nothing.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

from engine.inventory.edits import Feature, Features
from engine.inventory.fields import SEPARATORS, merged_values
from engine.inventory.history import (
    SHAPE,
    EditEntry,
    Steps,
    new_entries,
    new_key,
    parts,
    steps_between,
    with_parts,
)

Choice = Literal["mine", "theirs", "both"]


@dataclass(frozen=True)
class Copy:
    features: Features
    entries: Sequence[EditEntry]
    last_id: int

    def ids(self) -> dict[str, int]:
        """By key, deleted landslides included."""
        keys = {id_: str(id_) for id_ in self.features}
        keys |= {entry.id: entry.key for entry in self.entries if entry.id is not None}
        return {key: id_ for id_, key in keys.items()}


@dataclass(frozen=True)
class Difference:
    key: str
    id: int
    """The number that it has in my copy, or would get there."""
    their_id: int | None
    mine: Feature | None
    theirs: Feature | None
    steps: Steps
    """From mine to theirs."""
    taken: tuple[str, ...]
    """The parts that only they changed."""
    disputed: tuple[str, ...]
    my_edits: Sequence[EditEntry]
    their_edits: Sequence[EditEntry]
    """Those that the other copy has not seen."""

    @property
    def choices(self) -> tuple[Choice, ...]:
        return ("mine", "theirs", "both") if self.mine and self.theirs else ("mine", "theirs")

    @property
    def can_join(self) -> bool:
        """Only notes or photos are in dispute, so one landslide can hold both sides'."""
        sides = parts(self.mine), parts(self.theirs)
        return all(
            p in SEPARATORS and isinstance(side.get(p, ""), str) for p in self.disputed for side in sides
        )

    def outcome(self, choice: Choice) -> tuple[Feature | None, Feature | None]:
        """What the landslide becomes, and a second one if both are kept."""
        taken = self.taken + (self.disputed if choice == "theirs" else ())
        if not (self.mine and self.theirs):
            return self.theirs if taken else self.mine, None
        if choice == "both" and not self.can_join:
            return self.mine, self.theirs
        sides = parts(self.mine), parts(self.theirs)
        values = {part: sides[1].get(part) for part in taken}
        if choice == "both":
            values |= merged_values({part: side.get(part) for part in self.disputed} for side in sides)
        return with_parts(self.mine, values) if values else self.mine, None


@dataclass(frozen=True)
class CopiesCompared:
    changes: list[Difference]
    """What they added, changed or deleted, without a conflict."""
    conflicts: list[Difference]
    kept: int
    """The landslides that only I added, changed or deleted."""
    news: list[EditEntry]
    """Their history that my copy lacks."""
    ids: Mapping[str, int]
    last_id: int

    def merged(
        self, choices: Mapping[int, Choice], author: str
    ) -> tuple[dict[int, Feature | None], list[EditEntry]]:
        """What each changed landslide becomes, and the entries for my history. Each conflict needs a choice."""
        changed, free = {each.id: each.outcome("mine")[0] for each in self.changes}, count(self.last_id + 1)
        overruled: list[tuple[str, int | None, Steps]] = []
        for each in self.conflicts:
            result, second = each.outcome(choices[each.id])
            if result is not each.mine:
                changed[each.id] = result
            for loser in (each.mine, each.theirs):
                overruled.append((each.key, each.id, steps_between(loser, result)))
            if second:
                changed[id_ := next(free)] = second
                overruled.append((new_key(), id_, steps_between(None, second)))
        news = [entry.model_copy(update={"id": self.ids.get(entry.key)}) for entry in self.news]
        return changed, news + new_entries(overruled, author, is_decision=True)


def compare(mine: Copy, theirs: Copy, *, shares_history: bool = True) -> CopiesCompared:
    """Without `shares_history`, as after an export, their copy may hold edits of mine that its history lacks."""
    ids = mine.ids()
    theirs, their_ids = _with_my_keys(theirs, ids)
    me, they = _Side(mine, theirs, shares_history), _Side(theirs, mine, shares_history=True)
    free = count(max(mine.last_id, theirs.last_id) + 1)
    found = []
    for key in ids | their_ids:
        own = mine.features.get(ids[key]) if key in ids else None
        other = theirs.features.get(their_ids[key]) if key in their_ids else None
        if not (steps := steps_between(own, other)):
            continue
        if key not in ids:
            ids[key] = their_ids[key] if their_ids[key] > mine.last_id else next(free)
        taken = tuple(part for part, (my, _) in steps.items() if they.replaced(key, part, my, me))
        kept = tuple(part for part, (_, their) in steps.items() if me.replaced(key, part, their, they))
        disputed = tuple(part for part in steps if (part in taken) == (part in kept))
        taken = tuple(part for part in taken if part not in disputed)
        if not (own and other) and (disputed or (taken and kept)):
            taken, disputed = (), tuple(steps)
        edits = me.unseen[key], they.unseen[key]
        found.append(
            Difference(key, ids[key], their_ids.get(key), own, other, steps, taken, disputed, *edits)
        )
    found = sorted(_with_pieces(found), key=lambda each: each.id)
    return CopiesCompared(
        [each for each in found if each.taken and not each.disputed],
        [each for each in found if each.disputed],
        sum(not each.taken and not each.disputed for each in found),
        they.news,
        ids,
        next(free) - 1,
    )


class _Side:
    def __init__(self, copy: Copy, other: Copy, shares_history: bool) -> None:
        seen, self._shares_history = {entry.mark for entry in other.entries}, shares_history
        self.news = [entry for entry in copy.entries if entry.mark not in seen]
        self.unseen: dict[str, list[EditEntry]] = defaultdict(list)
        for entry in self.news:
            self.unseen[entry.key].append(entry)
        self.recorded = {(e.key, part, after) for e in copy.entries for part, (_, after) in e.steps.items()}

    def replaced(self, key: str, part: str, held: str, other: "_Side") -> bool:
        """Whether this side knowingly moved on from what the other holds."""
        edits = [entry for entry in self.unseen[key] if part in entry.steps]
        if self._shares_history and edits and edits[0].steps[part][0] == held:
            return True
        if any(part in entry.steps for entry in other.unseen[key]):
            return False
        is_recorded = (key, part, held) in other.recorded
        return any(entry.steps[part][0] == held and (entry.is_decision or is_recorded) for entry in edits)


def _with_my_keys(theirs: Copy, ids: Mapping[str, int]) -> tuple[Copy, dict[str, int]]:
    """A copy without the history of a drawn landslide knows it only by its number."""
    their_ids, my_keys = theirs.ids(), {id_: key for key, id_ in ids.items()}
    keys = {
        key: my_keys[id_]
        for key, id_ in their_ids.items()
        if key not in ids and id_ in my_keys and my_keys[id_] not in their_ids
        if key.isdecimal() or my_keys[id_].isdecimal()
    }
    entries = [e.model_copy(update={"key": keys[e.key]}) if e.key in keys else e for e in theirs.entries]
    return replace(theirs, entries=entries), {keys.get(key, key): id_ for key, id_ in their_ids.items()}


def _with_pieces(found: list[Difference]) -> list[Difference]:
    """A split or a join adds or deletes landslides. If its outline is in dispute, so are they."""
    edits = {
        entry.edit
        for each in found
        if SHAPE in each.disputed
        for entry in (*each.my_edits, *each.their_edits)
        if not entry.is_decision and all(entry.steps.get(SHAPE, ("",)))
    }
    return [
        replace(each, taken=(), disputed=tuple(each.steps))
        if not (each.mine and each.theirs) and edits & {e.edit for e in (*each.my_edits, *each.their_edits)}
        else each
        for each in found
    ]
