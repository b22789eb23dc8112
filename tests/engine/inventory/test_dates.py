from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.inventory.date_fields import date_fields
from engine.inventory.dates import iso_text, read_date, read_dates, read_years


@pytest.mark.parametrize(
    "value",
    [
        "2008-05-12", "2008/5/12", "2008.05.12", "20080512", 20080512, 39580, 39580.6, "39580",
        "2008-05-12T14:28:01+08:00", "2008-05-12 14:28", "12 May 2008", "May 12th, 2008", "12-MAY-2008",
        "12 de mayo de 2008", "12 maggio 2008", "12. Mai 2008", "12 Mei 2008", "12 MAYIS 2008",
        "12 мая 2008 г.", "2008年5月12日", "12.V.2008", "٢٠٠٨/٠٥/١٢", date(2008, 5, 12),
        pd.Timestamp("2008-05-12 14:28", tz="Asia/Shanghai"),
    ],
)  # fmt: skip
def test_a_day_in_any_spelling(value):
    dates = read_dates(pd.Series([value, None]))
    assert dates.first[0] == dates.last[0] == np.datetime64("2008-05-12")
    assert dates.known.tolist() == [True, False]


@pytest.mark.parametrize(
    ("text", "iso"),
    [("2008.0", "2008"), ("févr. 2008", "2008-02"), ("02/2008", "2008-02"), ("2005 - 2007", "2005-2007")],
)
def test_years_and_months_span_their_days(text, iso):
    assert iso_text(read_date(text)) == iso
    assert read_date(iso) == read_date(text)


@pytest.mark.parametrize("text", ["03/04/2010", "03.04.2010", "3-4-2010"])
def test_day_and_month_are_asked_about_not_guessed(text):
    column = pd.Series([text, "05/05/2011"], name="when")
    with pytest.raises(InputError) as raised:
        read_dates(column)
    assert (raised.value.field, raised.value.choices) == ("date_order", ("day-first", "month-first"))
    assert str(read_dates(column, "day-first").first[0]) == "2010-04-03"
    assert str(read_dates(column, "month-first").first[0]) == "2010-03-04"
    assert read_years(column).years.tolist() == [2010, 2011]


def test_one_clear_date_settles_its_column_unless_another_contradicts_it():
    assert str(read_dates(pd.Series(["03/04/2010", "25/10/2010"])).first[0]) == "2010-04-03"
    with pytest.raises(InputError):
        read_dates(pd.Series(["03/04/2010", "25/10/2010", "10/25/2010"]))


def test_a_short_year_may_be_at_either_end():
    with pytest.raises(InputError):
        read_years(pd.Series(["08/05/12"]))
    assert read_years(pd.Series(["08/05/12", "30/05/98"])).years.tolist() == [2012, 1998]


def test_what_is_no_date_is_listed_and_blanks_are_not():
    odd = ["before 2005", "<2005", "31/02/2008", "2551", "old"]
    dates = read_dates(pd.Series([*odd, "", "0", "N/A", None]))
    assert not dates.known.any()
    assert dates.unread == tuple(odd)


def test_date_fields_are_found_by_name_and_content():
    table = pd.DataFrame(
        {"Area": [2005, 2006], "Year_fail": [2005, 2006], "Año": [None, "2001"], "data": "GE"}
    )
    assert date_fields(table) == ["Year_fail", "Año"]


@given(st.lists(st.dates(date(1930, 1, 1), date(2025, 12, 31)), min_size=1), st.sampled_from("/.- "))
def test_a_date_is_read_rightly_or_asked_about(days, mark):
    column = pd.Series([day.strftime(f"%m{mark}%d{mark}%Y") for day in days])
    try:
        dates = read_dates(column)
    except InputError:
        assert all(day.day <= 12 for day in days)
        dates = read_dates(column, "month-first")
    assert dates.first.tolist() == days


@given(st.text("0123456789 ./-:Tmay", max_size=24))
def test_any_text_is_read_listed_or_blank(text):
    dates = read_dates(pd.Series([text]), "day-first")
    assert not (dates.known[0] and dates.unread)
