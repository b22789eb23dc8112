"""Reading and writing `.po` files. This is slow, so `engine.text.languages` keeps what it compiles."""

import re
from io import BytesIO
from pathlib import Path
from string import Formatter

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po, write_po

from engine.errors import InputError
from engine.text.formats import shortened
from engine.text.language import Language
from engine.text.messages import tr

# Babel reads a line that lacks a quotation mark without complaint, and loses a letter.
WHOLE_LINE = re.compile(r'(#.*|(msg(id|id_plural|ctxt|str(\[\d\])?)\s*)?"([^"\\]|\\.)*")?')
HEADER = """\
# Scarpline's texts. Keep each {{placeholder}} exactly as it is. A text with no translation is skipped.
msgid ""
msgstr ""
"Project-Id-Version: Scarpline\\n"
"Language: {code}\\n"
"MIME-Version: 1.0\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Content-Transfer-Encoding: 8bit\\n"
"Plural-Forms: {plurals}\\n"

"""


def empty_catalogue(code: str) -> Catalog:
    return Catalog(Language(code).locale)


def read_catalogue(path: Path) -> Catalog:
    """The file's name gives the language."""
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except UnicodeError as error:
        raise InputError(tr("{path} is not saved as UTF-8.", path=path)) from error
    wrong = next((n for n, line in enumerate(lines, 1) if not WHOLE_LINE.fullmatch(line.strip())), None)
    if wrong is None:
        try:
            return read_po(lines, Language(path.stem).locale, abort_invalid=True)
        except PoFileError as error:
            wrong = error.lineno + 1
    raise InputError(tr("Line {line} of {path} cannot be read.", line=wrong, path=path))


def catalogue_text(catalogue: Catalog, code: str) -> bytes:
    """In the order of the English, with no dates or line numbers, so that only changed texts change the file."""
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes "96% of" for a placeholder.
    body = BytesIO()
    catalogue.charset = "utf-8"
    write_po(body, catalogue, 0, no_location=True, omit_header=True, sort_output=True, ignore_obsolete=True)
    header = HEADER.format(code=code, plurals=catalogue.plural_forms)
    return header.encode() + body.getvalue().rstrip() + b"\n"


def compile_catalogue(path: Path) -> tuple[bytes, list[str]]:
    """As a `.mo` file, less the unfinished entries. Also the English of each entry that cannot be filled in."""
    catalogue, faulty = read_catalogue(path), []
    for message in [message for message in catalogue if message.id]:
        # A third form, such as Spanish has for millions, may be left out.
        finished = all(forms(message.string)[:2]) and not message.fuzzy
        if finished and message.pluralizable:
            message.string = [form or forms(message.string)[1] for form in forms(message.string)]
        if finished and not can_be_filled(message):
            faulty.append(shortened(forms(message.id)[0], 60))
        if not (finished and can_be_filled(message)):
            catalogue.delete(message.id, message.context)
    compiled = BytesIO()
    write_mo(compiled, catalogue)
    return compiled.getvalue(), faulty


def forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    """One text, or the forms of a plural."""
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def placeholders(text: str) -> set[tuple[str, str]]:
    """The name and the format of each."""
    return {(name, spec or "") for _, name, spec, _ in Formatter().parse(text) if name is not None}


def can_be_filled(message: Message) -> bool:
    english = [*forms(message.id), "{count} {count:,}" if message.pluralizable else ""]
    allowed = set().union(*map(placeholders, english))
    try:
        return not any(
            re.search(r"\{\w*!", text) or placeholders(text) - allowed for text in forms(message.string)
        )
    except ValueError:  # An unmatched brace.
        return False
