import random
from itertools import count

from shapely import Point

from engine.inventory.copies import Copy, compare
from engine.inventory.edits import Feature
from engine.inventory.history import new_entries, new_key, parts, steps_between


class Laptop:
    def __init__(self):
        self.features = {id_: Feature(Point(id_, 0)) for id_ in (1, 2, 3)}
        self.entries, self.last_id = [], 3

    def copy(self):
        return Copy(self.features, self.entries, self.last_id)

    def values(self):
        return {value for feature in self.features.values() for value in parts(feature).values()}

    def save(self, changed, entries):
        self.features = {id_: feature for id_, feature in (self.features | changed).items() if feature}
        self.entries += entries
        self.last_id = max([self.last_id, *(entry.id or 0 for entry in entries)])

    def edit(self, rng, fresh):
        id_ = rng.choice([*self.features, self.last_id + 1])
        key = {id_: key for key, id_ in self.copy().ids().items()}.get(id_, new_key())
        new = Feature(Point(fresh, 1))
        if old := self.features.get(id_):
            typed = Feature(old.shape, {**old.values, rng.choice("ab"): fresh})
            new = rng.choice([None, Feature(new.shape, old.values), typed, typed])
        self.save({id_: new}, new_entries([(key, id_, steps_between(old, new))], ""))


def test_three_laptops_merging_in_any_order_drop_only_what_a_person_replaced():
    """Every value is unique, so each that a merge drops must have been typed over, deleted or decided against."""
    for seed in range(150):
        rng, laptops, fresh, given_up = random.Random(seed), [Laptop() for _ in range(3)], count(10), set()
        for _ in range(25):
            mine, theirs = rng.sample(laptops, 2)
            before = mine.values()
            if rng.random() < 0.6:
                mine.edit(rng, next(fresh))
                given_up |= before - mine.values()
                continue
            found = compare(mine.copy(), theirs.copy())
            mine.save(*found.merged({each.id: rng.choice(each.choices) for each in found.conflicts}, ""))
            shown = {
                parts(side).get(part)
                for each in found.conflicts
                for side in (each.mine, each.theirs)
                for part in each.disputed
            }
            dropped = (before | theirs.values()) - mine.values()
            given_up |= dropped & shown
            assert dropped <= given_up, seed
            again = compare(mine.copy(), theirs.copy())
            assert not again.changes and not again.conflicts, seed
