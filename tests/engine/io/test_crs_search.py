import pytest

from engine.errors import InputError
from engine.io.crs import parse_crs


def offered(text):
    with pytest.raises(InputError) as raised:
        parse_crs(text)
    return [parse_crs(choice).to_epsg() for choice in raised.value.choices]


@pytest.mark.parametrize("text", ["UTM 17 south", "utm17s", "17 S", "UTM zona 17 Sur"])
def test_a_utm_zone_is_offered_on_each_datum_and_none_is_taken_unasked(text):
    codes = offered(text)
    assert codes[0] == 32717 and 24877 in codes and 32617 not in codes


def test_a_datum_or_a_country_narrows_the_search():
    assert offered("WGS84 UTM 49 selatan") == [32749] and offered("PSAD56 17S") == [24877]
    assert offered("Nepal UTM") == [32644, 32645]
    assert 32600 not in offered("UTM")
    assert offered("no such system") == offered("?") == []
