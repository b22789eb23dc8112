import hashlib
import json

import numpy as np
import pytest
from scipy import ndimage, signal
from sklearn.linear_model import LogisticRegression

from engine.detection import network
from engine.detection.filters import box_mean, enlarged
from engine.detection.logistic import fit_logistic
from engine.errors import InputError
from engine.steps.detect import weights
from installer import weights as fetching


@pytest.mark.parametrize(("side", "stride"), [(7, 2), (3, 1), (3, 2), (1, 2)])
def test_convolution_is_scipys(side, stride):
    random = np.random.default_rng(side)
    values, kernel, bias = (
        random.normal(size=size).astype("f4") for size in ((37, 30, 5), (side, side, 5, 4), 4)
    )
    padded = np.pad(values, [(side // 2,) * 2] * 2 + [(0, 0)])
    expected = np.dstack([signal.correlate(padded, kernel[..., out], "valid") for out in range(4)]) + bias
    assert network.convolve(values, kernel, bias, stride) == pytest.approx(
        expected[::stride, ::stride], abs=1e-4
    )


@pytest.mark.skipif(not weights.weights_file(), reason="needs the network's weights")
def test_the_stages_are_those_of_onnx_runtime():
    """The figures come from the published weights, run as an ONNX graph with unfolded batch normalisation."""
    picture = np.random.default_rng(0).random((576, 576, 3), "f4")[:101, :90]
    stages = weights.load_network().stages(picture)
    assert [stage.mean() for stage in stages] == pytest.approx([2.8316305, 1.2734629, 0.9454476], rel=1e-4)
    expected = [[0.584785, 3.094732, 0], [3.508939, 0, 0], [0, 0, 1.4418601]]
    assert np.array([stage[2, 3, :3] for stage in stages]) == pytest.approx(np.array(expected), abs=1e-3)


@pytest.mark.parametrize("content", [b"", b"<html>Sign in</html>", (2).to_bytes(8, "little") + b"{}"])
def test_other_files_are_not_taken_for_the_weights(tmp_path, content):
    (tmp_path / weights.WEIGHTS_FILE).write_bytes(content)
    with pytest.raises(InputError, match="another network"):
        weights.adopt_weights(tmp_path)


def test_set_up_keeps_the_used_stages_and_survives_a_failed_fetch(tmp_path, monkeypatch, capsys):
    entries = {
        name: {"dtype": "F32", "shape": [1], "data_offsets": [at, at + 4]}
        for name, at in (("fc.bias", 0), ("bn1.bias", 4))
    }
    header = json.dumps(entries).encode()
    published = len(header).to_bytes(8, "little") + header + b"lostkept"
    source, kept = tmp_path / "published", tmp_path / "kept"
    for name, value in {
        "URL": source.as_uri(),
        "FOLDER": tmp_path,
        "WEIGHTS": kept,
        "NOTICE": tmp_path / "n",
    }.items():
        monkeypatch.setattr(fetching, name, value)
    fetching.fetch_if_possible()
    assert "colour and texture alone" in capsys.readouterr().err
    source.write_bytes(published)
    with pytest.raises(OSError, match="SHA-256"):
        fetching.fetch()
    assert not kept.exists()
    monkeypatch.setattr(fetching, "SHA256", hashlib.sha256(published).hexdigest())
    fetching.fetch()
    assert kept.read_bytes().endswith(b"kept") and b"lost" not in kept.read_bytes()


@pytest.mark.parametrize("shape", [(40, 33), (2, 5), (1, 1)])
@pytest.mark.parametrize("side", [3, 25])
def test_the_box_mean_is_scipys(shape, side):
    plane = np.random.default_rng(0).random(shape, "f4")
    assert box_mean(plane, side) == pytest.approx(
        ndimage.uniform_filter(plane, side, mode="nearest"), abs=1e-5
    )


def test_enlarging_keeps_a_ramp_in_place():
    rows, columns = np.indices((17, 25))
    ramp = (rows + 100 * columns).astype("f4")
    assert enlarged(ramp[::8, ::8], 8, ramp.shape) == pytest.approx(ramp)


def test_the_fit_is_scikit_learns():
    random = np.random.default_rng(0)
    features = random.normal(3, [1, 5, 0.5], (2000, 3)).astype("f4")
    labels, shares = features @ [1, -0.2, 2] + random.logistic(size=2000) > 9, random.dirichlet(np.ones(2000))
    theirs = LogisticRegression(C=np.inf, tol=1e-8).fit(features, labels, 2000 * shares)
    ours = fit_logistic(features, labels, shares, np.zeros(3))
    assert ours == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], rel=0.02)
