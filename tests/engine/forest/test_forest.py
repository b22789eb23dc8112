import subprocess
import sys
import threading
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from engine.errors import Cancelled, InputError, LimitError
from engine.forest import MAX_POINTS, Bins, Forest, Growth, grow, out_of_bag
from engine.forest.voting import ORDER_FROM
from engine.progress import Progress


def synthetic(points, seed=0, classes=12, missing=0.1):
    """Factors 0 and 3 decide; 3 holds classes, and every other class is prone."""
    random = np.random.default_rng(seed)
    stack = random.normal(size=(4, points)).astype("float32")
    stack[2] = stack[2].round()
    stack[3] = random.integers(classes, size=points) * 7
    labels = stack[0] + 2 * (stack[3] % 2) + random.normal(size=points) > 1
    stack[random.random(stack.shape) < missing] = np.nan
    return stack, labels


def fit(stack, labels, categorical=(3,), seed=0, threads=None, **growth):
    bins = Bins.learn(stack, categorical)
    return grow(bins, bins.apply(stack), labels, Growth(**growth), seed=seed, threads=threads)


def walk(forest, codes):
    """Yield each tree's votes and each cell's leaf, by a plain walk that follows the documented layout."""
    root = 0
    for size in forest.sizes:
        votes, leaves = np.full(codes.shape[1], -1), np.zeros(codes.shape[1], int)
        waiting = [(root, np.arange(codes.shape[1]))]
        while waiting:
            row, cells = waiting.pop()
            factor, test, left, right = forest.nodes[row].tolist()
            code = codes[factor, cells].astype(int)
            if forest.bins.categorical[factor]:
                goes_left = np.unpackbits(forest.sets[test], bitorder="little")[code] == 1
            else:
                goes_left = (code - test // 256) % 256 <= test % 256
            for side, (child, part) in enumerate([(left, cells[goes_left]), (right, cells[~goes_left])]):
                if child < 2:
                    votes[part], leaves[part] = child, 2 * row + side
                else:
                    waiting.append((root + child - 2, part))
        yield votes, leaves
        root += size


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    points=st.integers(1, 700),
    cells=st.sampled_from([1, 63, 65, 4097, ORDER_FROM + 77, 3 * ORDER_FROM]),
    classes=st.sampled_from([1, 5, 20, 400]),
    missing=st.tuples(st.sampled_from([0, 0.2]), st.sampled_from([0, 0.2, 1])),
    trees=st.integers(1, 9),
    min_leaf=st.sampled_from([1, 4]),
    random_splits=st.booleans(),
    seed=st.integers(0, 99),
)
def test_votes_equal_a_plain_walk(points, cells, classes, missing, seed, **growth):
    forest = fit(*synthetic(points, seed, classes, missing[0]), seed=seed, **growth)
    codes = forest.bins.apply(synthetic(cells, seed + 1, classes + 3, missing[1])[0])
    expected = np.sum([votes for votes, _ in walk(forest, codes)], axis=0)
    stored = Forest.from_arrays(forest.to_arrays())
    for nodes_to_order in (0, 10**9):
        with patch("engine.forest.voting.NODES_TO_ORDER", nodes_to_order):
            np.testing.assert_array_equal(stored.counts(codes, [len(forest)])[0], expected)


def test_a_very_deep_tree_votes_as_it_walks(monkeypatch):
    monkeypatch.setattr("engine.forest.voting.NODES_TO_ORDER", 0)
    stack = np.tile(np.arange(250, dtype="float32"), (1, 100))
    labels = stack[0] % 2 == 0
    forest = fit(stack, labels, (), trees=1, bootstrap=False)
    np.testing.assert_array_equal(forest.predict(stack, threads=1), labels)


@pytest.mark.parametrize("points", [12, 40, 240])
@pytest.mark.parametrize("weight", [1, 6])
@pytest.mark.parametrize("missing", [0, 0.2])
def test_the_first_split_is_as_good_as_scikit_learns(points, weight, missing):
    for seed in range(10):
        stack, labels = synthetic(points, seed, missing=missing)
        forest = fit(
            stack, labels, (), trees=1, mtry=4, bootstrap=False, class_weight=(1, weight), min_leaf=2
        )
        factor, test = forest.nodes[0, :2]
        ours = (forest.bins.apply(stack)[factor].astype(int) - test // 256) % 256 <= test % 256
        stump = DecisionTreeClassifier(max_depth=1, min_samples_leaf=2, class_weight={0: 1, 1: weight})
        theirs = stump.fit(stack.T, labels.astype(int)).apply(stack.T) == 1
        assert impurity(ours, labels, weight) == pytest.approx(impurity(theirs, labels, weight), rel=1e-5)


def impurity(left, labels, weight=1):
    sides = [(weight * labels[side].sum(), (~labels[side]).sum()) for side in (left, ~left) if side.any()]
    return sum(slides * stable / (slides + stable) for slides, stable in sides)


def test_a_split_on_classes_is_the_best_of_all_subsets():
    for seed in range(10):
        random = np.random.default_rng(seed)
        classes = random.integers(7, size=200)
        labels = random.random(200) < random.random(7)[classes]
        forest = fit(classes[None], labels, (0,), trees=1, bootstrap=False)
        ours = np.unpackbits(forest.sets[0], bitorder="little")[classes + 1] == 1
        best = min(impurity((subset >> classes) & 1 == 1, labels) for subset in range(1, 127))
        assert impurity(ours, labels) == pytest.approx(best)


def test_unseen_classes_and_missing_values_follow_most_points():
    stack = np.repeat([1.0, 2.0], [80, 20])[None]
    for categorical in [(), (0,)]:
        for labels in (stack[0] == 1, stack[0] == 2):
            forest = fit(stack, labels, categorical, trees=20)
            assert forest.predict(np.array([[np.nan]])) == labels[0]
            assert not categorical or forest.predict(np.array([[9.0]])) == labels[0]


@pytest.mark.parametrize("random_splits", [False, True])
def test_being_missing_can_be_the_signal(random_splits):
    stack, _ = synthetic(400, missing=0.3)
    forest = fit(stack, np.isnan(stack[1]), trees=50, random_splits=random_splits)
    fresh, _ = synthetic(400, 1, missing=0.3)
    assert roc_auc_score(np.isnan(fresh[1]), forest.predict(fresh)) > 0.99


@settings(max_examples=80, deadline=None, derandomize=True)
@given(
    points=st.sampled_from([30, 300, 3000]),
    distinct=st.sampled_from([1, 2, 15, 16, 240, 254, 255, 10_000]),
    predictive=st.sampled_from(["missing", "lowest", "highest"]),
    categorical=st.sampled_from([(), (0,), (1,)]),
    random_splits=st.booleans(),
)
def test_every_split_at_the_ends_of_the_codes_divides_its_points(points, distinct, predictive, **options):
    random = np.random.default_rng(points + distinct)
    stack = random.integers(distinct, size=(2, points)).astype("float32")
    ends = {"missing": np.nan, "lowest": 0, "highest": distinct - 1}
    labels = random.random(points) < 0.2
    stack[0, random.random(points) < 0.1] = np.nan
    stack[0, labels & (random.random(points) < 0.9)] = ends[predictive]
    forest = Forest.from_arrays(fit(stack, labels, trees=2, mtry=2, bootstrap=False, **options).to_arrays())
    for size, (_, leaves) in zip(forest.sizes, walk(forest, forest.bins.apply(stack)), strict=True):
        assert len(np.unique(leaves)) == size + 1 or size == 1


def test_missing_values_split_off_to_either_side_where_rounding_breaks_the_tie():
    random = np.random.default_rng(0)
    labels = random.random(30_000) < 0.4
    stack = np.where(random.random(30_000) < 0.1 + 0.5 * labels, np.nan, random.random(30_000))[None]
    forest = Forest.from_arrays(fit(stack, labels, (), trees=30, min_leaf=5000).to_arrays())
    roots = forest.nodes[np.cumsum(forest.sizes) - forest.sizes, 1]
    assert set(roots) == {0, 256 + 254}


@pytest.mark.parametrize("random_splits", [False, True])
def test_leaves_are_no_smaller_than_asked_and_else_pure(random_splits):
    stack, labels = synthetic(600)
    forest = fit(stack, labels, trees=5, min_leaf=7, bootstrap=False, random_splits=random_splits)
    codes = forest.bins.apply(stack)
    assert min(np.unique(leaves, return_counts=True)[1].min() for _, leaves in walk(forest, codes)) == 7
    full = fit(stack, labels, trees=5, bootstrap=False, random_splits=random_splits)
    assert np.mean(full.votes(codes) == labels) > 0.97


@pytest.mark.parametrize("bootstrap", [False, True])
def test_votes_follow_the_weighted_share_in_leaves_that_cannot_split(bootstrap):
    stack, labels = np.zeros((1, 100)), np.arange(100) < 20
    for weight, share in [(1, 0.2), (4, 0.5), (36, 0.9)]:
        forest = fit(stack, labels, (), trees=400, bootstrap=bootstrap, class_weight=(1, weight))
        assert forest.predict(stack[:, :1])[0] == pytest.approx(share, abs=0.02)


def test_any_number_of_threads_gives_the_same_forest_and_votes():
    stack, labels = synthetic(6000)
    one, three = (fit(stack, labels, trees=80, threads=threads) for threads in (1, 3))
    for name, array in one.to_arrays().items():
        np.testing.assert_array_equal(array, three.to_arrays()[name])
    cells = synthetic(70_000, 1)[0]
    np.testing.assert_array_equal(one.predict(cells, threads=1), three.predict(cells, threads=3))
    assert not np.array_equal(one.sizes, fit(stack, labels, trees=80, seed=1).sizes)


def test_the_first_trees_are_the_smaller_forest():
    stack, labels = synthetic(500)
    large = fit(stack, labels, trees=70)
    codes = large.bins.apply(stack)
    small = [fit(stack, labels, trees=trees) for trees in (33, 1, 70, 33)]
    expected = [forest.votes(codes) for forest in small]
    np.testing.assert_array_equal(large.votes_of_first(codes, [33, 1, 70, 33]), expected)
    trees = np.array([len(forest) for forest in small])
    counts = Forest.joined(small).counts(codes, np.cumsum(trees))
    np.testing.assert_array_equal(np.divide(counts, trees[:, None], dtype=np.float32), expected)
    np.testing.assert_array_equal(large.first(33).importance, small[0].importance)
    with pytest.raises(ValueError, match="at most 70"):
        large.votes_of_first(codes, [71])


def test_a_fit_on_some_rows_and_columns_equals_a_fit_on_their_copy():
    stack, labels = synthetic(500)
    bins, rows, columns = Bins.learn(stack, [3]), np.arange(500) % 3 > 0, [3, 0]
    codes = bins.apply(stack)
    shared = grow(bins, codes, labels, Growth(20), rows, columns)
    alone = grow(
        Bins(bins.edges[columns], bins.categorical[columns]),
        codes[columns][:, rows],
        labels[rows],
        Growth(20),
    )
    np.testing.assert_array_equal(shared.votes(codes), alone.votes(codes[columns]))
    assert shared.importance[[1, 2]].sum() == 0


def test_out_of_bag_votes_score_as_fresh_points_do():
    (stack, labels), (fresh, fresh_labels) = synthetic(3000), synthetic(3000, 1)
    forest = fit(stack, labels, trees=100, seed=5)
    share = out_of_bag(forest, forest.bins.apply(stack), labels, Growth(100), seed=5)
    expected = roc_auc_score(fresh_labels, forest.predict(fresh))
    assert roc_auc_score(labels, share) == pytest.approx(expected, abs=0.025)
    assert roc_auc_score(labels, forest.predict(stack)) > expected + 0.1


def test_progress_is_reported_and_cancel_stops_the_work():
    stack, labels = synthetic(5000)
    bins, seen, stop = Bins.learn(stack), [], threading.Event()
    codes = bins.apply(stack)

    def watch(fraction, _):
        seen.append(fraction)
        if fraction > 0:
            stop.set()

    with pytest.raises(Cancelled):
        grow(bins, codes, labels, Growth(5000), progress=Progress(on_update=watch, stop=stop))
    assert 0 < seen[-1] < 0.1
    with pytest.raises(Cancelled):
        grow(bins, codes, labels, Growth(2)).votes(codes, progress=Progress(stop=stop))


def test_too_many_points_are_refused():
    codes = np.ones((1, MAX_POINTS + 1), "uint8")
    with pytest.raises(LimitError, match="fewer points"):
        grow(Bins.learn(np.zeros((1, 2))), codes, codes[0])


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    name=st.sampled_from(["nodes", "nodes", "nodes", "sizes", "sets", "edges", "categorical", "gains"]),
    place=st.integers(0, 10**6),
    value=st.integers(-3, 40) | st.sampled_from([255, 256, 511, 512, 2**31 - 1, -(2**31)]),
    stored=st.just(fit(*synthetic(60), trees=3).to_arrays()),
)
def test_a_changed_file_is_refused_or_still_a_sound_forest(name, place, value, stored):
    arrays = stored | {name: stored[name].copy()}
    arrays[name].flat[place % arrays[name].size] = np.array(value).astype(arrays[name].dtype)
    try:
        forest = Forest.from_arrays(arrays)
    except InputError as error:
        assert "damaged" in str(error)
        return
    codes = forest.bins.apply(synthetic(200, 1)[0])
    expected = np.sum([votes for votes, _ in walk(forest, codes)], axis=0)
    np.testing.assert_array_equal(forest.counts(codes, [3])[0], expected)


@pytest.mark.parametrize("name", ["nodes", "sizes", "sets", "edges", "categorical", "gains"])
def test_a_missing_short_or_mistyped_array_is_refused(name, tmp_path):
    forest = fit(*synthetic(60), trees=3)
    np.savez(tmp_path / "forest.npz", **forest.to_arrays())
    with np.load(tmp_path / "forest.npz") as file:
        np.testing.assert_array_equal(Forest.from_arrays(file).nodes, forest.nodes)
        arrays = dict(file)
    array = arrays.pop(name)
    for changed in ({}, {name: array[:-1]}, {name: array.astype("float64")}):
        with pytest.raises(InputError, match="damaged"):
            Forest.from_arrays(arrays | changed)


def test_importing_loads_neither_the_compiler_nor_scikit_learn():
    check = "import sys, engine.forest; assert not {'numba', 'sklearn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_warm_up_compiles_all_that_any_input_needs():
    from engine.forest import warm_up
    from engine.forest.kernels import cells, circuit, growing

    warm_up()
    stack, labels = synthetic(ORDER_FROM)
    awkward = np.asfortranarray(stack, "float64")
    awkward.flags.writeable = stack.flags.writeable = False
    forest = fit(awkward, labels.astype("int8"), trees=np.int32(2), min_leaf=np.uint8(3), class_weight=(1, 2))
    codes = forest.bins.apply(stack)
    codes.flags.writeable = False
    forest.votes(codes), forest.votes(codes[:, ::2]), out_of_bag(forest, codes, labels, Growth(2))
    kernels = [
        cells.find_codes,
        cells.halve,
        circuit.build_circuit,
        circuit.count_votes,
        growing.grow_trees,
    ]
    assert [len(kernel.signatures) for kernel in kernels] == [1] * 5
    assert len(growing.draw_points.signatures) == 1
