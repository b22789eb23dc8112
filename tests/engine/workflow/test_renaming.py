import pkgutil
import re
import shutil
from importlib import import_module
from typing import get_args

import numpy as np
import pytest

import engine.steps
from engine.editing.corrections import read_corrections
from engine.editing.decisions import read_decisions
from engine.errors import InputError
from engine.example.project import create_example
from engine.figures.content import Table
from engine.imports.add import add_file
from engine.io.raster import read_raster
from engine.project import Facts
from engine.steps.compare.saved import SavedStudy
from engine.steps.map.transfer import apply_model
from engine.workflow.names import name_for_files
from engine.workflow.opening import open_project
from engine.workflow.registry import describe, get_step, present
from engine.workflow.renaming import KEYED_BY_NAME, NAMING_ENTRIES, rename
from engine.workflow.runner import run_step
from engine.workflow.settings import Settings
from tests.saved_project import unpacked

ADDED = re.compile(r"(?<![\w-])(geology|land cover|houses|road network)", re.IGNORECASE)
RATINGS = [{"factor": "roads", "rating": 2}, {"factor": "roads", "from_": 100, "rating": 1}]
OTHER_TEXT = {
    "advice", "author", "best", "chosen", "class_", "classes", "colour", "colours", "copied_identity", "crs", "date",
    "date_field", "encoding", "exposed", "field", "headings", "highly_exposed", "kappa_band", "kappa_band_published",
    "label", "learner", "mapped_method", "marks", "measure", "members", "methods", "name", "options",
    "presence_field", "reason", "row_filter", "scheme", "shape", "terrain", "type_field", "unit", "until", "values",
    "where", "x", "y", "zone", "zones",
}  # fmt: skip
"""Entries that never hold just an item's name, but for the `name` of an overlay's factor."""


def descendants(cls):
    return [cls, *(found for child in cls.__subclasses__() for found in descendants(child))]


def holds_text(annotation):
    return annotation is str or any(map(holds_text, get_args(annotation)))


def test_it_is_known_of_every_text_in_a_record_or_table_whether_it_names_an_item():
    for module in pkgutil.walk_packages(engine.steps.__path__, "engine.steps."):
        if module.name.endswith((".record", ".settings")):
            import_module(module.name)
    rows = [
        setting.value_type
        for settings in descendants(Settings)
        for setting in settings.declared().values()
        if setting.columns
    ]
    entries = {
        name
        for record in (*descendants(Facts), *rows)
        if record.__module__.startswith("engine.")
        for name, field in record.model_fields.items()
        if holds_text(field.annotation)
    }
    assert entries - OTHER_TEXT == NAMING_ENTRIES | KEYED_BY_NAME


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    with create_example(tmp_path_factory.mktemp("renaming") / "example", small=True) as project:
        weights = [{"factor": "roads", "weight": 1}]
        run_step(project, "overlay", {"ratings": RATINGS, "weights": weights}, name="by hand")
        run_step(project, "classify", {"factor": "roads", "limits": [100]})
        run_step(
            project, "train", {"learner": "logistic", "factors": ["slope", "geology", "land cover", "roads"]}
        )
        for step in ("map", "compare-maps", "exposure"):
            run_step(project, step)
    return project.folder


@pytest.fixture
def project(finished, tmp_path):
    with open_project(shutil.copytree(finished, tmp_path / "example")) as opened:
        yield opened


def rename_all(project):
    names = {item.name: f"Ёлка {number}" for number, item in enumerate(project.items)}
    for old, new in names.items():
        between = rename(project, old, f"for now {new}").name if ADDED.match(old) else old
        rename(project, between, new)
    return names


def words_of(project):
    for item in project.items:
        said = describe(project, item)
        yield from (said.verdict, *said.notices, *(str(layer.title) for layer in item.layers))
        yield get_step(item.recipe.step).method(project, item) if item.recipe else ""
        yield from (part.frame.to_csv() for part in present(project, item) if isinstance(part, Table))


def test_after_every_item_is_renamed_nothing_is_out_of_date_and_every_step_reuses_its_result(project):
    before = project.items
    assert not project.stale() and ADDED.search(" ".join(words_of(project)))
    names = rename_all(project)
    assert [(item.id, item.identity) for item in project.items] == [
        (item.id, item.identity) for item in before
    ]
    assert not project.stale() and project["dem"].name == names["dem"]
    stored = project.manifest.model_dump_json(exclude={"items": {"__all__": {"renamed"}}})
    assert not ADDED.findall(stored) and "for now" not in stored
    assert not ADDED.findall(" ".join(words_of(project)))
    for item in project.items:
        if recipe := item.recipe:
            assert item in run_step(project, recipe.step, recipe.settings, name=recipe.name), item.name
    values = read_raster(project.path(project[names["susceptibility"]]))
    (again,) = run_step(project, "map", name=names["susceptibility"], force=True)
    np.testing.assert_array_equal(read_raster(project.path(again)), values)


def test_a_model_from_another_project_follows_the_names_on_both_sides(project, finished, tmp_path):
    rename(project, "geology", "rocks")
    with open_project(shutil.copytree(finished, tmp_path / "other")) as other:
        rename(other, "geology", "Rocks")
        made = apply_model(other, project.folder)
        values = read_raster(other.path(made))
        rename(other, "Rocks", "lithology")
        assert run_step(other, "map", made.recipe.settings, name=made.name)[0].id == made.id
        (again,) = run_step(other, "map", made.recipe.settings, name=made.name, force=True)
        np.testing.assert_array_equal(read_raster(other.path(again)), values)


def test_a_project_of_an_earlier_release_keeps_its_work_by_hand(tmp_path):
    with open_project(unpacked("release-1.1.0", tmp_path)) as project:
        names = rename_all(project)
        assert not project.view(ignore_method_changes=True).stale()
        assert names["geology"] in SavedStudy.of(project, project[names["study"]]).best.labels
        assert [id_ for id_, _ in read_corrections(project, names["inventory"])] == [2]
        assert read_decisions(project, names["after"])["accepted"].tolist() == [True, False]


def test_a_name_in_use_is_refused_even_if_its_item_was_removed(project, cli):
    project.remove("houses")
    for name, cause in (("model", "another"), ("dem", "another"), ("houses", "still refers"), (" ", "name")):
        with pytest.raises(InputError, match=cause):
            rename(project, "road network", name)
    project.close()
    assert "'Дороги'" in cli("rename", project.folder, "road network", " Дороги ").out
    assert "Дороги" in cli("show", project.folder).out


def test_a_second_item_of_one_year_and_its_parts_get_names_that_can_be_read(project):
    for name in ("2011", "2011 (2)"):
        assert (
            add_file(
                project,
                "inventory",
                shutil.copy(project.path(project["inventory"]), project.folder.parent / "2011.gpkg"),
            ).name
            == name
        )
    run_step(project, "train", {"learner": "logistic", "inventory": "2011", "factors": ["slope"]})
    assert [item.name for item in project.of_kind("parts")] == ["parts", "parts of 2011"]


@pytest.mark.parametrize(
    ("stems", "name"),
    [
        (["2011", "2021", "2013"], "inventory 2011-2021"),
        (["slides_2011", "slides_2014"], "slides 2011-2014"),
        (["survey_2011_north", "survey_2011_south"], "survey 2011"),
        (["north", "northeast"], "north and others"),
        (["2011"], "2011"),
    ],
)
def test_files_that_become_one_item_are_named_by_what_they_share(stems, name):
    assert name_for_files("inventory", stems) == name
