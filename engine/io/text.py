"""Text whose encoding a file does not state is read as UTF-8, or asked about. It is never guessed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.errors import InputError
from engine.text import tr

COMMON_ENCODINGS = (
    "cp1252", "latin-1", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258", "cp850",
    "cp874", "gbk", "cp950", "cp949", "shift_jis", "utf-16",
)  # fmt: skip
SAMPLE_BYTES = 24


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
        shown = "; ".join(f"{name}: {text!r}" for text, name in readings.items())
        raise InputError(
            tr("The text in {path} is not {encoding}.", path=path, encoding=encoding or "UTF-8"),
            tr("Choose the encoding that shows the text correctly. {readings}.", readings=shown),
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
