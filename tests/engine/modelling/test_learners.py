import numpy as np
import pandas as pd
import pytest
from scipy.cluster.vq import kmeans2

from engine.errors import Cancelled
from engine.modelling import validation
from engine.modelling.folds import random_folds
from engine.modelling.learners import Method, fit
from engine.modelling.learners.bivariate import Classes
from engine.modelling.metrics import auroc
from engine.modelling.options import LEARNERS
from engine.modelling.samples import STABLE, Factor, Points, Samples
from engine.modelling.selection import forward_select
from engine.modelling.validation import Plan, choose, cross_validate, held_out
from engine.progress import Progress
from tests.engine.modelling.builders import table
from tests.real_data import data_set


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_comes_near_the_truth_and_takes_gaps_and_new_classes(learner):
    model, fresh = fit(Method(learner, trees=100), table()), table(3000, seed=1)
    best = auroc(fresh.label, fresh.values[0] + 1.5 * (fresh.values[1] == 2))
    assert auroc(fresh.label, model.predict(fresh.values)) > best - 0.04
    odd = fresh.values[:, :4].copy()
    odd[0, 0], odd[1, 1], odd[1, 2], odd[0, 3] = np.nan, np.nan, 77, 1e30
    scores = model.predict(odd)
    assert scores.dtype == np.float32
    assert ((scores >= 0) & (scores <= 1)).all()


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_takes_constant_factors_and_hundreds_of_classes(learner):
    samples = table(400)
    samples.values[1], samples.values[2], samples.values[3] = np.arange(400) % 390, np.nan, 7
    assert auroc(samples.label, fit(Method(learner, trees=30), samples).predict(samples.values)) > 0.75


@pytest.mark.parametrize("learner", ["forest", "svm", "boosting", "network"])
def test_scores_do_not_depend_on_the_threads(learner, monkeypatch):
    found = []
    for threads in "13":
        monkeypatch.setenv("SCARPLINE_THREADS", threads)
        found.append(cross_validate(Plan(Method(learner, trees=20)), table(200, folds=3)))
    assert np.array_equal(*found)


def test_class_weights_match_a_sum_by_hand():
    values = np.repeat([1.0, 2.0, 1.0, 2.0], [3000, 1000, 2000, 6000])
    classes = Classes.count(table().factors[1], values, np.arange(12_000) < 4000, 8)
    assert classes.ratio == pytest.approx([3, 1 / 3, 1], rel=0.002)
    assert (classes.present - classes.absent)[0] == pytest.approx(np.log(9), rel=0.002)


def test_forward_selection_tries_every_pair_and_stops_when_nothing_helps():
    def score(columns):
        return 3 * ({1, 4} <= set(columns)) + (2 in columns) - 0.1 * len(columns)

    assert forward_select(score, 6) == (1, 4, 2)


def test_selection_finds_the_factors_that_matter():
    method = choose(Plan(Method("evidence"), select=True), table(1500, noise=10))
    assert {0, 1} <= set(method.columns)
    assert len(method.columns) < 8


def test_tuning_leaves_the_users_own_choices():
    method = choose(Plan(Method(trees=20, mtry=1), tune=True), table(300))
    assert (method.mtry, method.trees) == (1, 20)


def test_no_choice_sees_the_region_that_scores_it(monkeypatch):
    samples, seen = table(300), []
    monkeypatch.setattr(
        validation, "choose", lambda plan, rest, *_: seen.append(set(rest.fold)) or plan.method
    )
    cross_validate(Plan(Method("ratio"), tune=True, select=True), samples)
    assert sorted(missing for folds in seen for missing in set(range(5)) - folds) == list(range(5))


def test_selection_among_pure_noise_earns_nothing():
    samples = table(200, noise=8, signal=0, folds=4)
    assert auroc(samples.label, cross_validate(Plan(Method("ratio"), select=True), samples)) < 0.57


def test_cancel_stops_the_folds():
    progress = Progress(on_update=lambda *_: progress.stop.set())
    with pytest.raises(Cancelled):
        cross_validate(Plan(Method(trees=20), tune=True), table(), progress=progress)


def ecuador_scores(file, label, method, count, repeats):
    """Means over folds, as published: for random folds, and for k-means regions from one random start each."""
    rows = pd.read_csv(data_set("ecuador-rbsf-points") / file)
    labels, places = rows[label].to_numpy(), rows[["x", "y"]].to_numpy(float)
    values = rows.drop(columns=["x", "y", label])
    points = Points(*places.T, np.where(labels, rows.index, STABLE), np.zeros(len(rows), int))
    samples = Samples(points, values.to_numpy(np.float32).T, tuple(Factor(name) for name in values))

    def mean_of(folds):
        scores = held_out(method, samples, folds)
        return np.mean([auroc(labels[folds == fold], scores[folds == fold]) for fold in range(count)])

    return (
        np.array([mean_of(random_folds(labels, count, seed)) for seed in range(3)]),
        np.array(
            [mean_of(kmeans2(places, count, 100, minit="points", seed=seed)[1]) for seed in range(repeats)]
        ),
    )


def test_the_ecuador_regression_of_geocomputation_with_r():
    by_chance, by_place = ecuador_scores("lsl.csv", "lslpts", Method("logistic"), 5, 12)
    assert by_chance.mean() == pytest.approx(0.81, abs=0.03)
    assert by_place.mean() == pytest.approx(0.77, abs=0.03)


def test_the_ecuador_forest_of_mlr3spatiotempcv():
    """Its spatial score rests on two starts of k-means, and versions of the article give 0.61 and 0.64."""
    by_chance, by_place = ecuador_scores("ecuador.csv", "slides", Method("classic-forest", trees=200), 4, 12)
    assert by_chance.mean() == pytest.approx(0.76, abs=0.03)
    assert by_place.mean() == pytest.approx(0.64, abs=0.03)
    assert np.sort(by_place)[:2].mean() == pytest.approx(0.61, abs=0.03)


def test_the_network_learns_what_no_sum_of_factors_can():
    samples = table(2000)
    first, second = np.random.default_rng(0).normal(size=(2, len(samples)))
    samples.values[0], samples.values[3] = first, np.abs(second) * np.sign(first) * (2 * samples.label - 1)
    scores = [
        auroc(samples.label, cross_validate(Plan(Method(learner, columns=(0, 3))), samples))
        for learner in ("network", "logistic")
    ]
    assert scores[0] > 0.95 and scores[1] < 0.85


def test_cancel_stops_the_network_within_a_fit():
    progress = Progress(on_update=lambda *_: progress.stop.set())
    with pytest.raises(Cancelled):
        fit(Method("network"), table(), progress=progress)
