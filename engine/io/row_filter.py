"""Choose rows by an SQL condition, in one dialect whatever format they came from."""

import re
import sqlite3
from contextlib import closing

import pandas as pd

from engine.blanks import BLANKS
from engine.errors import InputError
from engine.text import tr

# As people type them, and as Excel writes TRUE and FALSE in other languages.
YES = "1 1.0 true t yes y si sí sim oui ja ya evet да 是 wahr vrai verdadero истина"
NO = "0 0.0 false f no n não non nein tidak hayır нет 否 falsch faux falso ложь"
TRUE_WORDS, FALSE_WORDS = frozenset(YES.split()), frozenset(NO.split())
NUMBER = r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*"
YEAR_FIRST = r"\d{{4}}([{mark}]\d\d.*)?"


def quoted(field: str) -> str:
    return field if re.fullmatch(r"[A-Za-z_]\w*", field) else '"' + field.replace('"', '""') + '"'


def is_flag(column: pd.Series, also_no: frozenset[str] = frozenset()) -> bool:
    """Whether a column holds both yes and no, however spelled, and nothing else but blanks."""
    words = {str(value).lower() for value in column.dropna().unique()[:20]} - BLANKS
    no = FALSE_WORDS | also_no
    return words <= TRUE_WORDS | no and bool(words & TRUE_WORDS) and bool(words & no)


def filter_rows(table: pd.DataFrame, where: str, name: str) -> pd.DataFrame:
    fields = pd.DataFrame(table).drop(columns="geometry", errors="ignore")
    # SQL cannot name a field that has no name, nor tell two apart by case.
    fields = fields.loc[:, (fields.columns != "") & ~fields.columns.astype(str).str.lower().duplicated()]
    listed = ", ".join(map(quoted, fields.columns))
    # TRUE, 'true', 'yes' and 1 all match a yes, as the file's own spelling is easily forgotten.
    types = {field: "TEXT COLLATE flag" for field in fields if is_flag(fields[field])}
    for field in _ranged_texts(fields, where):
        fields = fields.assign(**{field: _in_order(fields[field], name, where)})
        types.pop(field, None)
    # SQLite takes a misspelt name in double quotes for a text; in backticks it reports it.
    condition = re.sub(
        r"'[^']*'|(?P<value>=\s*)?\"(?P<name>(?:[^\"]|\"\")*)\"",
        lambda m: (
            m[0]
            if m["name"] is None or m["value"]
            else "`" + m["name"].replace('""', '"').replace("`", "``") + "`"
        ),
        where,
    )
    with closing(sqlite3.connect(":memory:")) as database:
        database.create_collation("flag", lambda a, b: _truth(a) - _truth(b))
        try:
            fields.set_axis(range(len(fields))).to_sql("features", database, index_label="_row_", dtype=types)
            rows = [row for (row,) in database.execute(f"SELECT _row_ FROM features WHERE ({condition}\n)")]
        except (sqlite3.Error, pd.errors.DatabaseError) as error:
            raise InputError(
                tr(
                    "The filter {where} does not work on {name} ({error}).",
                    where=where,
                    name=name,
                    error=error,
                ),
                tr(
                    "Write a condition such as year >= 2010 AND type = 'flow'. The fields are: {fields}.",
                    fields=listed,
                ),
                field="where",
            ) from error
    if not rows:
        raise InputError(
            tr("No row of {name} meets the filter {where}.", name=name, where=where),
            tr("Check its values. The fields are: {fields}.", fields=listed),
            field="where",
        )
    return table.iloc[rows]


def _ranged_texts(fields: pd.DataFrame, where: str) -> list[str]:
    """The fields of text that the condition sets against a number or a date, by size."""
    compared = r"""["`\]]?\s*(<(?!>)=?|>=?|(not\s+)?between)\s*'?[-.\d]"""
    texts = fields.select_dtypes(["object", "string"])
    return [
        field for field in texts if re.search(rf"(?<!\w){re.escape(field)}{compared}", where, re.IGNORECASE)
    ]


def _in_order(column: pd.Series, name: str, where: str) -> pd.Series:
    """SQL orders text by its letters, so that 300 would come after 1000, and 01/02/2020 before 2010."""
    texts = column.dropna().astype(str)
    texts = texts[~texts.str.strip().str.lower().isin(BLANKS)]
    if texts.str.fullmatch(NUMBER).all():
        return pd.to_numeric(texts).reindex(column.index)
    # Dates keep their order only among those that are written with the same mark.
    marks = re.findall(r"'\d{4}([-/.])\d\d", where)[:1] or "-/."
    odd = min((texts[~texts.str.fullmatch(YEAR_FIRST.format(mark=mark))] for mark in marks), key=len)
    if odd.empty:
        return texts.reindex(column.index)
    odd = next(iter(odd[~odd.str.fullmatch(NUMBER)]), odd.iloc[0])
    raise InputError(
        tr(
            "The field {field} of {name} holds '{text}', which cannot be compared with < or >.",
            field=column.name,
            name=name,
            text=odd,
        ),
        tr(
            "Write its values as plain numbers or as dates like 2010-07-29, in the filter too, or filter "
            "with = or LIKE."
        ),
        field="where",
    )


def _truth(word: str) -> int:
    return 1 if word.lower() in TRUE_WORDS else 0 if word.lower() in FALSE_WORDS else -1
