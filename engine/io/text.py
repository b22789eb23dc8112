"""Text whose encoding a file does not state is read as UTF-8, or asked about. It is never guessed."""

from collections.abc import Iterator
from contextlib import contextmanager
from encodings.aliases import aliases
from pathlib import Path

from engine.errors import InputError
from engine.text import msg, tr

ENCODING_LABELS = {
    "cp1252": msg("cp1252: Western European"),
    "latin-1": msg("latin-1: Western European"),
    "cp850": msg("cp850: Western European, DOS"),
    "cp1250": msg("cp1250: Central European"),
    "cp1251": msg("cp1251: Cyrillic"),
    "cp1253": msg("cp1253: Greek"),
    "cp1254": msg("cp1254: Turkish"),
    "cp1256": msg("cp1256: Arabic"),
    "cp1258": msg("cp1258: Vietnamese"),
    "cp874": msg("cp874: Thai"),
    "gbk": msg("gbk: Simplified Chinese"),
    "cp950": msg("cp950: Traditional Chinese, Big5"),
    "cp949": msg("cp949: Korean"),
    "shift_jis": msg("shift_jis: Japanese"),
    "utf-16": msg("utf-16: Unicode text from Excel"),
}
COMMON_ENCODINGS = tuple(ENCODING_LABELS)
SAMPLE_BYTES = 24


def all_encodings() -> list[str]:
    """The common ones first."""
    known = {
        name for name in aliases.values() if not name.endswith(("_codec", "rot_13", "mbcs", "ansi", "oem"))
    }
    return list(dict.fromkeys([*COMMON_ENCODINGS, "utf-8", *sorted(known - {"utf_8", "utf_16", "latin_1"})]))


@contextmanager
def encoding_errors(path: Path, encoding: str | None) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        start = max(error.object.rfind(b"\n", 0, error.start) + 1, error.start - SAMPLE_BYTES // 2)
        sample = error.object[start : start + SAMPLE_BYTES].split(b"\n")[0].strip()
        readings: dict[str, str] = {}
        for name in COMMON_ENCODINGS:
            readings.setdefault(sample.decode(name, "replace"), name)
        # The sample may end in the middle of a letter.
        shown = "".join(f"\n{name}: {text!r}" for text, name in readings.items() if "\ufffd" not in text[:-1])
        raise InputError(
            tr("The text in {path} is not {encoding}.", path=path, encoding=encoding or "UTF-8"),
            tr("Choose the encoding that shows the text correctly. {readings}", readings=shown),
            field="encoding",
            choices=COMMON_ENCODINGS,
        ) from error
    except LookupError as error:
        if type(error) is not LookupError:
            raise
        raise InputError(
            tr("'{encoding}' is not a known encoding.", encoding=encoding),
            tr("Try one of: {choices}.", choices=", ".join(COMMON_ENCODINGS)),
            field="encoding",
        ) from error
