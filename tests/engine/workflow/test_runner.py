"""The runner, on two toy steps: `scale` multiplies the mean height, and `total` adds every factor to that."""

import pytest

from engine.editing.items import editable_copy
from engine.errors import Cancelled, InputError, LimitError
from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.progress import Progress
from engine.project import Facts, Need, Project
from engine.project.methods import METHOD_CHANGED_IN
from engine.steps.combine.record import CombinationRecord
from engine.workflow import runner
from engine.workflow.kinds import KINDS, Kind
from engine.workflow.runner import run_step, update
from engine.workflow.settings import Settings, setting
from engine.workflow.step import Step
from tests.files import heights, raster_file, shapes_file, snapshot, square


class Toy(Facts):
    value: float = 0
    factors: list[str] = []  # noqa: RUF012


class ScaleSettings(Settings):
    by: float = setting(2.0, "Multiplier", "What to multiply by.", low=0, high=10)


class TotalSettings(Settings):
    scaled: str | None = setting(None, "Scaled", "Which result to add to.", kinds=("scaled",))
    needs_assets: bool = setting(False, "Needs assets", "Asks for what no step can make.")


@pytest.fixture
def calls(monkeypatch):
    calls = []

    def scale(run):
        calls.append("scale")
        run.result("scaled").record = Toy(value=run.settings.by)
        run.progress.notice("Scaled.")

    def total(run):
        calls.append("total")
        result = run.result("total")
        result.path("note.txt").write_text("half done")
        run.progress.update(0.5, "Adding")
        result.record = Toy(value=run.item("scaled").read(Toy).value + len(run.items("factors")))

    def total_inputs(project, settings):
        needs = {
            "scaled": Need(kinds=("scaled",), name=settings.scaled, made_by="scale"),
            "factors": Need(kinds=("factor",), count="every"),
        }
        return needs | ({"assets": Need(kinds=("assets",))} if settings.needs_assets else {})

    steps = {
        "scale": Step(
            "scale",
            "Scale",
            "",
            "scaled",
            ScaleSettings,
            lambda *_: {"rain": Need(kinds=("factor",), count="optional")},
            scale,
        ),
        "total": Step("total", "Total", "", "total", TotalSettings, total_inputs, total),
    }
    for name in ("scaled", "total"):
        monkeypatch.setitem(KINDS, name, Kind(name, name, Facts))
    monkeypatch.setattr(runner, "get_step", steps.__getitem__)
    return calls


def add_rain(project, tmp_path, amount, name="rain"):
    path = raster_file(tmp_path / "rain.tif", heights() * amount)
    add_file(project, "factor", path, AddOptions(name=name, replace=True))


def test_a_step_makes_what_it_lacks_and_reuses_what_is_current(hills, calls):
    first = run_step(hills, "total")
    assert run_step(hills, "total") == first
    assert calls == ["scale", "total"]
    recipe = Project.open(hills.folder, read_only=True)["total"].recipe
    assert recipe.settings["scaled"] == "scaled"
    assert recipe.inputs["scaled"].found == {"scaled": hills["scaled"].identity}
    assert hills["scaled"].notices == ("Scaled.",)


def test_a_changed_input_shows_downstream_and_update_keeps_the_settings(hills, tmp_path, calls):
    add_rain(hills, tmp_path, 1)
    run_step(hills, "scale", {"by": 5}, seed=7)
    run_step(hills, "total")
    add_rain(hills, tmp_path, 1)
    assert hills.stale() == {}
    add_rain(hills, tmp_path, 2)
    assert hills.stale() == {"scaled": "'rain' has changed.", "total": "'rain' has changed."}
    update(hills)
    assert hills.stale() == {}
    assert (hills["total"].facts["value"], hills["scaled"].recipe.seed) == (6, 7)
    assert calls == ["scale", "total"] * 2


def test_adding_or_removing_an_input_outdates_a_result(hills, tmp_path, calls):
    add_rain(hills, tmp_path, 1)
    run_step(hills, "total")
    add_rain(hills, tmp_path, 2, "snow")
    assert hills.stale() == {"total": "'snow' was added."}
    update(hills)
    hills.remove("snow")
    assert hills.stale() == {"total": "'snow' was removed."}


def test_the_latest_result_is_the_default_and_earlier_users_keep_theirs(hills, calls):
    run_step(hills, "total")
    run_step(hills, "scale", {"by": 7}, name="other")
    assert hills.stale() == {}
    assert run_step(hills, "total")[0].facts["value"] == 7
    run_step(hills, "scale")
    assert run_step(hills, "total")[0].facts["value"] == 2


def test_no_result_replaces_an_import(hills, tmp_path, calls):
    add_rain(hills, tmp_path, 1, "scaled")
    assert run_step(hills, "scale")[0].name == "scaled (scale)"
    with pytest.raises(InputError, match="already contains"):
        run_step(hills, "scale", name="scaled")
    assert hills["scaled"].kind == "factor"


@pytest.mark.parametrize(
    ("step", "values", "field"),
    [
        ("scale", {"by": 11}, "by"),
        ("scale", {"by": "nan"}, "by"),
        ("total", {"scaled": "typo"}, "scaled"),
        ("total", {"needs_assets": True}, None),
    ],
)
def test_bad_input_is_refused_before_anything_is_made(hills, calls, step, values, field):
    before = snapshot(hills.folder)
    with pytest.raises(InputError) as refused:
        run_step(hills, step, values)
    assert (refused.value.field, calls) == (field, [])
    assert snapshot(hills.folder) == before


def test_cancel_leaves_the_earlier_result(hills, calls):
    run_step(hills, "total")
    before = snapshot(hills.folder)
    progress = Progress(lambda fraction, text: text == "Adding" and progress.stop.set())
    with pytest.raises(Cancelled):
        run_step(hills, "total", seed=1, progress=progress)
    assert snapshot(hills.folder) == before


def test_progress_only_rises(hills, calls):
    seen = []
    run_step(hills, "total", progress=Progress(lambda fraction, text: seen.append(fraction)))
    assert seen == sorted(seen)
    assert seen[-1] == pytest.approx(1)


def test_steps_take_a_merged_inventory_but_not_a_filtered_one(hills, tmp_path):
    def default():
        return Need(kinds=("inventory",)).find(hills.items)[0].name

    for east, name in enumerate(("first", "second")):
        add_file(
            hills,
            "inventory",
            shapes_file(tmp_path / f"{name}.gpkg", [square(100 * east, 0)], year=[2000 + east]),
        )
    run_step(hills, "combine", {"where": "year > 2000"}, name="later")
    assert default() == "inventory"
    run_step(hills, "combine")
    assert default() == "combined"
    editable_copy(hills, hills["combined"])
    assert default() == "combined (edited)"


def test_a_result_that_cannot_be_remade_holds_up_no_other(hills, tmp_path, calls):
    add_rain(hills, tmp_path, 1)
    add_file(hills, "assets", shapes_file(tmp_path / "houses.gpkg", [square(0, 0)]))
    run_step(hills, "total", {"needs_assets": True}, name="blocked")
    run_step(hills, "total")
    hills.remove("houses")
    add_rain(hills, tmp_path, 2)
    with pytest.raises(InputError, match=r"'blocked' could not be updated.*has no item of the kind 'assets'"):
        update(hills)
    assert list(hills.stale()) == ["blocked"]


def test_a_result_cannot_be_made_from_what_was_made_from_it(hills, tmp_path):
    add_file(hills, "inventory", shapes_file(tmp_path / "one.gpkg", [square(0, 0)]))
    run_step(hills, "combine", {"where": "TRUE"}, name="a")
    run_step(hills, "combine", {"inventories": ["a"], "where": "TRUE"}, name="b")
    with pytest.raises(InputError, match="'b' was made from 'a'"):
        run_step(hills, "combine", {"inventories": ["b"], "where": "TRUE"}, name="a")
    assert hills.stale() == {}


def test_a_removed_output_comes_back_as_it_was_made_and_in_time_for_every_need(hills, monkeypatch):
    def make(run):
        for output in ("one", "two"):
            run.result("factor", output).record = Toy(value=run.settings.by)

    def use(run):
        run.result("total").record = Toy(factors=[item.name for item in run.items("all")])

    needs = {
        "all": Need(kinds=("factor",), count="every", made_by="make"),
        "two": Need(kinds=("factor",), output="two", made_by="make"),
    }
    steps = {
        "make": Step("make", "", "", "made", ScaleSettings, lambda *_: {}, make),
        "use": Step("use", "", "", "used", Settings, lambda *_: needs, use),
    }
    for name in ("scaled", "total"):
        monkeypatch.setitem(KINDS, name, Kind(name, name, Facts))
    monkeypatch.setattr(runner, "get_step", steps.__getitem__)
    run_step(hills, "make", {"by": 7})
    hills.remove("two")
    assert run_step(hills, "use")[0].facts["factors"] == ["one", "two"]
    assert (hills["one"].facts["value"], hills["two"].facts["value"], hills.stale()) == (7, 7, {})


def test_running_out_of_memory_is_explained(hills, monkeypatch):
    step = Step("huge", "", "", "huge", Settings, lambda *_: {}, lambda run: bytearray(2**62))
    for name in ("scaled", "total"):
        monkeypatch.setitem(KINDS, name, Kind(name, name, Facts))
    monkeypatch.setattr(runner, "get_step", lambda name: step)
    with pytest.raises(LimitError, match="not have enough memory"):
        run_step(hills, "huge")


def test_an_update_merges_in_no_inventory_that_was_added_since(hills, tmp_path):
    def add(name, *easts):
        path = shapes_file(tmp_path / f"{name}.gpkg", [square(east, 0) for east in easts])
        add_file(hills, "inventory", path, AddOptions(name=name, replace=True))

    add("first", 0)
    add("second", 100)
    run_step(hills, "combine")
    add("kept for the test", 200)
    add("first", 0, 300)
    update(hills)
    assert hills["combined"].read(CombinationRecord).inventories == ("first", "second")


def test_a_result_does_without_an_optional_input_that_was_removed(hills, tmp_path, monkeypatch):
    def inputs(project, settings):
        return {"scaled": Need(kinds=("factor",), count="optional", name=settings.scaled)}

    step = Step("use", "", "", "used", TotalSettings, inputs, lambda run: run.result("total"))
    for name in ("scaled", "total"):
        monkeypatch.setitem(KINDS, name, Kind(name, name, Facts))
    monkeypatch.setattr(runner, "get_step", lambda name: step)
    add_rain(hills, tmp_path, 1)
    run_step(hills, "use")
    hills.remove("rain")
    assert (update(hills), hills.stale()) == (["used"], {})


def test_an_earlier_releases_result_is_current_until_its_method_changes(hills, calls, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("engine.project.change.__version__", "0.9")
        run_step(hills, "total")
    assert (hills.stale(), update(hills)) == ({}, [])
    monkeypatch.setitem(METHOD_CHANGED_IN, "scale", "0.9")
    run_step(hills, "total")
    assert calls == ["scale", "total"]
    monkeypatch.setitem(METHOD_CHANGED_IN, "scale", "0.10")
    assert hills.stale() == {
        "scaled": "It was made by Scarpline 0.9, and its method has changed since.",
        "total": "It was made from 'scaled', which is out of date.",
    }
    assert hills.stale_only_by_method() == ["scaled", "total"]
    assert hills.view(ignore_method_changes=True).view().stale() == {}
    assert update(hills) == ["scaled", "total"]
    assert (hills.stale(), calls) == ({}, ["scale", "total"] * 2)
