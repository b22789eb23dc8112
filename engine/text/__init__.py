"""Words, plurals, numbers and dates in the reader's language. `docs/architecture.md` says which to use when."""

from engine.text.formats import (
    abridged,
    day,
    listed,
    listed_ids,
    number,
    quantity,
    quoted,
    sentences,
    shortened,
)
from engine.text.hints import hint, without_hints
from engine.text.language import ENGLISH, Language, set_language, speaking
from engine.text.messages import Message, Phrase, Stored, Words, msg, phrase, tr, trn, with_hint

__all__ = [
    "ENGLISH",
    "Language",
    "Message",
    "Phrase",
    "Stored",
    "Words",
    "abridged",
    "day",
    "hint",
    "listed",
    "listed_ids",
    "msg",
    "number",
    "phrase",
    "quantity",
    "quoted",
    "sentences",
    "set_language",
    "shortened",
    "speaking",
    "tr",
    "trn",
    "with_hint",
    "without_hints",
]
