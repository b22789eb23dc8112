"""Whole sentences with named arguments, translated when they are shown.

An argument is written as in `str.format`. Numbers take the reader's marks, and a tuple or list becomes
'a, b and c', or with `{names:or}` 'a, b or c'.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from numbers import Real
from pkgutil import iter_modules
from string import Formatter
from typing import Any

from babel.lists import format_list

from engine.text.hints import hint
from engine.text.language import current_language


class _Filler(Formatter):
    def get_field(self, name: str, args: Sequence[Any], values: Mapping[str, Any]) -> tuple[Any, str]:
        """Names only, so that a translation cannot reach into an argument."""
        return values[name], name

    def format_field(self, value: Any, spec: str) -> str:
        language = current_language()
        if isinstance(value, tuple | list):
            words = [self.format_field(part, "") for part in value]
            return format_list(words, "or" if spec == "or" else "standard", language.locale)
        if isinstance(value, Real):
            return format(value, spec).translate(language.number_marks)
        return format(value, spec)


fill = _Filler().vformat


def tr(text: str, /, **values: object) -> str:
    """In the reader's language, now."""
    return fill(current_language().catalogue.gettext(text), (), values)


def trn(singular: str, plural: str, count: int, /, **values: object) -> str:
    """The form that suits `count`, which the text may show as `{count:,}`."""
    text = current_language().catalogue.ngettext(singular, plural, int(count))
    return fill(text, (), {"count": count, **values})


@dataclass(frozen=True)
class Message:
    """Words that are declared before the language is known. `str` translates them."""

    text: str
    values: Mapping[str, object] = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        return tr(self.text, **self.values)


def msg(text: str, /, **values: object) -> Message:
    return Message(text, values)


@dataclass(frozen=True)
class Phrase:
    """Words that a project keeps: a lasting key and its facts, so that the English too can be rewritten."""

    key: str
    values: dict[str, Value | tuple[Value, ...]] = field(default_factory=dict, hash=False)

    def __call__(self, **values: Any) -> Phrase:
        return Phrase(self.key, {name: _plain(value) for name, value in values.items()})

    def __str__(self) -> str:
        if self.key not in _DECLARED:
            load_phrases()
        try:
            singular, plural = _DECLARED[self.key]
            count: Any = self.values["count"] if plural else None
            said = trn(singular, plural, count, **self.values) if plural else tr(singular, **self.values)
            return f"{said} {todo}" if (todo := hint(_HINTS.get(self.key, ""))) else said
        except (KeyError, TypeError, ValueError):  # The project file was edited by hand.
            return self.key


Value = int | float | str | Phrase
Stored = Phrase | str
"""In a project. Plain text is a user's own, or was written by an earlier release, and is shown as it is."""
Words = Message | Phrase | str

_DECLARED: dict[str, tuple[str, str | None]] = {}
_HINTS: dict[str, Message] = {}


def phrase(key: str, text: str, plural: str | None = None, /) -> Phrase:
    """Declare one in `engine.text.phrases`. A released key is never renamed, nor given new arguments."""
    assert _DECLARED.setdefault(key, (text, plural)) == (text, plural), f"the key {key} is taken"
    return Phrase(key)


def with_hint(declared: Phrase, todo: Message) -> Phrase:
    """A phrase that is followed by what to do in the program, except in a report."""
    _HINTS[declared.key] = todo
    return declared


def load_phrases() -> Mapping[str, tuple[str, str | None]]:
    """The English of every phrase, singular and plural."""
    books = import_module("engine.text.phrases")
    for book in iter_modules(books.__path__, f"{books.__name__}."):
        import_module(book.name)
    return _DECLARED


def _plain(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, tuple | list):
        return tuple(map(_plain, value))
    assert isinstance(value, Value), f"a project cannot keep {value!r}"
    return value
