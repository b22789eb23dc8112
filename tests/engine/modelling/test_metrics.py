import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as reference

from engine.modelling.credibility import kappa_band
from engine.modelling.metrics import STUDENTS_T, Confusion, auroc, auroc_interval, auroc_replicates, roc_curve
from engine.modelling.rates import held_by_top, rate_curve
from engine.training.settings import GroundSettings


@given(st.integers(0, 1000), st.integers(2, 200))
def test_scores_agree_with_scikit_learn_under_ties_and_weights(seed, levels):
    random = np.random.default_rng(seed)
    labels = np.arange(80) % 3 == 0
    scores, weights = random.integers(levels, size=80) + labels * (seed % 3), random.uniform(0.1, 2, 80)
    called = scores >= levels / 2
    confusion = Confusion.of(labels, called, weights)
    area = reference.roc_auc_score(labels, scores, sample_weight=weights)
    assert auroc(labels, scores, weights) == pytest.approx(area)
    assert np.trapezoid(*roc_curve(labels, scores, weights)[::-1]) == pytest.approx(area, abs=0.005)
    assert confusion.kappa == pytest.approx(
        reference.cohen_kappa_score(labels, called, sample_weight=weights)
    )
    expected = reference.confusion_matrix(labels, called, labels=[True, False], sample_weight=weights)
    assert confusion.matrix == pytest.approx(expected)


def test_one_class_has_no_score():
    assert np.isnan(auroc(np.ones(4), np.arange(4)))


def test_kappa_bands_follow_the_rounded_value():
    bands = [kappa_band(kappa) for kappa in (-0.1, 0.2, 0.21, 0.39, 0.4, 0.6, 0.8, 0.9, 0.91)]
    assert bands == [
        "none",
        "none",
        "minimal",
        "minimal",
        "weak",
        "moderate",
        "strong",
        "strong",
        "almost perfect",
    ]


def test_a_replicate_is_the_auroc_of_its_regions():
    random = np.random.default_rng(0)
    labels, regions = np.arange(90) % 2 == 0, np.arange(90) % 3
    scores = random.normal(size=90).round(1) + labels
    draws = np.random.default_rng(0).multinomial(3, [1 / 3] * 3, 5)
    expected = [reference.roc_auc_score(labels, scores, sample_weight=draw[regions]) for draw in draws]
    assert auroc_replicates(labels, scores, regions)[:5] == pytest.approx(expected)


@pytest.mark.parametrize("count", [4, 10])
def test_the_interval_holds_the_true_score_when_regions_differ(count):
    def survey(random, regions):
        region, labels = np.repeat(np.arange(regions), 60), np.arange(regions * 60) % 2 == 0
        return (
            labels,
            random.normal(size=len(region)) + labels * random.normal(1, 0.6, regions)[region],
            region,
        )

    random = np.random.default_rng(1)
    truth = auroc(*survey(random, 3000)[:2])
    intervals = np.array([auroc_interval(*survey(random, count)) for _ in range(200)])
    assert 0.9 <= np.mean((intervals[:, 0] <= truth) & (truth <= intervals[:, 1])) <= 0.995


def test_a_perfect_score_on_few_landslides_keeps_some_doubt():
    labels = np.arange(60) < 9
    assert auroc_interval(labels, labels * 1.0, np.arange(60) % 3)[0] < 0.95


def test_a_rate_counts_each_landslide_once():
    ground = np.linspace(0, 1, 1001)
    curve = rate_curve(np.array([0.95] * 9 + [0.1]), np.array([0] * 9 + [1]), ground)
    assert held_by_top(curve) == pytest.approx(0.5)


def test_the_table_of_students_t_covers_every_number_of_regions():
    most = GroundSettings.declared()["folds"].high
    assert stats.t.ppf(0.975, np.arange(1, most)) == pytest.approx(STUDENTS_T)
