import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from engine.modelling.learners import Method, fit
from engine.modelling.learners.additive import likeliest_weights
from engine.modelling.metrics import auroc
from engine.modelling.samples import STABLE, Factor, Points, Samples
from engine.modelling.search_places import places_to_search


@pytest.mark.parametrize("seed", range(3))
def test_the_regression_agrees_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    terms, weights = random.normal(size=(400, 5)).astype("float32"), random.uniform(0.1, 2, 400)
    labels = terms @ random.normal(size=5) + random.logistic(size=400) > 0
    theirs = LogisticRegression(C=0.1, fit_intercept=False, tol=1e-8).fit(terms, labels, weights).coef_[0]
    ours = likeliest_weights(terms, labels, weights, np.zeros(400), 10 * np.eye(5))
    np.testing.assert_allclose(ours, theirs, atol=2e-3)


def test_many_landslides_overrule_the_ready_made_model_and_one_does_not():
    """Here gentle ground fails, against all that the ready-made model knows."""
    random, factors = np.random.default_rng(0), (Factor("slope", terrain="slope"),)

    def samples(count):
        slope = np.append(random.uniform(14, 22, count), random.uniform(14, 45, 2000)).astype("float32")
        owner, zeros = np.append(np.arange(count), np.full(2000, STABLE)), np.zeros(count + 2000, int)
        return Samples(Points(zeros, zeros, owner, zeros), slope[None], factors)

    unseen = samples(500)
    models = [fit(Method("blend", trees=20), samples(count)) for count in (0, 1, 300)]
    none, _, many = (auroc(unseen.label, model.predict(unseen.values)) for model in models)
    assert none < 0.2 and many > 0.8
    before, after = (model.predict(unseen.values) for model in models[:2])
    assert np.abs(after - before).mean() < 0.08


def test_squares_to_search_lie_on_prone_ground_apart_from_each_other_and_from_known_landslides():
    places = np.random.default_rng(0).uniform(0, 12_000, (20_000, 2))
    values, known = np.where(places[:, 0] < 6000, 0.7, 0.1), np.array([[3000.0, 3000.0]])
    centres, side = places_to_search(places, values, np.zeros(len(places)), known, 12_000**2)
    every = np.vstack([centres, known])
    apart = np.linalg.norm(every[:, None] - every, axis=2)[np.triu_indices(6, 1)]
    assert side == 1000 and (centres[:, 0] < 6000).all() and apart.min() >= 2 * side
