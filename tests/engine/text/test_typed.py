import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.inventory.dates import read_date
from engine.inventory.fields import typed_value
from engine.io.typed_place import parse_place
from engine.text import Language, speaking
from engine.text.typed import UnclearNumber, as_typed, list_separator, read_number, read_numbers

ASKS = UnclearNumber


@pytest.mark.parametrize(
    ("text", "whole", "in_english", "in_spanish"),
    [
        ("0,5", False, 0.5, 0.5),
        ("0.125", False, 0.125, 0.125),
        ("1.500", False, ASKS, ASKS),
        ("1,500", False, ASKS, ASKS),
        ("1.125", False, 1.125, ASKS),
        ("-1,125", False, ASKS, -1.125),
        ("1.234,5", False, 1234.5, 1234.5),
        ("1,234.5", False, 1234.5, 1234.5),
        ("1.500.000", True, 1500000, 1500000),
        ("25.000", True, "25.000", 25000),
        ("25,000", True, 25000, "25,000"),
        ("2,5", True, "2,5", "2,5"),
        ("1,2,3", False, "1,2,3", "1,2,3"),
    ],
)
def test_a_number_is_read_rightly_or_not_at_all(text, whole, in_english, in_spanish):
    for code, wanted in (("en", in_english), ("es", in_spanish), ("id", in_spanish)):
        with speaking(Language(code)):
            found = read_number(text, whole=whole)
        assert isinstance(found, ASKS) if wanted is ASKS else found == wanted


@given(st.lists(st.integers(-(10**7), 10**7), min_size=1, max_size=4), st.sampled_from(["en", "es", "id"]))
def test_what_a_field_shows_is_read_back(thousandths, code):
    values = tuple(n / 1000 for n in thousandths)
    with speaking(Language(code)):
        assert read_numbers(list_separator().join(as_typed(f"{value:.12g}") for value in values)) == values


def test_a_list_and_a_cell_name_both_meanings():
    assert read_numbers("10,20")[0].meanings == ("10.20", "10, 20")
    with speaking(Language("es")), pytest.raises(InputError, match=r"'1,5' or '1500'"):
        typed_value("depth", "REAL", "1.500")


@pytest.mark.parametrize("text", ["110,4; -7,25", "110,4 -7,25", "110,4, -7,25", "7,25 LS 110,4 BT"])
def test_a_place_has_decimal_commas(text):
    place = parse_place(text)
    assert (place.x, place.y) == (110.4, -7.25)


@pytest.mark.parametrize("text", ["8 de octubre de 2005", "8 Oktober 2005"])
def test_a_date_is_read_as_it_is_shown(text):
    assert read_date(text)[0].isoformat() == "2005-10-08"
