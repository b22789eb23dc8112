"""Text whose encoding a file does not state is read as UTF-8, or asked about. It is never guessed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.errors import InputError
from engine.text import tr

COMMON_ENCODINGS = ("cp1252", "cp1250", "cp1251", "cp1254", "cp1256", "gbk", "shift_jis", "utf-16")


@contextmanager
def encoding_errors(path: Path, encoding: str | None) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        start = error.object.rfind(b"\n", 0, error.start) + 1
        sample = error.object[max(start, error.start - 12) : error.start + 20].split(b"\n")[0].strip()
        readings = "; ".join(f"{name}: {sample.decode(name, 'replace')!r}" for name in COMMON_ENCODINGS)
        raise InputError(
            tr("The text in {path} is not {encoding}.", path=path, encoding=encoding or "UTF-8"),
            tr("State the encoding in which this reads right. {readings}.", readings=readings),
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
