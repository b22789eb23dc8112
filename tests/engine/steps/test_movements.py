"""Kinds of movement, on a synthetic slope that faces south."""

import numpy as np
import pytest
import shapely

from engine.editing.items import editable_copy
from engine.editing.workbench import Workbench
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.inventory.movements import obvious_kind
from engine.io.raster import read_raster
from engine.io.vector import read_vectors
from engine.project import Project
from engine.workflow.kinds import PARTS, REACH
from engine.workflow.kinds.separation import parts_explained
from engine.workflow.movements import read_movements
from engine.workflow.registry import get_step, present
from engine.workflow.runner import run_step
from tests.files import LEFT, TOP, raster_file, shapes_file, snapshot

TYPES = ["Debris flow", "debris  FLOW", "Rotational slide", "DS", None, "Slide earth-flow"]


def strip(east, south=100, length=200, width=40):
    return shapely.box(LEFT + east, TOP - south - length, LEFT + east + width, TOP - south)


@pytest.fixture
def folder(tmp_path):
    dem = raster_file(tmp_path / "dem.tif", (1000 - 5.0 * np.indices((60, 80))[0]).astype("float32"))
    shapes = [strip(50 + 100 * n) for n in range(len(TYPES))]
    with create_project(tmp_path / "slope", dem) as project:
        add_file(project, "inventory", shapes_file(tmp_path / "mapped.gpkg", shapes, LS_TYPE=TYPES))
    return tmp_path / "slope"


def kinds(folder, name="inventory"):
    return read_movements(Project.open(folder, read_only=True), name).tolist()


def source_shares(folder):
    project = Project.open(folder, read_only=True)
    return read_vectors(project.path(project["parts"])).query("part == 'source'").area.to_numpy() / 8000


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("slide", ["Rotational slide", "planar slide", "rockslide", "Slump", "deslizamiento traslacional"]),
        ("flow", ["Debrisflow", "Earthflow", "Coulée de boue", "Hangmure", "flujo de detritos", "Сель"]),
        ("fall", ["Rockfall", "topple", "Caída de rocas", "Kaya düşmesi", "崩塌"]),
        (None, ["Landslide", "land slide", "Slide earth-flow", "complex", "rainfall", "DF", "1", ""]),
    ],
)
def test_only_obvious_words_are_proposed(kind, words):
    assert {word: obvious_kind(word) for word in words} == dict.fromkeys(words, kind)


def test_a_proposal_changes_nothing_until_it_is_taken(folder, cli):
    before = snapshot(folder)
    assert "Debris flow (2): Flows" in cli("movement", folder).out.replace("debris FLOW", "Debris flow")
    assert snapshot(folder) == before and set(kinds(folder)) == {""}
    cli("movement", folder, "--field", "LS_TYPE")
    assert kinds(folder) == ["flow", "flow", "slide", "", "", ""]
    cli("movement", folder, "--slide", "ds")
    cli("movement", folder, "--fall", "Slide earth-flow", "--other", "Rotational slide")
    assert kinds(folder) == ["flow", "flow", "", "slide", "", "fall"]


@pytest.mark.parametrize(
    ("options", "said"),
    [(["--field", "nope"], "LS_TYPE"), (["--flow", "mud"], "'DS'"), (["--inventory", "x"], "inventory")],
)
def test_a_wrong_name_says_what_there_is_and_loses_nothing(folder, cli, options, said):
    before = snapshot(folder)
    assert said in cli("movement", folder, *options, status=2).err
    assert snapshot(folder) == before


def test_each_kind_has_its_own_split_and_the_others_keep_theirs(folder, cli):
    cli("run", folder, "separate")
    plain = source_shares(folder)
    cli("movement", folder, "--field", "LS_TYPE")
    assert "Flows" in cli("update", folder).out + cli("show", folder, "parts").out
    shares = source_shares(folder)
    assert shares[0] < plain[0] < shares[2] and 0.3 < shares[2] < 0.4
    np.testing.assert_array_equal(shares[3:], plain[3:])
    project = Project.open(folder, read_only=True)
    bench = Workbench.load(project, "inventory")
    assert [bench.close_up(n, 0).source.area / 8000 for n in bench.ids] == pytest.approx(shares)
    said = parts_explained(PARTS.items(project))
    assert "whole mass moves" in said and "In a flow" in said and "In a fall" not in said
    cli("movement", folder, "--clear")
    cli("update", folder)
    np.testing.assert_array_equal(source_shares(folder), plain)


def test_kinds_follow_their_landslides_into_a_combination_and_its_copy(folder, cli, tmp_path):
    for name, east in (("falls", 660), ("plain", 730)):
        file = shapes_file(tmp_path / f"{name}.gpkg", [strip(east)], ls_type=["flow"])
        cli("add", folder, "inventory", file, "--name", name)
    cli("movement", folder, "--field", "LS_TYPE")
    cli("movement", folder, "--inventory", "falls", "--all", "fall")
    with Project.open(folder) as project:
        combined = run_step(project, "combine", {"inventories": ["falls", "inventory", "plain"]})[0]
        copy = editable_copy(project, combined)
    wanted = ["fall", "flow", "flow", "slide", "", "", "", ""]
    assert kinds(folder, combined.name) == kinds(folder, copy.name) == wanted


@pytest.fixture
def two_kinds(tmp_path):
    """On a slope of 27°, twelve slides of 100 m and twelve flows of 400 m, and one fall."""
    heights = (1000 - 5.0 * np.indices((80, 160))[0]).astype("float32")
    lengths = [100] * 12 + [400] * 12 + [100]
    shapes = [strip(30 + 60 * n, 50, length, 20) for n, length in enumerate(lengths)]
    types = ["slide"] * 12 + ["flow"] * 12 + ["fall"]
    with create_project(tmp_path / "slope", raster_file(tmp_path / "dem.tif", heights)) as project:
        add_file(project, "inventory", shapes_file(tmp_path / "mapped.gpkg", shapes, type=types))
    return tmp_path / "slope"


def test_each_kind_runs_as_far_as_its_own_landslides_did(two_kinds, cli):
    def rows_reached():
        said = cli("run", two_kinds, "reach", "--from", "parts").out
        project = Project.open(two_kinds, read_only=True)
        reached = read_raster(project.path(project["reach"])) > 0
        return project, said, reached[:, 4].sum(), reached[:, 4 + 6 * 15].sum()

    _, _, slide, flow = rows_reached()
    assert slide > 25, "one rule for all takes the slides as far as the flows"
    cli("movement", two_kinds, "--field", "type")
    project, said, slide, flow = rows_reached()
    assert 10 <= slide <= 15 and flow >= 38
    reach = project["reach"]
    assert [kind.movement for kind in REACH.read(reach).by_movement] == ["slide", "flow", None]
    assert REACH.read(reach).held_out.coverage > 0.88 and "Falls: too few runouts" in said
    assert "Flows: angle" in get_step("reach").method(project, reach)
    assert present(project, reach)
