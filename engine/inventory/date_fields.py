"""Which fields of a table hold dates, and whether those are of the landslide or of its record."""

import re

import pandas as pd

from engine.inventory.dates import are_mostly_dates
from engine.inventory.months import folded

DATE_FIELD = re.compile(
    r"(?<!up)date|year|datum|fecha|tanggal|tahun|tarih|jahr|annee|дата|год|日期|年"
    r"|(?<![a-z])(yr|ano|anno|anio|data|yil|time|when|tgl|rok)(?![a-z])"
)
# These patterns are matched against a heading's folded words, joined by spaces.
_OF_EVENT = re.compile(r"event|occur|ocurr|ocorr|failure|trigger|kejadian|ereignis|olay|发生|событ")
_OF_DATABASE = re.compile(
    r"creat|creac|criac|edit|updat|modif|actualiz|atualiz|submi|upload|import|sync|entry|entered|input|digiti[sz]"
    r"|erfass|geandert|saisie|录入|更新|创建|修改|создан|обновл|^(start|end|today|(start|end) ?time)$"
)
_OF_LATER_WORK = re.compile(
    r"surve[iy]|\bmap|visit|inspec|record|regist|report|collect|compil|publi|verif|check|review|repair"
    r"|\bgps|levantam|cadastr|vistoria|mapeo|pemetaan|laporan|rilie?v|releve|aufnahme|kartier|调查|填表|обследов"
)
# An inventory mapped from a series of images has no better date than that of the first to show a landslide.
_OF_SIGHTING = re.compile(r"\bobs")
_WHOLE_DATE = re.compile(r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d{4})(?!\d)")


def date_fields(table: pd.DataFrame) -> list[str]:
    """The fields that may hold the landslides' own dates: first those named after the event, then the fullest."""
    filled, of_records = {}, record_date_fields(table)
    for name in _dated_fields(table):
        column = table[name].dropna()
        if name not in of_records and are_mostly_dates(column.unique()[:50]):
            filled[name] = len(column)
    return sorted(filled, key=lambda name: (not names_the_event(name), -filled[name]))


def record_date_fields(table: pd.DataFrame) -> list[str]:
    """The fields that tell when a landslide was surveyed or typed in, which may be years after it moved."""

    def of_record(heading: str) -> bool:
        of_waypoint = heading == "time" and bool({"ele", "sym"} & set(table.columns))  # as in GPX
        of_later_work = _OF_LATER_WORK.search(heading) and not _OF_EVENT.search(heading)
        return bool(_OF_DATABASE.search(heading) or of_later_work or of_waypoint)

    dated = _dated_fields(table)
    others = [name for name in dated if not of_record(_heading(name))]
    own = [name for name in others if not _OF_SIGHTING.search(_heading(name))] or others
    return [name for name in dated if name not in own]


def _dated_fields(table: pd.DataFrame) -> list[str]:
    """Those that are named or typed as dates; and failing any of the event, those that hold whole dates."""
    fields = table.columns.drop("geometry", errors="ignore")
    named = [
        name
        for name in fields
        if DATE_FIELD.search(folded(str(name))) or pd.api.types.is_datetime64_any_dtype(table[name])
    ]
    if any(
        not (_OF_DATABASE.search(_heading(name)) or _OF_LATER_WORK.search(_heading(name))) for name in named
    ):
        return named
    return [name for name in fields if name in named or _holds_whole_dates(table[name])]


def _holds_whole_dates(column: pd.Series) -> bool:
    texts = column.dropna()[:50] if column.dtype.kind == "O" else ()
    return 2 * sum(bool(_WHOLE_DATE.match(str(text))) for text in texts) > len(texts)


def names_the_event(field: str) -> bool:
    return bool(_OF_EVENT.search(_heading(field)))


def _heading(name: object) -> str:
    return " ".join(re.findall(r"[^\W_]+", folded(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", str(name)))))
