"""A language in which every marked letter is a look-alike, so that any plain letter on show was not marked."""

import re
from contextlib import contextmanager
from gettext import NullTranslations
from string import ascii_letters

from engine.text import ENGLISH, Language, set_language

LOOK_ALIKES = "ȧƀƈḓḗƒɠħīĵķŀḿƞǿƥɋřşŧŭṽẇẋẏẑȦƁƇḒḖƑƓĦĪĴĶĿḾȠǾƤɊŘŞŦŬṼẆẊẎẐ"
PSEUDO_LETTER = re.compile(f"[{LOOK_ALIKES}]")
_LETTERS = str.maketrans(ascii_letters, LOOK_ALIKES)
NOT_WORDS = "|".join(
    (
        r"^scarpline .*",  # a command
        r"</?(qt|p|b|br|span|div|nobr)\b[^<>]*>|&(#?\w+);",  # the markup of a tooltip
        r"(?<!\w)/[\w./-]+|[A-Z]:\\\S+",  # a path
        r"[\w*-]*\.[a-z][a-z0-9]{1,8}\b",  # a file's name
        r"\b[0-9a-f]{12,}\b",  # a fingerprint
        r"\b((Ctrl|Alt|Shift)\+)+\w*|\bF\d+\b|\((Del|[A-Z])\)",  # keys
        r"(?<![A-Za-z])(k?m[²³]?|[cm]m|ha|[kMG]B)(?![A-Za-z])|(?<=\d)e[-+]?\d",  # units and powers
        r"\bA[0-4]\b|EPSG:\d+|Scarpline|GeoTIFF|GeoPackage|GeoJSON|CSV|PDF|PNG|SVG|UTF-8",  # proper names
        r"\([A-Z]\w+ et al\. \d{4}\)|\bA\^",  # a citation, and its formula
    )
)


class LookAlikes(NullTranslations):
    def gettext(self, message):
        parts = re.split(r"(\{[^{}]*\})", message)
        return "".join(part if n % 2 else part.translate(_LETTERS) for n, part in enumerate(parts))

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)


@contextmanager
def pseudo_language():
    """With Russian lists and dates, which hold no Latin letter either, and a decimal comma."""
    set_language(Language("ru", LookAlikes()))
    try:
        yield
    finally:
        set_language(ENGLISH)


def unmarked(texts, allowed):
    """Each plain word, with a text that holds it. `allowed` texts pass whole, or cut short by an ellipsis."""
    holding = sorted({text for text in allowed if re.search("[A-Za-z]", text)}, key=len, reverse=True)
    known = re.compile(rf"{NOT_WORDS}|(?<![A-Za-z])(?:{'|'.join(map(re.escape, holding))})(?![A-Za-z])")
    found = {}
    for text in {" ".join(text.split()) for text in texts}:
        for word, cut in re.findall(r"([A-Za-z]+)(…?)", known.sub(" ", text)):
            if not (cut and any(word in whole for whole in holding)):
                found.setdefault(word, text[:200])
    return found
