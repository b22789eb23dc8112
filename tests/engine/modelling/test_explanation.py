from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from engine.modelling import checks
from engine.modelling.applicability import Applicability
from engine.modelling.assessment import assess
from engine.modelling.explanation import drivers, responses
from engine.modelling.learners import Method, fit
from engine.modelling.validation import Plan
from tests.engine.modelling.builders import table


def test_importance_and_responses_find_what_was_planted():
    samples = table(1500)
    found = assess(Plan(Method(trees=60)), samples, table(seed=1))
    assert np.argsort(-found.importance)[:2].tolist() == [0, 1]
    assert np.abs(found.importance[2:]).max() < 0.01
    assert (found.importance_noise[:2] > 0).all()
    assert (found.importance > found.importance_noise).tolist() == [
        n < 2 for n in range(len(found.importance))
    ]
    steep, rock = responses(found.model, samples, [0, 1])
    assert steep.scores[-1] - steep.scores[0] > 0.5
    assert rock.values[np.argmax(rock.scores)] == 2


def test_drivers_add_up_and_blame_the_right_factors():
    samples = table(1500)
    model, cell = fit(Method("logistic", columns=(0, 1, 3)), samples), np.array([-2, 2, 90, 0, 5], np.float32)
    found = drivers(model, cell, samples.values)
    assert found.usual + found.pushes.sum() == pytest.approx(model.predict(cell[:, None])[0], abs=1e-6)
    assert found.pushes[0] < -0.2 < 0.1 < found.pushes[1]
    assert found.pushes[[2, 4]] == pytest.approx(0, abs=1e-6)


@given(st.integers(0, 100), st.sampled_from([20, 300]), st.sampled_from([(0, 1, 2, 3, 4), (1,), (0, 3)]))
def test_applicability_equals_the_definition(seed, count, columns):
    samples, cells = table(count, seed=seed), table(500, seed=seed + 1).values
    cells[[0, 3]] *= 2
    weights = np.random.default_rng(seed).uniform(0.1, 1, 5)

    def encoded(values):
        angle = np.radians(values[2])
        blocks = {
            1: values[1] == np.unique(samples.values[1])[:, None],
            2: np.nan_to_num([np.sin(angle), np.cos(angle)]),
        }
        return [np.atleast_2d(blocks.get(column, values[column])).astype(float) for column in columns]

    scales = [
        weights[c] / rows.std(axis=1, keepdims=True)
        for c, rows in zip(columns, encoded(samples.values), strict=True)
    ]
    trained, mapped = (
        np.vstack([rows * scale for rows, scale in zip(encoded(values), scales, strict=True)]).T
        for values in (samples.values, cells)
    )
    apart = np.where(samples.fold[:, None] == samples.fold, np.inf, cdist(trained, trained)).min(axis=1)
    lower, upper = np.percentile(apart, (25, 75))
    limit, nearest = min(upper + 1.5 * (upper - lower), apart.max()), cdist(mapped, trained).min(axis=1)
    unseen = ~np.isin(cells[1], samples.values[1]) & (1 in columns)
    clear = (np.abs(nearest - limit) > 1e-4) | (nearest == 0)
    found = Applicability.learn(samples, columns, weights).outside(cells)
    assert np.array_equal(found[clear], ((nearest > limit) | unseen)[clear])


def test_new_classes_and_gaps_are_outside_even_in_a_factor_of_no_weight():
    samples = table()
    cells = samples.values[:, 1:5].copy()
    cells[1, 0], cells[3, 1], cells[2, 2] = 9, np.nan, np.nan
    found = Applicability.learn(samples, range(5), np.array([1.0, 0, 0, 0, 0])).outside(cells)
    assert found.tolist() == [True, True, False, False]


def test_a_strong_factor_is_no_suspect_but_a_class_of_scars_is():
    samples = table(1000)
    assert checks.suspects(samples) == []
    samples.values[1, np.flatnonzero(samples.label)[::4]] = 9
    assert [(suspect.column, round(suspect.landslide_share, 2)) for suspect in checks.suspects(samples)] == [
        (1, 0.25)
    ]


def test_a_distance_to_the_landslides_is_a_suspect():
    samples = table(1000)
    samples.values[3] = np.where(samples.label, 0, np.abs(samples.values[3]))
    assert [suspect.column for suspect in checks.suspects(samples)] == [3]


def test_redundant_measures_and_classes():
    samples = table(noise=3)
    samples.values[3], samples.values[4], samples.values[5] = (
        -np.exp(samples.values[0]),
        samples.values[1] % 2,
        1,
    )
    factors = (*samples.factors[:4], replace(samples.factors[4], kind="classes"), samples.factors[5])
    found = {
        (t.first, t.second): round(t.correlation, 3)
        for t in checks.redundant(replace(samples, factors=factors))
    }
    assert found == {(0, 3): -1, (1, 4): 1}


def test_a_class_of_one_fold_is_reported():
    samples = table()
    samples.values[1, np.flatnonzero(samples.fold == 2)[:5]] = 9
    assert checks.classes_in_one_fold(samples) == {1: [9]}
