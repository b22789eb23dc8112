"""The typeface of plots, sheets and reports.

FiraGO comes with the program and covers Latin, Greek, Cyrillic, Arabic, Hebrew, Georgian, Devanagari and Thai.
Other scripts would add tens of megabytes, so they come from the fonts of the system.
"""

import logging
import secrets
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
import pymupdf_fonts
from matplotlib import font_manager
from matplotlib.font_manager import FontPath, FontProperties, fontManager

from engine.text import Phrase
from engine.text.phrases.exports import NO_FONT

FAMILY = "FiraGO"
NOTO_SCRIPTS = (
    "Bengali", "Gujarati", "Gurmukhi", "Kannada", "Malayalam", "Oriya", "Tamil", "Telugu", "Sinhala", "Khmer",
    "Lao", "Myanmar", "Ethiopic",
)  # fmt: skip
FALLBACKS = (
    "DejaVu Sans",
    # Windows
    "Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Leelawadee UI", "Myanmar Text", "Ebrima",
    "Microsoft Himalaya",
    # Linux
    "Noto Sans CJK SC", "WenQuanYi Micro Hei", "Droid Sans Fallback", "Noto Serif Tibetan",
    *(f"Noto Sans {script}" for script in NOTO_SCRIPTS),
)  # fmt: skip

# A fallback that has no bold face is no cause for a warning.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


@cache
def own_font(*, bold: bool = False) -> Path:
    """The package holds bytes, and FreeType wants a file."""
    code = "figbo" if bold else "figo"
    path = Path(matplotlib.get_cachedir()) / f"scarpline-{code}.ttf"
    if not path.is_file() or path.stat().st_size != pymupdf_fonts.fontdescriptors[code]["size"]:
        aside = path.with_suffix(f".{secrets.token_hex(4)}")
        aside.write_bytes(pymupdf_fonts.myfont(code))
        aside.replace(path)
    return path


@cache
def families() -> list[str]:
    """Ours first, then the fallbacks that this machine has."""
    fontManager.addfont(own_font())
    fontManager.addfont(own_font(bold=True))
    # matplotlib scores every font it knows, for each family at each size, and a system has hundreds.
    fontManager.ttflist = [
        font
        for font in fontManager.ttflist
        if font.name in (FAMILY, *FALLBACKS) or font.fname.startswith(matplotlib.get_data_path())
    ]
    # It also looks every family up again, each time that it measures or draws a text.
    manager: Any = fontManager
    find = cache(manager._find_fonts_by_props)
    manager._find_fonts_by_props = lambda font: find(_in_any_size(font))
    installed = set(fontManager.get_font_names())
    return [FAMILY, *(family for family in FALLBACKS if family in installed)]


def _in_any_size(font: FontProperties) -> FontProperties:
    font = font.copy()
    font.set_size(10)
    return font


def fonts_for(text: str) -> tuple[list[FontPath], str]:
    """The fallback fonts that `text` needs, and those of its characters that no font has."""
    lacking = {letter for letter in set(text) if unicodedata.category(letter)[0] not in "CZ"}
    needed = []
    for family in families():
        if not lacking:
            break
        path = fontManager.findfont(FontProperties(family=[family]))
        font = font_manager.get_font(path)
        found = {letter for letter in lacking if font.get_char_index(ord(letter))}
        lacking -= found
        if found and family != FAMILY:
            needed.append(path)
    return needed, "".join(sorted(lacking))


def missing_font_notice(text: str) -> Phrase | None:
    return NO_FONT(letters=lacking[:20]) if (lacking := fonts_for(text)[1]) else None
