from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.maps.wording import ZONINGS
from engine.modelling.zones import EDGES, by_zone, find_breaks, histogram, zone_of

VALUES = np.random.default_rng(0).beta(2, 4, 20_000).astype(np.float32)


@given(st.sampled_from(list(ZONINGS)), st.integers(1, 600), st.integers(2, 10))
def test_the_table_counts_exactly_the_cells_of_each_zone(zoning, trees, count):
    values = np.divide(np.round(VALUES[:2000] ** 0.3 * trees), trees, dtype=np.float32)
    breaks = find_breaks(zoning, count, histogram(values), histogram(values[::7]))
    assert (np.diff(breaks) >= 0).all()
    counted = np.bincount(zone_of(values, breaks) - 1, minlength=len(breaks) + 1)
    assert by_zone(histogram(values), breaks).tolist() == counted.tolist()


def test_values_on_an_edge_fall_above_it():
    assert histogram(EDGES).tolist() == [1] * 999 + [2]


def test_each_zoning_meets_its_definition():
    cells, slid = histogram(VALUES), histogram(VALUES**0.5)
    assert find_breaks("equal-interval", 10, cells, slid) == pytest.approx(np.arange(1, 10) / 10)
    assert by_zone(cells, find_breaks("quantile", 5, cells, slid)) / cells.sum() == pytest.approx(
        0.2, abs=0.003
    )
    shares = by_zone(slid, find_breaks("landslide-share", 5, cells, slid)) / slid.sum()
    assert shares[::-1] == pytest.approx([0.5, 0.3, 0.15, 0.04, 0.01], abs=0.003)


def test_natural_breaks_beat_every_other_cut():
    values = EDGES[np.random.default_rng(1).integers(0, 1000, 14)]

    def scatter(breaks):
        zones = zone_of(values, breaks)
        return sum(values[zones == zone].var() * np.sum(zones == zone) for zone in set(zones))

    best = min(map(scatter, combinations(np.sort(values), 3)))
    assert scatter(find_breaks("natural-breaks", 4, histogram(values), histogram(values))) == pytest.approx(
        best
    )
