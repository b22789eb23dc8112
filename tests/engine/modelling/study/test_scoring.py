from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, cohen_kappa_score, confusion_matrix, roc_auc_score

from engine.forest import Bins, Growth, grow
from engine.modelling.credibility import Skill
from engine.modelling.folds import inner_folds, point_split, random_folds
from engine.modelling.metrics import half_width
from engine.modelling.samples import STABLE, Factor, Points, Samples
from engine.modelling.study import cost
from engine.modelling.study.credibility import is_luck_alone
from engine.modelling.study.design import PRESETS, RANDOM_TUNING, SELECTION, VALIDATIONS, Preset
from engine.modelling.study.ranking import noise
from engine.modelling.study.scoring import (
    Exam,
    as_published,
    on_unseen_ground,
    scaled_importance,
    score_workflow,
    thinned,
)
from engine.modelling.study.search import Grower, Trials, choose
from engine.progress import SILENT

SMALL = Preset(mtry=(1, 2, 9), trees=(5, 15), selection_trees=15)
FACTORS = tuple(Factor(name) for name in "abcde")


def synthetic(seed, points=600, regions=8, signal=1.5):
    """Factors 1 and 3 tell landslides from stable ground; the rest are noise."""
    random = np.random.default_rng(seed)
    slid, x = np.arange(points) % 2 == 0, random.random(points) * regions
    values = random.normal(size=(5, points)).astype("float32")
    values[[1, 3]] += signal * slid
    places = Points(x, random.random(points), np.where(slid, np.arange(points), STABLE), x.astype(int))
    return Samples(places, values, FACTORS)


BINS = Bins.learn(synthetic(99).values)


def grower_of(samples, grown=None):
    note = (lambda *fit: grown.append(fit)) if grown is not None else lambda *_: None
    return Grower(BINS, BINS.apply(samples.values), samples.label, 0, SILENT, note)


def exam_of(samples):
    decoys = synthetic(98, signal=0)
    decoys = decoys.take(decoys.label)
    return Exam(samples, BINS.apply(samples.values), decoys.points, BINS.apply(decoys.values))


def test_the_published_protocol_equals_a_plain_grid_search():
    samples = synthetic(0)
    codes, labels, tested = BINS.apply(samples.values), samples.label, point_split(samples.label)
    rows = np.flatnonzero(~tested)
    folds = random_folds(labels[rows], 10)

    def in_folds(mtry, trees, measure):
        forests = [grow(BINS, codes, labels, Growth(trees, mtry), rows[folds != k]) for k in range(10)]
        held = [rows[folds == k] for k in range(10)]
        return np.mean(
            [measure(labels[r], f.votes(codes[:, r]) >= 0.5) for f, r in zip(forests, held, strict=True)]
        )

    grid = {(mtry, trees): in_folds(mtry, trees, accuracy_score) for mtry in (1, 2, 5) for trees in (5, 15)}
    choice, _, score = as_published(grower_of(samples), samples, RANDOM_TUNING, SMALL)
    assert score.accuracy == pytest.approx(max(grid.values())) == grid[choice.mtry, choice.trees]
    assert score.kappa == pytest.approx(in_folds(choice.mtry, choice.trees, cohen_kappa_score))
    votes = grow(BINS, codes, labels, Growth(choice.trees, choice.mtry), rows).votes(codes[:, tested])
    assert score.auroc == pytest.approx(roc_auc_score(labels[tested], votes))
    assert list(score.confusion) == confusion_matrix(labels[tested], votes >= 0.5).ravel()[::-1].tolist()


@pytest.mark.parametrize("validation", VALIDATIONS)
@pytest.mark.parametrize("preset", [SMALL, replace(SMALL, search_folds=4, search_points=300, pairs_among=3)])
def test_a_regions_own_samples_have_no_say_in_its_score(validation, preset):
    samples, exam = synthetic(0, signal=0.3), exam_of(synthetic(1))
    values = samples.values.copy()
    values[0, samples.fold == 2] = np.where(samples.label[samples.fold == 2], 9, -9)
    changed = replace(samples, values=values)
    before, after = (on_unseen_ground(grower_of(s), s, validation, preset, exam) for s in (samples, changed))
    own = exam.samples.fold == 2
    np.testing.assert_array_equal(before[own], after[own])
    assert np.mean(before[~own] != after[~own]) > 0.1


def test_selection_finds_the_factors_that_matter():
    samples = synthetic(0, 1200)
    scores, _ = score_workflow(grower_of(samples), samples, SELECTION, SMALL, exam_of(synthetic(1)))
    assert {1, 3} <= set(scores.choice.columns)
    assert set(np.argsort(scores.importance)[-2:]) == {1, 3}
    assert max(scores.importance) == 100
    # Two unit normals 1.5 apart on each of two axes allow at best 0.933.
    assert scores.interval[0] < scores.spatial.auroc == pytest.approx(0.91, abs=0.03)


def test_one_forest_serves_the_choices_made_without_either_of_two_groups():
    samples, grown = synthetic(0), []
    trials = Trials(grower_of(samples, grown), np.arange(len(samples)), inner_folds(samples, 4))
    for group in range(4):
        choose(trials, "spatial-tuning", SMALL, barred=group)
    assert len(grown) == 6 * 3


@pytest.mark.parametrize("validation", VALIDATIONS)
def test_two_regions_with_a_few_points_still_give_defined_scores(validation):
    samples = synthetic(3, points=14, regions=2)
    scores, _ = score_workflow(
        grower_of(samples), samples, validation, SMALL, exam_of(synthetic(1, regions=2))
    )
    for score in (scores.published, scores.spatial):
        assert np.isfinite([score.auroc, score.accuracy, score.kappa, *scores.interval]).all()


def test_only_a_real_difference_is_more_than_noise():
    exam = exam_of(synthetic(9))
    one, twin, blind = (
        score_workflow(grower_of(samples), samples, RANDOM_TUNING, SMALL, exam)[0]
        for samples in (synthetic(0), synthetic(1), synthetic(2, signal=0))
    )
    assert 0 < abs(one.spatial.auroc - twin.spatial.auroc) < noise([one, twin], 8)
    assert one.spatial.auroc - blind.spatial.auroc > noise([one, twin, blind], 8)
    paired = half_width(np.subtract(one.replicates, twin.replicates), 8)
    assert noise([one, twin, twin], 8) == pytest.approx(paired)


def test_thinning_keeps_both_classes_in_every_region():
    samples = synthetic(0, 5000)
    samples.points.fold[:2] = 8
    kept = samples.take(thinned(samples, 100))
    assert len(kept) <= 118
    assert len(set(zip(kept.fold, kept.label, strict=True))) == 18


@pytest.mark.parametrize("validation", VALIDATIONS)
@pytest.mark.parametrize("name", PRESETS)
def test_the_work_expected_is_near_the_work_done(validation, name):
    samples, grown, preset = synthetic(0, regions=10), [], PRESETS[name].with_at_most(10)
    score_workflow(grower_of(samples, grown), samples, validation, preset, exam_of(synthetic(1, regions=10)))
    done = sum(cost.fit_work(points, choice.mtry, choice.trees) for points, choice in grown)
    assert all(choice.trees <= 10 for _, choice in grown)
    assert cost.expected_work(validation, preset, 600, 5, 10, 0) == pytest.approx(done, rel=0.4)


def test_importance_runs_from_the_least_to_the_greatest_of_the_forests_own_factors():
    gini = np.array([2.0, 0.0, 4.0, 10.0])
    assert scaled_importance(gini, (0, 2, 3)).tolist() == [0, 0, 25, 100]
    assert scaled_importance(gini, (2,)).tolist() == [0, 0, 100, 0]


def test_a_lead_over_guesswork_counts_only_beyond_the_noise():
    skills = [Skill(0.52, 0.47, 0.57)] * 23 + [Skill(0.6, 0.55, 0.65)]
    assert is_luck_alone(skills, noise=0.1)
    assert not is_luck_alone(skills, noise=0.05)
