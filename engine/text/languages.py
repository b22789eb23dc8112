"""Which languages there are, which one the user wants, and loading it.

An office's own `.po` files lie over those that ship: `es_PE.po` over its `es.po`, over ours.
"""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from zlib import crc32

from platformdirs import user_cache_path, user_config_path

from engine import __version__
from engine.errors import InputError
from engine.text.formats import quoted, sentences
from engine.text.language import ENGLISH, Language
from engine.text.messages import tr
from resources import FOLDER

SHIPPED = FOLDER / "translations"
VARIABLE, SYSTEM = "SCARPLINE_LANGUAGE", "system"
CODE = re.compile(r"[a-z]{2,3}(_[A-Z][a-z]{3})?(_([A-Z]{2}|\d{3}))?")


def own_folder() -> Path:
    """Holds the office's `.po` files, and the user's choice."""
    return user_config_path("Scarpline", appauthor=False, roaming=True) / "translations"


def language_codes() -> list[str]:
    found = {path.stem for folder in (SHIPPED, own_folder()) for path in folder.glob("*.po")}
    return ["en", *sorted(code for code in found - {"en"} if CODE.fullmatch(code))]


def language_name(code: str) -> str:
    """In that language, so that its readers find it."""
    locale = Language(code).locale
    name = (locale.display_name if code.startswith(locale.language) else None) or code
    return name[0].upper() + name[1:]


def remembered_choice() -> str:
    """A code, or `SYSTEM`."""
    try:
        return (own_folder() / "chosen.txt").read_text("utf-8-sig", "replace").strip() or SYSTEM
    except OSError:
        return SYSTEM


def remember_choice(choice: str) -> None:
    try:
        own_folder().mkdir(parents=True, exist_ok=True)
        (own_folder() / "chosen.txt").write_text(choice, "utf-8")
    except OSError as error:
        raise InputError(
            tr("The choice of language cannot be saved in {path}.", path=own_folder())
        ) from error


def wanted_choice() -> str:
    return os.environ.get(VARIABLE, "").strip() or remembered_choice()


def code_for(choice: str) -> str:
    """The nearest language that there is: `es-CO` gives `es`. A system in any other language gives English."""
    wanted = (_system_language() if choice == SYSTEM else choice).partition(".")[0].replace("-", "_").lower()
    codes = {code.lower(): code for code in language_codes()}
    if found := codes.get(wanted) or codes.get(wanted.partition("_")[0]):
        return found
    if choice == SYSTEM:
        return "en"
    raise InputError(
        tr("There is no language '{code}'.", code=choice),
        tr("Choose {codes:or}.", codes=quoted(codes.values())),
        field="language",
    )


def load_language(choice: str, tell: Callable[[str], object]) -> Language:
    """A language that is unknown, or has a broken file, gives English. `tell` gets each problem."""
    try:
        code = code_for(choice)
        if code == "en":
            return ENGLISH
        names = dict.fromkeys((f"{code}.po", f"{code.partition('_')[0]}.po"))
        paths = [
            path for name in names for folder in (own_folder(), SHIPPED) if (path := folder / name).exists()
        ]
        catalogue = NullTranslations()
        for path in paths:
            catalogue.add_fallback(_translations(path, tell))
        return Language(code, catalogue)
    except InputError as error:
        tell(sentences(str(error), tr("Scarpline uses English instead.")))
        return ENGLISH


def write_starting_file(code: str, path: Path | None = None) -> Path:
    """Every text, with our translation where there is one. By default in the folder where it takes effect."""
    from engine.text.catalogue import catalogue_text, empty_catalogue, read_catalogue

    if not CODE.fullmatch(code) or code == "en":
        raise InputError(
            tr("'{code}' is not the code of a language to translate into.", code=code),
            tr("Write a code such as es, ne or pt_BR."),
        )
    path = (path or own_folder() / f"{code}.po").absolute()
    if (ours := SHIPPED / f"{code.partition('_')[0]}.po").exists():
        catalogue = read_catalogue(ours)
    else:
        # A frozen program has no source to read, but each of our catalogues lists every text.
        catalogue = empty_catalogue(code)
        for message in filter(lambda message: message.id, read_catalogue(SHIPPED / "es.po")):
            catalogue.add(message.id)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(catalogue_text(catalogue, code))
    except FileExistsError as error:
        cause = tr("{path} already exists.", path=path)
        raise InputError(cause, tr("Edit that file, or move it to another folder first.")) from error
    except OSError as error:
        raise InputError(tr("{path} cannot be written.", path=path), tr("Choose another place.")) from error
    return path


def _system_language() -> str:
    if sys.platform == "win32":
        from ctypes import windll
        from locale import windows_locale

        return windows_locale.get(windll.kernel32.GetUserDefaultUILanguage(), "")
    named = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return next(filter(None, named), "").partition(":")[0]


def _translations(path: Path, tell: Callable[[str], object]) -> GNUTranslations:
    """Compiled once for each content of the file. One with faults is read again, so that they are told again."""
    try:
        kept = user_cache_path("Scarpline", appauthor=False) / "translations" / f"{crc32(bytes(path)):08x}.mo"
        stamp = f"{__version__} {crc32(path.read_bytes()):08x}".encode()
        with suppress(OSError):
            # The stamp comes last, so that a file which was cut short lacks it.
            if (compiled := kept.read_bytes()).endswith(stamp):
                return GNUTranslations(BytesIO(compiled))
        from engine.text.catalogue import compile_catalogue

        compiled, faulty = compile_catalogue(path)
        translations = GNUTranslations(BytesIO(compiled))
    except (OSError, ValueError, LookupError) as error:  # Such as a header with a wrong rule for plurals.
        raise InputError(tr("{path} cannot be read ({error}).", path=path, error=error)) from error
    if faulty:
        said = tr(
            "In {path}, the translations of these texts have a wrong placeholder and are not used: {texts}.",
            path=path,
            texts=quoted(faulty, 3),
        )
        tell(said)
    else:
        with suppress(OSError):
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(compiled + stamp)
    return translations
