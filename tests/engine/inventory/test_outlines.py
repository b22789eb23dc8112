import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from shapely import LineString, Point, box

from engine.errors import InputError
from engine.inventory import edits, outlines
from engine.inventory.edits import Feature
from engine.inventory.fields import typed_value

SQUARE = box(0, 0, 10, 10)
RING = SQUARE - box(4, 4, 6, 6)
places = st.tuples(st.floats(-5, 15), st.floats(-5, 15))


def test_a_figure_of_eight_keeps_both_loops_and_a_line_is_refused():
    assert outlines.drawn_polygon([(0, 0), (10, 10), (10, 0), (0, 10)]).area == 50
    with pytest.raises(InputError, match="has no area"):
        outlines.drawn_polygon([(0, 0), (1, 1), (2, 2)])


def test_vertices_are_moved_added_and_removed_in_shells_and_holes():
    corner, _ = outlines.nearest_vertex(RING, (10, 0.5))
    assert outlines.with_vertex_moved(RING, corner, (12, 0)).area == 106
    assert outlines.without_vertex(SQUARE, 0).area == 50
    edge, distance = outlines.nearest_edge(RING, (5, 3.5))
    assert distance == 0.5
    assert outlines.with_vertex_added(RING, edge, (5, 3)).area == 95
    with pytest.raises(InputError, match="cross itself"):
        outlines.checked(outlines.with_vertex_moved(RING, corner, (5, 20)))
    with pytest.raises(InputError, match="three corners"):
        outlines.without_vertex(outlines.without_vertex(SQUARE, 0), 0)


def test_reshaping_adds_outside_trims_inside_and_keeps_holes():
    assert outlines.reshaped(RING, LineString([(9, 2), (12, 2), (12, 8), (9, 8)])).area == 96 + 12
    assert outlines.reshaped(RING, LineString([(8, -1), (8, 11)])).area == 96 - 20


def test_an_uncut_part_stays_with_the_nearest_piece():
    pieces = outlines.split(SQUARE | box(11, 0, 12, 1), LineString([(8, -1), (8, 11)]))
    assert [piece.area for piece in pieces] == [80, 21]


@given(st.lists(places, min_size=2, max_size=6, unique=True))
def test_a_split_neither_makes_nor_loses_ground(line):
    try:
        pieces = outlines.split(RING, LineString(line))
    except InputError:
        return
    assert len(pieces) > 1 and shapely.is_valid(pieces).all()
    assert shapely.area(pieces).sum() == pytest.approx(RING.area, abs=1e-4)
    assert shapely.union_all(pieces).area == pytest.approx(RING.area, abs=1e-4)


def test_a_merge_keeps_the_largest_id_and_every_note_and_photo():
    features = {
        1: Feature(Point(1, 1), {"date": "2001", "material": "rock", "photos": "a; b", "notes": "wet"}),
        2: Feature(SQUARE, {"date": "2008", "photos": "b; c", "notes": "fresh"}),
    }
    changed = edits.merge(features, [1, 2]).changed
    assert changed[1] is None and changed[2].shape.equals(SQUARE)
    assert changed[2].values == {
        "date": "2008",
        "material": "rock",
        "photos": "b; c; a",
        "notes": "fresh\nwet",
    }


@pytest.mark.parametrize(
    ("field", "kind", "text", "value"),
    [
        ("date", "TEXT", "12 May 2008", "2008-05-12"),
        ("date", "TEXT", "2008", "2008"),
        ("seen", "DATETIME", "25.10.2008", "2008-10-25T00:00:00.000"),
        ("depth", "REAL", "2,5", 2.5),
        ("year", "MEDIUMINT", " 2008 ", 2008),
        ("code", "TEXT", "007", "007"),
        ("code", "TEXT", " ", None),
    ],
)
def test_typed_values(field, kind, text, value):
    assert typed_value(field, kind, text) == value


@pytest.mark.parametrize(
    ("kind", "text"),
    [("TEXT", "03/04/2010"), ("DATE", "2008"), ("REAL", "1,234"), ("REAL", "inf"), ("MEDIUMINT", "9" * 12)],
)
def test_doubtful_values_are_refused(kind, text):
    with pytest.raises(InputError):
        typed_value("date", kind, text)
