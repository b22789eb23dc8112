"""The reader's language. The program has one, and a document can be written in another."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from gettext import NullTranslations

from babel import Locale, UnknownLocaleError


@dataclass(frozen=True)
class Language:
    code: str
    """A locale, such as `es` or `en_GB`. It decides how numbers, dates and lists are written."""
    catalogue: NullTranslations = field(default_factory=NullTranslations)

    @cached_property
    def locale(self) -> Locale:
        """English, for a language whose formats are not known."""
        try:
            return Locale.parse(self.code)
        except UnknownLocaleError:
            return ENGLISH.locale

    @cached_property
    def number_marks(self) -> dict[int, str]:
        """From Python's marks in a number to this language's."""
        if self == ENGLISH:  # Loading the locale would be a twentieth of a short command.
            return {ord(mark): mark for mark in ",.%"}
        symbols = self.locale.number_symbols["latn"]
        percent = self.locale.percent_formats[None].suffix[0] or "%"
        return {ord(","): symbols["group"], ord("."): symbols["decimal"], ord("%"): percent}


ENGLISH = Language("en_GB")

_of_program = ENGLISH
_of_document: ContextVar[Language | None] = ContextVar("language", default=None)


def current_language() -> Language:
    return _of_document.get() or _of_program


def set_language(language: Language) -> None:
    """For the whole program, on every thread."""
    global _of_program
    _of_program = language


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    """For one job, such as a document, while the window keeps its own language."""
    token = _of_document.set(language)
    try:
        yield
    finally:
        _of_document.reset(token)
