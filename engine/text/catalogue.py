"""A language from a translator's `.po` file."""

from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path
from string import Formatter

from babel.messages import Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from engine.text.language import Language


def load_language(path: Path) -> Language:
    """The file's header names the locale. An entry that is unfinished, or cannot be filled in, stays in English."""
    with path.open("rb") as file:
        catalogue = read_po(file, abort_invalid=True)
    for message in [message for message in catalogue if message.id and not _usable(message)]:
        catalogue.delete(message.id, message.context)
    compiled = BytesIO()
    write_mo(compiled, catalogue)
    compiled.seek(0)
    return Language(str(catalogue.locale or path.stem), GNUTranslations(compiled))


def placeholders(text: str) -> set[tuple[str, str]]:
    """The name and the format of each."""
    return {(name, spec or "") for _, name, spec, _ in Formatter().parse(text) if name is not None}


def _usable(message: Message) -> bool:
    english = [message.id] if isinstance(message.id, str) else [*message.id, "{count} {count:,}"]
    translated = message.string or ""
    translations = [translated] if isinstance(translated, str) else translated
    allowed = set().union(*map(placeholders, english))
    try:
        return all(text and placeholders(text) <= allowed for text in translations)
    except ValueError:  # An unmatched brace.
        return False
