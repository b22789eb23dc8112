"""A document in one language, for a user who reads another."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from engine.errors import ScarplineError
from engine.progress import Progress
from engine.text import Language, Phrase, speaking
from engine.text.language import current_language

T = TypeVar("T")


def written_in(language: Language | None, write: Callable[[Progress], T], progress: Progress) -> T:
    """Progress, notices and refusals are for the user, and keep the user's language."""
    own = current_language()
    if language is None or language.code == own.code:
        return write(progress)

    def tell(notice: Phrase) -> None:
        with speaking(own):
            progress.on_notice(notice)

    def update(fraction: float, _text: str) -> None:
        progress.on_update(fraction, progress.text)

    try:
        with speaking(language):
            return write(replace(progress, on_update=update, on_notice=tell))
    except ScarplineError:
        # A refusal is worded where it is raised, which is early. The same work raises it in the user's words.
        write(Progress(stop=progress.stop))
        raise
