import numpy as np
import pytest
from pyproj import CRS, Transformer

from engine.errors import InputError
from engine.grid import Grid
from engine.io.typed_place import parse_place
from engine.progress import Progress
from engine.sites.places import OffTheMapError, position, typed_shape

GRID = Grid(700_000, 9_570_000, 30, 1000, 1000, CRS(32717).to_wkt())
PLACE = Transformer.from_crs(4326, 32717, always_xy=True).transform(-79.075, -3.975)
NEXT_ZONE = Transformer.from_crs(4326, 32718, always_xy=True).transform(-79.075, -3.975)


@pytest.mark.parametrize(
    "text",
    [
        "-79.075,-3.975",
        "-3.975, -79.075",
        "(−3.975 −79.075)",
        "-3,975 -79,075",
        "-3,975; -79,075",
        "-3,975, -79,075",
        "3.975S79.075W",
        "S 3.975 W 79.075",
        "79.075° W, 3.975° S",
        "3°58'30\"S 79°04'30\"W",
        "3º 58′ 30″ s, 79º 4′ 30″ O",
        "3 58 30 S 79 4 30 W",
        "-3 58 30 -79 4 30",
        "S03°58.500' W079°04.500'",
        "3°58'30\" LS 79°04'30\" BB",
        "Lat: -3.975 Long: -79.075",
        "lon=-79.075\tlat=-3.975",
        "geo:-3.975,-79.075",
        "maps/@-3.975,-79.075,15z",
        "POINT (-79.075 -3.975)",
        "{:.1f}, {:.1f}".format(*PLACE),
        "{1:.0f} {0:.0f}".format(*PLACE),
        "17M {:.0f} mE {:.0f} mN".format(*PLACE),
        "18S {:.0f} {:.0f}".format(*NEXT_ZONE),
    ],
)
def test_a_place_is_read_as_people_write_it(text):
    assert typed_shape(text, GRID).coords[0] == pytest.approx(PLACE, abs=1)


@pytest.mark.parametrize(
    "text", ["", "the school", "79.075", "3.9 S 79.1 N", "POLYGON ((1 2", "POINT (nan 1)"]
)
def test_other_text_is_refused(text):
    with pytest.raises(InputError, match=r"not a coordinate|empty"):
        typed_shape(text, GRID)


@pytest.mark.parametrize("text", ["79.075, 3.975", "3.975 W 79.075 S", "0 0", "200, 89", "1e30 5"])
def test_a_place_off_the_map_is_told_where_the_map_is(text):
    with pytest.raises(OffTheMapError) as caught:
        typed_shape(text, GRID)
    assert "4.16° S, 79.20° W" in caught.value.remedy


def test_a_printed_position_can_be_typed_in_again():
    for x, y in np.random.default_rng(0).uniform(GRID.bounds[:2], GRID.bounds[2:], (20, 2)):
        assert typed_shape(position(GRID, x, y), GRID).coords[0] == pytest.approx((x, y), abs=1)


def test_degrees_minutes_and_seconds_in_any_quarter():
    rng = np.random.default_rng(1)
    for _ in range(200):
        parts = rng.integers(0, 60, (2, 3))
        signs = rng.choice([1, -1], 2)
        form = rng.choice(["{}°{}'{}\"{side}", "{} {} {} {side}", "{side}{}:{}:{}", "{side} {}° {}' {}\""])
        sides = "NS"[int(signs[0] < 0)], "EW"[int(signs[1] < 0)]
        halves = [form.format(*part, side=side) for part, side in zip(parts, sides, strict=True)]
        place = parse_place(rng.choice([" ", ", "]).join(rng.permutation(halves)))
        assert (place.y, place.x) == pytest.approx(signs * (parts @ [1, 1 / 60, 1 / 3600]))


def test_where_both_orders_fit_longitude_comes_first_and_that_is_said():
    notices = []
    shape = typed_shape("100, 700", Grid(0, 1000, 10, 100, 100), Progress(on_notice=notices.append))
    assert shape.coords[0] == (100, 700) and "in either order" in str(notices[0])
