from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit

from engine.editing.movements import state_kinds
from engine.io.raster import sample_raster
from engine.modelling.apart import kinds_apart
from engine.modelling.learners import Method, fit
from engine.modelling.samples import STABLE, Factor, Points, Samples
from engine.steps.train.record import TrainRecord
from engine.training.saved import load_model
from engine.workflow.kinds.movements import StatedKinds
from engine.workflow.registry import describe, get_step
from engine.workflow.runner import run_step
from tests.engine.steps.modelling.helpers import add_shapes, outlines, train


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_kind_on_ground_of_its_own_is_not_drowned_by_the_common_one(seed):
    random, counts = np.random.default_rng(seed), (600, 60, 2000)
    values = random.normal(size=(2, sum(counts))).astype(np.float32)
    values[0, :600] += 2
    values[1, 600:660] += 2
    landslide = np.append(np.arange(660), np.full(2000, STABLE))
    points = Points(*values, landslide, np.zeros(len(landslide), int))
    pooled = Samples(points, values, (Factor("a"), Factor("b")))
    apart = replace(pooled, kinds=kinds_apart(np.repeat(["slide", "fall"], counts[:2])))
    places = np.array([[2, 0, 0], [0, 2, 0]], np.float32)
    together, worst = (fit(Method("logistic"), table).predict(places) for table in (pooled, apart))
    # Two unit normals 2 apart have odds of e² at the centre of one, and of e⁻² at that of the other.
    own, trusted = np.array([2, 2, -2]), np.array([600 / 700, 60 / 160, 60 / 160])
    assert worst == pytest.approx(expit(trusted * own + (1 - trusted) * logit(together)), abs=0.07)
    assert together[1] < 0.4 < worst[1]


def test_kinds_are_apart_only_where_two_have_enough():
    assert kinds_apart(np.repeat(["slide", "flow", ""], (500, 49, 500))) is None
    found = kinds_apart(np.repeat(["slide", "flow", "fall"], (50, 50, 49)))
    assert found.tolist() == ["slide"] * 50 + ["flow"] * 50 + [""] * 49


def test_the_map_is_the_worst_of_the_kinds_and_is_what_was_scored(project, monkeypatch):
    monkeypatch.setattr("engine.modelling.apart.FEW_LANDSLIDES", 20)  # The small example has too few.
    shapes = outlines(project).geometry
    types = np.resize(["slide", "flow"], len(shapes))
    add_shapes(project, "inventory", "typed", shapes, type=types)
    settings = {"inventory": "typed", "train_on": "whole"}
    plain = train(project, **settings).read(TrainRecord)
    state_kinds(project, "typed", StatedKinds(field="type"))
    assert train(project, **settings, by_movement=False).read(TrainRecord) == plain
    model = train(project, **settings)
    record, saved = model.read(TrainRecord), load_model(project, model)
    assert [kind.movement for kind in record.by_movement] == ["slide", "flow"]
    assert record.auroc == pytest.approx(plain.auroc, abs=0.05)
    assert "has its own model" in describe(project, model).verdict
    assert "highest of their values" in get_step("train").method(project, model)

    samples, each = saved.samples, []

    def odds(table):
        return logit(
            fit(saved.method, replace(table, kinds=None), saved.description.seed).predict(samples.values)
        )

    for kind in record.by_movement:
        own, share = (
            samples.take(samples.of_kind(kind.movement) | ~samples.label),
            kind.landslides / (kind.landslides + 100),
        )
        each.append(share * odds(own) + (1 - share) * odds(samples))
    worst = expit(np.max(each, axis=0))
    np.testing.assert_allclose(saved.fitted, worst, atol=1e-3)
    mapped = sample_raster(project.path(run_step(project, "map")[0]), samples.points.x, samples.points.y)
    np.testing.assert_allclose(mapped[~samples.label], worst[~samples.label], atol=1e-3)
