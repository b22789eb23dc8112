import pandas as pd
import pytest

from engine.errors import InputError
from engine.io.row_filter import filter_rows

TABLE = pd.DataFrame(
    {
        "area": ["310.5", "1250", "n/a", None],
        "day": ["2005-10-08", "2010-07-29 08:00", "2012", "?"],
        "local day": ["08/10/2005", "29/07/2010", None, None],
        "size": ["310", "large", "1250", None],
    }
)


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("area > 1000", [1]),
        ("AREA BETWEEN 300 AND 400", [0]),
        ("day >= '2010-01-01'", [1, 2]),
        ("day<2010", [0]),
        ("size <> 310", [1, 2]),
        ("\"local day\" LIKE '%2005'", [0]),
    ],
)
def test_numbers_and_dates_held_as_text_compare_by_size(where, rows):
    assert filter_rows(TABLE, where, "a.kml").equals(TABLE.iloc[rows])


@pytest.mark.parametrize(
    ("where", "odd"), [("size > 1000", "large"), ("\"local day\" > '2009'", "08/10/2005")]
)
def test_text_that_has_no_order_is_named(where, odd):
    with pytest.raises(InputError, match=f"holds '{odd}'"):
        filter_rows(TABLE, where, "a.kml")


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("code = -1", [2]),
        ("code = 0", [1]),
        ("code >= 0", [0, 1]),
        ("day >= '2011/02/01'", [2]),
        ("day < 2010", [0]),
    ],
)
def test_a_code_of_minus_one_and_dates_with_slashes_keep_their_meaning(where, rows):
    table = pd.DataFrame({"code": [1, 0, -1], "day": ["2009/01/02", "2011/01/01", "2011/03/04"]})
    assert filter_rows(table, where, "a.csv").index.tolist() == rows
    with pytest.raises(InputError, match="holds '2009/01/02'"):
        filter_rows(table, "day > '2011-02-01'", "a.csv")
