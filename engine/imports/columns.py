"""What each column of a user's file is taken for: as the user says, as they said before, or by its values."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.imports.absences import field_of_presence, refuse_absences, refuse_background
from engine.imports.options import NO_COLUMN, AddOptions, FieldOptions
from engine.inventory.date_fields import date_fields, names_the_event
from engine.inventory.dates import read_dates, read_years
from engine.inventory.roles import type_field
from engine.io.vector import read_fields
from engine.progress import SILENT, Progress
from engine.project import Item, Project
from engine.text import Phrase, tr
from engine.text.phrases import imports as words
from engine.workflow.kinds.shapes import CleaningRecord, ColumnRecord

PLACE_ROLES = "x", "y", "shape"
COLUMN_ROLES = (*PLACE_ROLES, "zone", "date_field", "type_field", "presence_field")


def chosen_columns(
    name: str, rows: pd.DataFrame, options: AddOptions, earlier: Sequence[Item], progress: Progress
) -> ColumnRecord:
    """What the user has named, now or for an earlier file with the same headings."""
    headings = tuple(rows.columns.drop("geometry", errors="ignore"))
    given: dict[str, Any] = {role: text for role in COLUMN_ROLES if (text := getattr(options, role))}
    if isinstance(rows, gpd.GeoDataFrame):
        for role in given.keys() & {*PLACE_ROLES, "zone"}:
            raise InputError(
                tr("{name} has its own shapes, so no column can give its coordinates.", name=name),
                tr("Leave this choice empty."),
                field=role,
            )
    chosen: dict[str, Any] = {role: _column(name, headings, text, role) for role, text in given.items()}
    chosen |= {"date_order": options.date_order} if options.date_order else {}
    if before := same_form(earlier, headings):
        item, record = before
        overruled = {*chosen, *(PLACE_ROLES if chosen.keys() & PLACE_ROLES else ())}
        where = (options.where or "").strip().casefold()
        if where == "true" or (where and (record.presence_field or "").casefold() in where):
            overruled.add("presence_field")
        again = {role: getattr(record, role) for role in record.chosen if role not in overruled}
        field = chosen.get("date_field") or record.date_field
        if "date_order" in again and not (field and _is_order_open(rows[field])):
            del again["date_order"]
        if again:
            progress.notice(words.COLUMNS_AS_BEFORE(name=item.name))
        chosen |= again
    return ColumnRecord(
        headings=headings, crs=options.crs, encoding=options.encoding, chosen=tuple(sorted(chosen)), **chosen
    )


def imports_with_columns(items: Sequence[Item]) -> list[tuple[Item, ColumnRecord]]:
    """The latest first."""
    own = [item for item in items if not item.recipe and item.facts.get("columns")]
    latest = sorted(own, key=lambda item: item.created)[::-1]
    return [(item, record) for item in latest if (record := item.read(CleaningRecord).columns)]


def same_form(items: Sequence[Item], headings: Sequence[str]) -> tuple[Item, ColumnRecord] | None:
    """The latest import that had these headings."""
    alike = (found for found in imports_with_columns(items) if set(found[1].headings) == set(headings))
    return next(alike, None) if headings else None


def with_presence(
    project: Project,
    name: str,
    features: gpd.GeoDataFrame,
    columns: ColumnRecord,
    where: str | None,
    progress: Progress,
) -> ColumnRecord:
    """Rows that may be stable ground are asked about, unless the user has said which rows to keep."""
    if not where and not columns.presence_field:
        refuse_background(project, name, features)
    if columns.presence_field is not None:
        return columns
    if not where:
        refuse_absences(name, features, bool(columns.x or columns.shape), progress)
        return columns
    field = "" if where.strip().upper() == "TRUE" else field_of_presence(where, features)
    answer = {"presence_field": field, "chosen": (*columns.chosen, "presence_field")}
    return columns if field is None else columns.model_copy(update=answer)


def with_date_and_type(table: pd.DataFrame, columns: ColumnRecord, progress: Progress) -> ColumnRecord:
    """An open question about dates stops no import. A step that needs the answer asks again."""
    dated = _event_date(table, progress) if columns.date_field is None else columns.date_field
    typed = type_field(table) if columns.type_field is None else columns.type_field
    if dated:
        progress.notice(words.DATE_COLUMN(field=dated))
        if not columns.date_order and _is_order_open(table[dated]):
            progress.notice(words.WHICH_ORDER(field=dated))
        elif "date_field" in columns.chosen:
            _require_dates(table[dated], columns)
    if typed:
        progress.notice(words.TYPE_COLUMN(field=typed))
    return columns.model_copy(update={"date_field": dated, "type_field": typed})


def change_columns(project: Project, name: str, options: FieldOptions, progress: Progress = SILENT) -> Item:
    """Results that were made from the inventory go out of date. What `options` leaves open stays as it is."""
    item = project[name]
    if item.recipe:
        raise InputError(
            tr("'{name}' was made by a step, and uses the columns of its inputs.", name=name),
            tr("Change the columns of the inventories that it was made from."),
        )
    table = read_fields(project.path(item))
    before = item.read(CleaningRecord).columns or ColumnRecord(headings=tuple(table.columns))
    given: dict[str, Any] = {role: value for role, value in dict(options).items() if value}
    given |= {role: _column(name, list(table), given[role], role) for role in given.keys() & COLUMN_ROLES}
    kept = {role: None for role in ("date_field", "type_field") if getattr(before, role) not in ("", *table)}
    changed = before.model_copy(update={**kept, **given, "chosen": tuple(sorted({*before.chosen, *given}))})
    said: list[Phrase] = []
    changed = with_date_and_type(table, changed, replace(progress, on_notice=said.append))
    for notice in said:
        progress.notice(notice)
    if not given or changed == before:
        return item
    record = item.read(CleaningRecord).model_copy(update={"columns": changed})
    keys = {one.key for one in (words.DATE_COLUMN, words.TYPE_COLUMN, words.WHICH_DATE, words.WHICH_ORDER)}
    notices = [notice for notice in item.notices if getattr(notice, "key", None) not in keys]
    return project.revise(name, record, notices=(*notices, *said))


def _column(name: str, headings: Sequence[str], wanted: str, role: str) -> str:
    if wanted in headings:
        return wanted
    if wanted.casefold() == NO_COLUMN:
        return ""
    for heading in headings:
        if heading.casefold() == " ".join(wanted.split()).casefold():
            return heading
    raise InputError(
        tr("{name} has no column '{column}'.", name=name, column=wanted),
        tr("Choose one of: {choices}.", choices=", ".join(headings)),
        field=role,
        choices=tuple(headings),
    )


def _event_date(table: pd.DataFrame, progress: Progress) -> str | None:
    likely = date_fields(table)
    likely = [field for field in likely if names_the_event(field)] or likely
    if len(likely) < 2:
        return next(iter(likely), None)
    try:
        years = np.array([read_years(table[field]).years for field in likely])
    except InputError:
        years = None
    if years is not None and (np.isnan(years) | (years == years[0])).all():
        # Of a year and a date that agree, the date says more.
        whole = [
            field
            for field, own in zip(likely, years, strict=True)
            if np.isnan(own).sum() == np.isnan(years[0]).sum()
        ]
        return max(whole, key=lambda field: table[field].nunique())
    progress.notice(words.WHICH_DATE(fields=", ".join(likely)))
    return None


def _require_dates(column: pd.Series, columns: ColumnRecord) -> None:
    dates = read_dates(column, columns.date_order)
    if dates.unread and not dates.known.any():
        raise InputError(
            tr("The column {field} holds no dates.", field=column.name),
            tr("Choose a column with the date or year of each landslide."),
            field="date_field",
        )


def _is_order_open(column: pd.Series) -> bool:
    try:
        read_dates(column)
    except InputError:
        return True
    return False
