import pytest

from engine.text import listed, quantity, shortened


@pytest.mark.parametrize(
    ("words", "text"),
    [("", ""), ("a", "a"), ("ab", "a and b"), ("abc", "a, b and c"), ("abcde", "a, b, c and 2 more")],
)
def test_a_list_names_the_first_few_and_counts_the_rest(words, text):
    assert listed(list(words), 3) == text


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [(1234.5, "m", "1,234 m"), (31.26, "°", "31.3°"), (-0.004, "1/m", "-0.004 per m"), (7, "", "7")],
)
def test_a_quantity_has_about_three_digits(value, unit, text):
    assert quantity(value, unit) == text


def test_only_a_long_label_is_shortened():
    assert (shortened("shale", 5), shortened("red shale", 5)) == ("shale", "red…")
