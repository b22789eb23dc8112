"""A result in words. It is made from the item's record each time that it is shown, and is never stored."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.text import sentences


@dataclass(frozen=True)
class Description:
    headline: str
    """The one thing to know. Lists and the report's findings show only this and the warnings."""
    details: Sequence[str] = ()
    warnings: Sequence[str] = ()
    """Reasons not to rely on the result. They come before all else, wherever it is shown."""
    numbers: Sequence[tuple[str, str]] = ()
    notices: Sequence[str] = ()

    @property
    def brief(self) -> str:
        return sentences(*self.warnings, self.headline)

    @property
    def verdict(self) -> str:
        return sentences(self.brief, *self.details)
