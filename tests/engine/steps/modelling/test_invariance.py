"""What should not matter must not change a score, a zone or the houses at risk. The data are synthetic."""

from itertools import count

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pyproj import CRS
from scipy.ndimage import gaussian_filter

from engine.grid import Grid
from engine.imports.new import create_project
from engine.io.raster import read_raster
from engine.io.raster_writer import write_raster
from engine.modelling.level_ground import can_fail, falls, margin_for
from engine.workflow.kinds import EXPOSURE, MAP
from engine.workflow.kinds.scores import Score
from engine.workflow.runner import run_step
from tests.engine.steps.modelling.helpers import add_cells, add_shapes, train

SIDE, CELL, LEFT, TOP = 90, 20, 500_000, 5_000_000
ROWS, COLUMNS = np.indices((SIDE, SIDE))
HILLS = (600 + 90 * np.sin(COLUMNS / 7) * np.cos(ROWS / 9) + 3.0 * ROWS).astype("float32")
_names = count()


def places(random, many):
    return shapely.points(
        random.uniform((LEFT + 60, TOP - SIDE * CELL + 60), (LEFT + SIDE * CELL - 60, TOP - 60), (many, 2))
    )


def start(tmp_path_factory, heights, west=0):
    """`west` columns of `heights` lie to the west of the hills."""
    folder = tmp_path_factory.mktemp(f"invariance-{next(_names)}")
    grid = Grid(
        LEFT - west * CELL, TOP, CELL, heights.shape[1], heights.shape[0], CRS.from_epsg(32632).to_wkt()
    )
    write_raster(folder / "dem.tif", grid, heights)
    return create_project(folder / "project", folder / "dem.tif")


def outcome(project, west=0):
    model = train(project)
    (exposure,) = run_step(project, "exposure")
    hills = np.s_[:SIDE, west : west + SIDE]
    zones, reach = (
        read_raster(project.path(project[name], "zones.tif"))[hills] for name in ("susceptibility", "reach")
    )
    return (
        model.read(Score),
        MAP.read(project["susceptibility"]).breaks,
        EXPOSURE.read(exposure).measures,
        zones.tobytes(),
        reach.tobytes(),
    )


@pytest.fixture(scope="module")
def slides():
    random = np.random.default_rng(0)
    return shapely.buffer(places(random, 60), random.uniform(20, 45, 60), quad_segs=2)


@pytest.fixture(scope="module")
def houses():
    return places(np.random.default_rng(1), 200)


@settings(max_examples=5)
@given(
    width=st.integers(30, 200),
    fall=st.sampled_from([0, 0.01, 0.3]),
    on_the_west=st.booleans(),
    seed=st.integers(0, 99),
)
def test_a_sea_or_a_plain_beside_the_hills_changes_nothing(
    tmp_path_factory, slides, houses, width, fall, on_the_west, seed
):
    ripples = fall * 10 * gaussian_filter(np.random.default_rng(seed).normal(size=(SIDE, width)), 4)
    level, gap = 300 - fall * np.arange(width) + ripples, np.full((SIDE, 25), np.nan)
    wide = np.hstack([level, gap, HILLS] if on_the_west else [HILLS, gap, level]).astype("float32")
    found = []
    for heights, west in ((HILLS, 0), (wide, (width + 25) * on_the_west)):
        with start(tmp_path_factory, heights, west) as project:
            add_shapes(project, "inventory", "inventory", slides)
            add_shapes(project, "assets", "houses", houses)
            found.append(outcome(project, west))
    assert found[0] == found[1]


def test_hills_that_nobody_searched_change_nothing_in_those_that_were(tmp_path_factory, slides, houses):
    found = []
    for heights in (HILLS, np.hstack([HILLS, np.full((SIDE, 70), np.nan, "float32"), 2 * HILLS.T])):
        with start(tmp_path_factory, heights) as project:
            add_shapes(project, "inventory", "inventory", slides)
            add_shapes(project, "assets", "houses", houses)
            found.append(outcome(project))
    assert found[0] == found[1]


def test_random_points_on_islands_are_guesswork_though_the_sea_has_none(tmp_path_factory):
    cones = sum(np.clip(1 - np.hypot(COLUMNS - x, ROWS - y) / 15, 0, 1) for x in (20, 70) for y in (20, 70))
    with start(tmp_path_factory, (200 * cones).astype("float32")) as project:
        land = np.random.default_rng(0).permutation(np.argwhere(cones > 0))[:200]
        add_shapes(project, "inventory", "inventory", shapely.points(*project.grid.centres(*land.T)))
        assert train(project).read(Score).skill.is_guesswork
        zones = read_raster(project.path(run_step(project, "map")[0], "zones.tif"))
        np.testing.assert_array_equal(zones[cones == 0], 0)


@settings(max_examples=4)
@given(
    names=st.permutations(["rain", "soil", "Zeolite"]), rocks=st.permutations("abcd"), seed=st.integers(0, 99)
)
def test_the_names_and_order_of_factors_classes_and_rows_change_nothing(
    tmp_path_factory, slides, houses, names, rocks, seed
):
    noise = [gaussian_filter(np.random.default_rng(n).normal(size=HILLS.shape), 6) for n in range(2)]
    belts = np.array([shapely.box(LEFT + 450 * n, TOP - 1800, LEFT + 450 * (n + 1), TOP) for n in range(4)])
    found = []
    for called, labels, random in (
        (["a", "b", "c"], "wxyz", None),
        (names, rocks, np.random.default_rng(seed)),
    ):

        def order(many, random=random):
            return random.permutation(many) if random else np.arange(many)

        with start(tmp_path_factory, HILLS) as project:
            add_shapes(project, "inventory", "inventory", slides[order(len(slides))])
            add_shapes(project, "assets", "houses", houses[order(len(houses))])
            for n in order(3):
                if n < 2:
                    add_cells(project, "factor", called[n], noise[n])
                else:
                    add_shapes(
                        project,
                        "category",
                        called[n],
                        belts[(rows := order(4))],
                        unit=[labels[r] for r in rows],
                    )
            found.append(outcome(project))
    assert found[0] == found[1]


def test_one_file_or_several_give_the_same_map(tmp_path_factory, slides, houses):
    found = []
    for files in ([slides], [slides[1::3], slides[::3], slides[2::3]]):
        with start(tmp_path_factory, HILLS) as project:
            for number, shapes in enumerate(files):
                add_shapes(project, "inventory", f"year {number}", shapes)
            add_shapes(project, "assets", "houses", houses)
            found.append(outcome(project))
    assert found[0] == found[1]


@given(degrees=st.floats(0, 60), cell=st.sampled_from([2, 10, 30, 90]))
def test_a_plane_can_fail_from_five_degrees(degrees, cell):
    side = 2 * margin_for(cell) + 1
    plane = np.tile(np.arange(side) * cell * np.tan(np.radians(degrees)), (side, 1)).astype("float32")
    if abs(degrees - 5) > 0.01:
        assert can_fail(falls(plane, cell), 5).item() == (degrees > 5)


def test_the_edge_of_a_terrace_can_fail_and_the_lake_below_it_cannot():
    profile = np.where(np.arange(61) < 30, 20, 0).astype("float32")
    can = can_fail(falls(np.tile(profile, (21, 1)), 10), 5)[0]
    assert np.flatnonzero(can).tolist() == list(range(10, 20))
