import re
from pathlib import Path

import docx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.exports import export
from engine.io.raster import read_raster
from engine.maps.standing import warnings_of
from engine.maps.why import Explainer
from engine.steps.overlay.scheme_file import read_scheme, scheme_text
from engine.steps.overlay.settings import OverlaySettings
from engine.workflow.kinds import CATEGORY
from engine.workflow.registry import describe
from engine.workflow.runner import run_step, update
from tests.engine.steps.modelling.helpers import add_cells

SLOPE = [
    {"factor": "slope", "from_": 30, "rating": 5},
    {"factor": "slope", "rating": 1},
    {"factor": "slope", "from_": 15, "rating": 3},
]
ASPECT = [{"factor": "aspect", "rating": 1}, {"factor": "aspect", "from_": 180, "rating": 2}]
CIRCULAR = [
    {"factor": "slope", "against": "geology", "times": 3},
    {"factor": "geology", "against": "aspect", "times": 3},
    {"factor": "slope", "against": "aspect", "times": "1/3"},
]


def weights(**given):
    return [{"factor": name, "weight": weight} for name, weight in given.items()]


def scheme(project, **changes):
    classes = CATEGORY.read(project["geology"]).classes
    rocks = [{"factor": "geology", "class_": label, "rating": code} for code, label in classes.items()]
    return {"ratings": SLOPE + rocks, "weights": weights(slope=3, geology=1)} | changes


def cells(project, name, file=None):
    return read_raster(project.path(project[name], file))


def test_the_map_is_the_weighted_sum_and_why_adds_up_to_it(project):
    item = run_step(project, "overlay", scheme(project))[0]
    slope, rock, values = (cells(project, name) for name in ("slope", "geology", "overlay"))
    summed, most = 3 * (1 + 2 * (slope >= 15) + 2 * (slope >= 30)) + rock, 15 + np.nanmax(rock)
    ranked = (cells(project, "overlay", "zones.tif") > 0) & (cells(project, "overlay", "landslides.tif") == 0)
    np.testing.assert_allclose(values[ranked], ((summed - 4) / (most - 4))[ranked], atol=1e-6)
    explainer = Explainer.of(project, item)
    for row, column in np.random.default_rng(0).choice(np.argwhere(ranked), 5):
        why = explainer.at(*project.grid.centres(row, column))
        assert why.reasons.usual + sum(push.amount for push in why.reasons.pushes) == pytest.approx(
            why.value, abs=1e-6
        )
        assert why.reasons.usual == pytest.approx(values[ranked].mean(), abs=0.02)
    assert run_step(project, "test", {"inventory": "inventory"})[0].facts["auroc"] > 0.55
    assert not project.of_kind("model")


def test_it_needs_only_a_dem_and_ranks_no_ground_high_by_itself(hills):
    ratings = [*SLOPE[1:], {"factor": "slope", "from_": 89, "rating": 9}]
    item = run_step(hills, "overlay", {"ratings": ratings})[0]
    assert np.nanmax(cells(hills, "overlay", "zones.tif")) <= 2
    assert "cover 0% of the slopes" in describe(hills, item).headline


def test_a_gap_takes_the_middle_rating_and_is_marked(project):
    rain = np.full(project.grid.shape, 100.0)
    rain[:, : project.grid.width // 2] = np.nan
    add_cells(project, "factor", "rain", rain)
    ratings = [{"factor": "rain", "rating": 1}, {"factor": "rain", "from_": 50, "rating": 5}]
    item = run_step(project, "overlay", {"ratings": ratings})[0]
    values = cells(project, "overlay")
    assert set(values[np.isnan(rain) & (values > 0)]) == {0.5}
    np.testing.assert_array_equal(cells(project, "overlay", "outside.tif") == 1, values == 0.5)
    assert "a factor has no value there" in describe(project, item).verdict


def test_relabelled_classes_keep_their_ratings_and_merged_ones_need_one(project):
    before = cells(project, run_step(project, "overlay", scheme(project))[0].name)
    rows = [{"class_": "1", "label": "New"}, {"class_": "2", "label": "New"}]
    run_step(project, "classify", {"factor": "geology", "classes": rows[:1]})
    assert update(project) == ["overlay"]
    np.testing.assert_array_equal(cells(project, "overlay"), before)
    run_step(project, "classify", {"factor": "geology", "classes": rows})
    with pytest.raises(InputError, match="has no rating: 'New'"):
        update(project)


def test_inconsistent_comparisons_never_pass_silently(project, tmp_path):
    values = scheme(project, weights=[], comparisons=CIRCULAR, ratings=scheme(project)["ratings"] + ASPECT)
    with pytest.raises(InputError, match=r"ratio is 1\.282.*most inconsistent comparison"):
        run_step(project, "overlay", values)
    item = run_step(project, "overlay", values | {"accept_inconsistent": True})[0]
    (warning,) = warnings_of(project, item)
    assert "1.282" in warning
    export(project, "report", tmp_path / "report.docx")
    report = docx.Document(tmp_path / "report.docx")
    words = " ".join(report.element.xpath("//w:t/text()"))
    assert warning in report.sections[0].header.paragraphs[0].text
    assert "weight 0.333, and the ratings 1 for '< 15', 3 for '15 – 30' and 5 for '≥ 30'" in words
    assert "Accept inconsistent comparisons: yes" in words
    export(project, "overlay", tmp_path / "shared.toml")
    export(project, "handover", tmp_path / "all")
    assert [path.read_text() for path in tmp_path.glob("all/settings/*")] == [
        (tmp_path / "shared.toml").read_text()
    ]
    with pytest.raises(InputError, match="contradict"):
        run_step(project, "overlay", read_scheme(tmp_path / "shared.toml"))


def test_a_scheme_that_does_not_fit_is_refused(project):
    good, before = scheme(project)["ratings"], project.items
    for changes, said in (
        ({"ratings": []}, "rates no factor"),
        ({"ratings": good[:-1]}, f"no rating: '{good[-1]['class_']}'"),
        ({"ratings": good + good[:1]}, "twice"),
        ({"ratings": [good[0], *good[2:]]}, "no rating: '< 15'"),
        ({"ratings": SLOPE}, "no ratings for 'geology'"),
        ({"ratings": [*SLOPE, {"factor": "geology", "rating": 1}]}, "here it is a factor of classes"),
        ({"ratings": [row | {"factor": "rain"} for row in SLOPE], "weights": []}, "lacks: 'rain'"),
        ({"weights": weights(slope=1)}, "no weight"),
        ({"weights": weights(slope=0, geology=0)}, "the same value"),
        ({"comparisons": CIRCULAR[:1]}, "both weights and comparisons"),
        ({"ratings": good + ASPECT, "weights": [], "comparisons": CIRCULAR[:2]}, "'slope' with 'aspect' is missing"),
    ):  # fmt: skip
        with pytest.raises(InputError, match=said):
            run_step(project, "overlay", scheme(project, **changes))
    assert project.items == before


def test_the_recipe_holds_the_scheme_and_not_its_file(project, cli, tmp_path):
    project.close()
    (path := tmp_path / "office.toml").write_text(
        text := scheme_text(OverlaySettings.parse(scheme(project))), "utf-8"
    )
    cli("run", project.folder, "overlay", "--scheme", path)
    path.unlink()
    assert "office.toml" not in cli("show", project.folder, "overlay", "--json").out
    cli("export", project.folder, "overlay", path)
    assert path.read_text("utf-8") == text
    for damaged in (
        text[:-3],
        text[:40],
        "",
        text.replace("rating = 5", 'rating = "high"'),
        text.replace("from", "to"),
    ):
        path.write_text(damaged, "utf-8")
        assert (
            "office.toml cannot be used"
            in cli("run", project.folder, "overlay", "--scheme", path, status=2).err
        )
    path.write_bytes(b"\xff\xfe\x00")
    assert "UTF-8" in cli("run", project.folder, "overlay", "--scheme", path, status=2).err


@given(st.text(min_size=1), st.floats(-1e6, 1e6).filter(bool), st.sampled_from([1 / 7, 0.3, 1.0, 9.0]))
def test_any_scheme_reads_back_as_it_was_saved(tmp_path, label, figure, times):
    ratings = [
        {"factor": "rock", "class_": label, "rating": figure},
        *ASPECT,
        {**ASPECT[0], "from_": figure * 1e-9},
    ]
    comparisons = [{"factor": "rock", "against": "aspect", "times": times}]
    saved = OverlaySettings.parse({"title": label, "ratings": ratings, "comparisons": comparisons})
    (tmp_path / "s.toml").write_text(scheme_text(saved), "utf-8")
    assert OverlaySettings.parse(read_scheme(tmp_path / "s.toml")) == saved


def test_the_manuals_example_is_a_scheme(tmp_path):
    page = (Path(__file__).parents[4] / "docs" / "judgement.md").read_text("utf-8")
    (tmp_path / "s.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1], "utf-8")
    assert OverlaySettings.parse(read_scheme(tmp_path / "s.toml")).factors == ["slope", "geology"]
