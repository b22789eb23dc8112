"""What a report holds, with no word on how it is laid out. All text is plain."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass
from itertools import zip_longest

from engine.io.printable import one_line
from engine.text import msg

TEXT_WIDTH = 170.0
"""Millimetres between the margins of an A4 page."""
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


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    file: bytes
    """PNG or JPEG."""
    width: float
    height: float
    """Millimetres."""


@dataclass(frozen=True)
class FrontMatter:
    """The list of sections and the lines to sign on, which close the first page."""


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

    @property
    def sections(self) -> list[str]:
        return [block.text for block in self.blocks if isinstance(block, Heading) and block.level == 1]

    @property
    def byline(self) -> str:
        return f"{self.author}, {self.date}" if self.author else self.date

    @property
    def footer(self) -> str:
        return one_line(self.title, 90)

    @property
    def text(self) -> str:
        return " ".join((*_texts(astuple(self)), *map(str, SIGNATURES)))


SIGNATURES = (msg("Prepared by"), msg("Checked by"), msg("Approved by"))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple):
        for part in value:
            yield from _texts(part)
