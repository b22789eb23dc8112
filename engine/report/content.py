"""What a report holds, with no word on how it is laid out. All text is plain."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, is_dataclass
from itertools import zip_longest

from engine.io.printable import one_line
from engine.text import msg

TEXT_WIDTH = 170.0
"""Millimetres between the margins of an A4 page."""
# An average letter's width for each point of type size, and the space beside a cell's text; in millimetres.
LETTER, PADDING = 0.2, 3.4
SWATCH, CELL_PADDING = 6.0, 1.5
ACCENT, TINT = "#14507a", "#eef2f6"


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1


@dataclass(frozen=True)
class Paragraph:
    text: str
    small: bool = False


@dataclass(frozen=True)
class Alert:
    """A warning about the result that follows."""

    text: str


@dataclass(frozen=True)
class Bullets:
    texts: tuple[str, ...]


@dataclass(frozen=True)
class Findings:
    """Paragraphs, each with a few words beside it that say what it answers."""

    pairs: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Numbers:
    """Labels and values, in two columns of pairs."""

    pairs: tuple[tuple[str, str], ...]

    @property
    def widths(self) -> list[float]:
        letters = [min(max(map(len, column)), 40) + 6 for column in zip(*self.rows, strict=True)]
        return [TEXT_WIDTH * count / sum(letters) for count in letters]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        half = -(-len(self.pairs) // 2)
        return [
            (*left, *right)
            for left, right in zip_longest(self.pairs[:half], self.pairs[half:], fillvalue=("", ""))
        ]


@dataclass(frozen=True)
class Tabulation:
    title: str
    caption: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numeric: tuple[bool, ...]
    widths: tuple[float, ...]
    """Millimetres."""
    size: float
    """Of the type, in points."""
    colours: tuple[str, ...] = ()
    """If any, a patch of each stands before its row."""

    @property
    def rough_height(self) -> float:
        """In millimetres, with its caption."""
        letters = [(width - PADDING) / (self.size * LETTER * 0.9) for width in self.widths]
        lines = [
            max(math.ceil(len(text) / room) for text, room in zip(row, letters, strict=True))
            for row in (self.header, *self.rows)
        ]
        return 14 + sum(1.8 + 0.48 * self.size * count for count in lines)


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    image: bytes
    """As `pictures` makes it."""
    width: float
    height: float
    """Millimetres."""


@dataclass(frozen=True)
class FrontMatter:
    """The list of sections and the lines to sign on, which close the findings."""


@dataclass(frozen=True)
class PageBreak:
    """What follows begins a page."""


Block = (
    Heading
    | Paragraph
    | Alert
    | Bullets
    | Findings
    | Numbers
    | Tabulation
    | Picture
    | FrontMatter
    | PageBreak
)


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    office: str
    author: str
    date: str
    logo: bytes | None
    warning: str
    """Heads every page."""
    blocks: tuple[Block, ...]
    reference: str = ""
    """Its number and revision."""

    @property
    def sections(self) -> list[str]:
        return [block.text for block in self.blocks if isinstance(block, Heading) and block.level == 1]

    @property
    def byline(self) -> str:
        signed = f"{self.author}, {self.date}" if self.author else self.date
        return f"{signed} · {self.reference}" if self.reference else signed

    @property
    def footer(self) -> str:
        return " · ".join(
            filter(None, (one_line(self.title, 90 - len(self.reference) * 3 // 4), self.reference))
        )

    @property
    def text(self) -> str:
        return " ".join((*_texts(self), *map(str, SIGNATURES)))


SIGNATURES = (msg("Prepared by"), msg("Checked by"), msg("Approved by"))


def opens_with_picture(blocks: Sequence[Block]) -> bool:
    """Only words stand before it, and belong on its page."""
    return isinstance(next((one for one in blocks if not isinstance(one, Paragraph | Alert)), None), Picture)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple) or is_dataclass(value):
        for part in value if isinstance(value, tuple) else vars(value).values():
            yield from _texts(part)
