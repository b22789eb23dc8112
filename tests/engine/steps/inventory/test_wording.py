"""Results are worded when they are shown, whatever the language and whichever release made them."""

import tarfile
from gettext import NullTranslations

import pytest
from shapely import Point, box

from engine.editing import editable_copy, stand_in, start_inventory
from engine.editing.decisions import open_review
from engine.editing.dismissals import dismissed
from engine.figures.content import Table
from engine.inventory.completeness import SizePattern, size_pattern
from engine.io.vector import read_vectors, write_vectors
from engine.project import Project
from engine.steps.combine.record import DUPLICATES_FILE
from engine.text import Language, speaking
from engine.workflow.registry import describe, get_step, present
from engine.workflow.runner import run_step
from tests.saved_project import SAVED


class Bracketed(NullTranslations):
    def gettext(self, message):
        return f"⟦{message}⟧"

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)


BRACKETED = Language("es", Bracketed())


@pytest.fixture
def messy(project, add_inventory):
    shapes = [box(100, 100, 140, 200), box(101, 100, 140, 199), Point(120, 150), box(950, 950, 1100, 1100)]
    add_inventory(project, "messy", shapes)
    return project


def rows(project, item):
    return present(project, item)[0].frame.to_numpy().tolist()


@pytest.mark.parametrize(
    ("step", "settings"),
    [("check", {"inventory": "messy"}), ("describe", {"inventory": "messy"}), ("combine", {})],
)
def test_a_result_made_in_one_language_is_shown_in_another(messy, step, settings):
    with speaking(BRACKETED):
        (item,) = run_step(messy, step, settings)
        words, content = describe(messy, item), present(messy, item)
        texts = [words.headline, *words.details, *words.notices, *dict(words.numbers)]
        texts += [get_step(step).method(messy, item), *(part.title for part in content)]
        texts += [heading for part in content if isinstance(part, Table) for heading in part.frame]
    assert all(text.startswith("⟦") for text in texts)
    stored = [path for path in messy.folder.rglob("*") if path.suffix in (".scarpline", ".gpkg", ".csv")]
    assert not any("⟦".encode() in path.read_bytes() for path in stored)
    assert "⟦" not in repr(describe(messy, item))


def test_a_drawn_or_copied_inventory_says_so_in_the_readers_language(project):
    drawn, copy = (
        start_inventory(project),
        editable_copy(project, run_step(project, "combine", {"where": "TRUE"})[0]),
    )
    with speaking(BRACKETED):
        assert [str(drawn.origin), str(copy.origin)] == ["⟦drawn in Scarpline⟧", "⟦a copy of 'combined'⟧"]


def test_files_that_earlier_releases_wrote_in_english_still_show(messy):
    (doubts,) = run_step(messy, "check", {"inventory": "messy"})
    today, path = rows(messy, doubts), messy.path(doubts)
    earlier = read_vectors(path).drop(columns="amount").assign(finding=[row[2] for row in today])
    path.unlink()
    write_vectors(path, earlier)
    assert rows(messy, doubts) == today
    assert today[0] == ["Duplicate", 2, "100% of it is also landslide 1."]
    (combined,) = run_step(messy, "combine")
    messy.path(combined, DUPLICATES_FILE).write_text(
        "Inventory,Landslide,Also in,As landslide\n2010,1,NA,3\n"
    )
    assert rows(messy, combined) == [["2010", 1, "NA", 3]]


@pytest.mark.parametrize("archive", ["format-1", "release-1.1.0"])
def test_saved_results_are_worded_and_their_review_goes_on(archive, tmp_path):
    with tarfile.open(SAVED / f"{archive}.tar.xz") as saved:
        saved.extractall(tmp_path / "saved", filter="data")
    headlines = {
        "detected": "48 possible landslides, covering 0.219 km².",
        "combined": "69 landslides, covering 0.194 km².",
        "doubts": "No problem was found in 'inventory'.",
        "description": "'inventory' contains 74 landslides, covering 0.211 km².",
        "review of candidates": "Of the candidates in 'after', you accepted 1 and rejected 1.",
        "kept doubts": "Doubts about 'inventory' that you checked and dismissed: 1.",
    }
    with Project.open(tmp_path / "saved") as project:
        assert {name: describe(project, project[name]).headline for name in headlines} == headlines
        assert dismissed(project, "inventory") == {"a doubt"}
        states = open_review(project, project["detected"]).candidates["review"].value_counts()
        assert states.to_dict() == {"open": 47, "accepted": 1, "rejected": 1}
        assert editable_copy(project, project["detected"]).name == stand_in(project, "detected")


@pytest.mark.parametrize(
    ("rollover", "misfit", "outlines", "pattern"),
    [
        (400, 0.02, 5000, SizePattern.USUAL),
        (1300, 0.02, 5000, SizePattern.FEW_SMALL),
        (400, 0.1, 5000, SizePattern.IRREGULAR),
        (400, 0.1, 100, SizePattern.USUAL),
        (-20, 0.02, 5000, SizePattern.IRREGULAR),
    ],
)
def test_a_small_inventory_may_stray_further_from_the_curve(rollover, misfit, outlines, pattern):
    assert size_pattern(rollover, misfit, outlines) is pattern
