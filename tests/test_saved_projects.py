"""Projects saved by earlier releases open whole. Their archives are never remade."""

import json
import re
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image

from engine.editing.corrections import read_corrections
from engine.editing.decisions import read_decisions
from engine.editing.dismissals import dismissed
from engine.exports import export
from engine.exports.report import compose
from engine.exports.results import as_saved
from engine.io.raster import read_raster
from engine.io.vector import read_vectors
from engine.progress import SILENT
from engine.project.earlier_english import as_phrase
from engine.report import pictures
from engine.workflow.opening import open_project
from engine.workflow.registry import describe, get_step, present
from engine.workflow.runner import run_step, update
from resources import FOLDER
from tests.pseudo_language import pseudo_language, unmarked
from tests.saved_project import ARCHIVES, unpacked


@pytest.fixture(params=ARCHIVES)
def saved(request, tmp_path):
    with open_project(unpacked(request.param, tmp_path)) as project:
        assert project.manifest.version == ARCHIVES[request.param]
        yield project


def test_only_results_of_a_changed_method_are_out_of_date(saved):
    stale = [item.name for item in saved.items if item.recipe]
    assert saved.stale_only_by_method() == stale
    assert set(saved.stale()) == set(stale)


def test_everything_is_there(saved, tmp_path):
    saved = saved.view(ignore_method_changes=True)
    assert saved.stale() == {}
    assert {"parts", "model", "study", "susceptibility", "test", "reach", "exposure"} <= {
        item.name for item in saved.items
    }
    assert_all_can_be_read(saved)
    assert export(saved, "sheet", tmp_path / "sheet.pdf")[0].stat().st_size


def assert_all_can_be_read(saved):
    for item in saved.items:
        for layer in item.layers:
            path = saved.path(item, layer.file)
            assert read_raster(path).size if layer.is_raster else read_vectors(path).crs == saved.grid.crs
        if item.recipe:
            get_step(item.recipe.step).settings.parse(item.recipe.settings)
            assert all(part.title for part in present(saved, item))


def test_a_project_of_format_2_opens_whole(tmp_path):
    with open_project(unpacked("format-2", tmp_path)) as saved:
        assert saved.view(ignore_method_changes=True).stale() == {} and saved.get("zoning")
        assert_all_can_be_read(saved)
        assert_work_by_hand(saved)


def assert_work_by_hand(saved):
    assert dismissed(saved, "inventory") == {"a doubt"}
    assert read_vectors(saved.path(saved["inventory"]))["notes"][0] == "Трещина above the road"
    assert [id_ for id_, _ in read_corrections(saved, "inventory")] == [2]
    assert read_decisions(saved, "after")["accepted"].tolist() == [True, False]
    assert saved.manifest.details == {"office": "Synthetic survey"}


def test_what_a_person_did_is_kept_through_an_update(saved):
    assert_work_by_hand(saved)
    by_hand = [item for item in saved.items if not item.recipe]
    saved.remove("study")  # It takes minutes.
    update(saved)
    assert saved.stale() == {}
    assert [(item.id, item.identity) for item in by_hand] == [
        (saved[item.name].id, saved[item.name].identity) for item in by_hand
    ]
    assert_work_by_hand(saved)


def test_a_result_that_was_edited_in_a_gis_is_not_replaced_for_its_age(saved):
    with closing(sqlite3.connect(saved.path(saved["detected"]))) as database, database:
        database.execute("UPDATE gpkg_contents SET last_change = '2026-05-01T10:00:00.000Z'")
    saved.note_outside_edits()
    assert "detected" not in saved.stale()


def test_a_result_that_was_edited_in_a_gis_is_kept_aside_when_it_is_made_again(saved):
    with closing(sqlite3.connect(path := saved.path(saved["combined"]))) as database, database:
        database.execute("UPDATE gpkg_contents SET last_change = '2026-05-01T10:00:00.000Z'")
    edited, kept = path.read_bytes(), f"edited/{saved['combined'].id}"
    run_step(saved, "combine", saved["combined"].recipe.settings, force=True)
    assert not path.exists()
    assert (saved.folder / kept / path.name).read_bytes() == edited
    assert any(kept in str(notice) for notice in saved["combined"].notices)


def test_the_stored_model_gives_the_stored_map(saved, monkeypatch):
    monkeypatch.setattr("engine.project.methods.METHOD_CHANGED_IN", {})
    again = run_step(saved, "map", {"model": "model"}, name="again")[0]
    now, then = read_raster(saved.path(again)), read_raster(saved.path(saved["susceptibility"]))
    # Today, ground that cannot fail is 0.
    differs = ~np.isclose(now, then, rtol=0, atol=1e-6, equal_nan=True)
    assert differs.mean() < 0.01 and not now[differs].any()


def test_old_results_are_not_credited_with_todays_methods(saved, monkeypatch):
    said = []
    monkeypatch.setattr(
        pictures,
        "rendered",
        lambda figure, *_: (
            said.extend(t.get_text() for t in figure.findobj(Text)) or Image.new("RGB", (1, 1))
        ),
    )
    said.append(compose(as_saved(saved), SILENT).text)
    for item in (item for item in saved.items if item.recipe):
        words = describe(saved, item)
        assert words.notices == tuple(map(str, item.notices))
        said += [words.verdict, *(part.caption for part in present(saved, item))]
    claims = (
        r"(?:of the|surveyed) slopes|highest zone|means on a mapped landslide|from true north|level ground"
    )
    assert not re.findall(rf".{{0,80}}(?:{claims}).{{0,30}}", "\n".join(said), re.IGNORECASE)
    assert "of the area contains" in describe(saved, saved["model"]).verdict


def test_no_stored_english_is_left(saved):
    for item in saved.items:
        texts = [*item.notices, *(layer.title for layer in item.layers)]
        for style in (layer.style for layer in item.layers if item.kind != "category"):
            texts += [*(style.ends or ()), *(category.label for category in style.classes)]
        with pseudo_language():
            said = [str(text) for text in texts]
        assert not unmarked(said, {one.name for one in saved.items}), item.name


@pytest.mark.parametrize("saved", ["release-1.1.0"], indirect=True)
def test_the_report_has_no_stored_english(saved, monkeypatch):
    monkeypatch.setattr(pictures, "rendered", lambda *_: Image.new("RGB", (1, 1)))
    with pseudo_language():
        text = compose(as_saved(saved), SILENT).text
    assert not re.findall(r"High|Moderate|Runout|Source\b|Under \d|Region \d|resampled", text)
    # Nor does it claim a setting or a source that came later.
    with pseudo_language():
        later = str(get_step("detect").settings.declared()["detector"].label)
    assert later not in text and get_step("detect").references[0] not in text


def test_each_earlier_sentence_gives_a_phrase_that_can_be_said():
    for english, (key, *_) in json.loads((FOLDER / "format-1-english.json").read_bytes()).items():
        found = as_phrase(re.sub(r"\{[^}]*\}", lambda hole: "12%" if "%" in hole[0] else "12", english))
        assert found.key == key and str(found) != key, english
    assert str(as_phrase("Set aside (lines): ids 1, 2 and 1,500 more.")).endswith("ids 1, 2 and 1,500 more.")
    assert as_phrase("dem.tif") == "dem.tif"
