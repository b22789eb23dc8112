"""Numbers as people type them in the window, with a decimal point or a decimal comma."""

import re
from dataclasses import dataclass

from engine.text.language import current_language
from engine.text.messages import tr

ONE_MARK = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")


@dataclass(frozen=True)
class UnclearNumber:
    """Text with two meanings. It is no `str`, so that nothing can go on to read it as a number."""

    text: str
    meanings: tuple[str, str]

    def __str__(self) -> str:
        return self.text

    @property
    def remedy(self) -> str:
        return tr(
            "It can mean '{first}' or '{second}'. Write one of these.",
            first=self.meanings[0],
            second=self.meanings[1],
        )


def decimal_mark() -> str:
    return current_language().number_marks[ord(".")]


def list_separator() -> str:
    """Between numbers."""
    return "; " if decimal_mark() == "," else ", "


def as_typed(number: str) -> str:
    """From Python's spelling to one that `read_number` reads back."""
    return number.replace(".", ",") if decimal_mark() == "," else number


def read_number(text: str, *, whole: bool = False) -> int | float | UnclearNumber | str:
    """Text that is no number comes back as it is.

    A mark before three digits is a decimal mark only if it is the language's own and the last digit is not 0:
    few people would write 1.500 for 1.5, and Spanish has a decimal point in some countries.
    """
    plain = text
    if found := ONE_MARK.fullmatch(text):
        is_decimal = as_typed(".") == found[1]
        thousands = text.replace(found[1], "")
        if whole and not is_decimal:
            plain = thousands
        elif not whole and (not is_decimal or text.endswith("0")):
            return UnclearNumber(text, (as_typed(f"{int(thousands) / 1000:g}"), thousands))
    elif found := GROUPED.fullmatch(text):
        plain = text.replace(found[1], "")
    try:
        return (int if whole else float)(plain.replace(",", "."))
    except ValueError:
        return text


def read_numbers(text: str, *, whole: bool = False) -> tuple[int | float | UnclearNumber | str, ...]:
    """Separated by spaces or semicolons, or by commas with a space after them."""
    if decimal_mark() != "," and re.fullmatch(r"[-+]?[1-9]\d*,\d{1,2}", text):
        return (UnclearNumber(text, (text.replace(",", "."), text.replace(",", ", "))),)
    return tuple(read_number(word, whole=whole) for word in re.split(r"[,;]?\s+|;", text) if word)
