from itertools import combinations

import numpy as np
import pytest

from engine.judgement.ahp import priorities
from engine.judgement.classes import Classing, round_limits


def test_the_published_check():
    upper = [
        9,
        5,
        2,
        1,
        1,
        1 / 2,
        1 / 3,
        *[1 / 9] * 4,
        1 / 3,
        1 / 4,
        1 / 3,
        1 / 9,
        1 / 2,
        1,
        1 / 3,
        2,
        1 / 2,
        1 / 3,
    ]
    found = priorities(7, dict(zip(combinations(range(7), 2), upper, strict=True)))
    assert np.round(found.weights, 3).tolist() == [0.177, 0.019, 0.042, 0.116, 0.190, 0.129, 0.327]
    assert (round(found.ratio, 3), found.spoiler) == (0.022, None)


@pytest.mark.parametrize("count", range(1, 11))
def test_judgements_that_agree_give_back_their_weights(count):
    weights = np.random.default_rng(count).uniform(1, 9, count)
    found = priorities(count, {(a, b): weights[a] / weights[b] for a, b in combinations(range(count), 2)})
    assert found.weights == pytest.approx(weights / weights.sum())
    assert 0 <= found.ratio < 1e-9


@pytest.mark.parametrize("seed", range(12))
def test_a_reversed_judgement_is_found_and_mended(seed):
    random = np.random.default_rng(seed)
    count = int(random.integers(4, 8))
    weights = random.permutation([1, 9, *random.uniform(1, 9, count - 2)])
    judgements = {(a, b): weights[a] / weights[b] for a, b in combinations(range(count), 2)}
    wrong = tuple(sorted((weights.argmin(), weights.argmax())))
    spoiler = priorities(count, judgements | {wrong: 1 / judgements[wrong]}).spoiler
    assert spoiler[:2] == wrong
    assert (spoiler.better, spoiler.ratio) == pytest.approx((judgements[wrong], 0))


def test_a_value_on_a_limit_belongs_to_the_class_above():
    values = np.array([0.69, 0.7, 1.1, 5, np.nan], np.float32)
    assert Classing.cut([1.1, 0.7]).index(values).tolist() == [0, 1, 2, 2, 3]


@pytest.mark.parametrize("seed", range(20))
def test_proposed_limits_leave_no_outer_class_empty(seed):
    random = np.random.default_rng(seed)
    values = (
        random.lognormal(0, 1, 500)
        * 10.0 ** random.integers(-6, 7)
        * (random.random(500) < random.random() + 0.05)
    )
    classing = Classing.cut(round_limits(values := values.astype(np.float32)))
    assert np.bincount(classing.index(values), minlength=len(classing.keys))[[0, -1]].all()
