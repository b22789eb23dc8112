"""A scheme as a TOML file, which offices share and any text editor opens."""

import json
import tomllib
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.judgement.rules import SCALE
from engine.steps.overlay.scheme import check_scheme
from engine.steps.overlay.settings import OverlaySettings
from engine.text import msg, sentences, tr
from engine.workflow.step import SettingsFile

MARK, FORMAT = "scarpline_scheme", 1
MOST_BYTES = 2_000_000
KEYWORDS = {"class": "class_", "from": "from_"}
OWN_DECISION = "accept_inconsistent"
"""No file can accept an inconsistency for the one who signs the map."""


def read_scheme(path: Path) -> dict[str, Any]:
    damaged = tr("{path} cannot be used as a scheme.", path=path)
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        entries = tomllib.loads(content.decode("utf-8-sig")) if len(content) <= MOST_BYTES else {}
    except OSError as error:
        cause = tr("{path} cannot be read ({reason}).", path=path, reason=error.strerror)
        raise InputError(cause, tr("Choose a scheme's file."), field="scheme") from error
    except (ValueError, RecursionError) as error:
        cause = sentences(damaged, tr("It is not TOML in UTF-8 text ({reason}).", reason=str(error)))
        raise InputError(
            cause, tr("Correct it in a text editor, or ask for another copy."), field="scheme"
        ) from error
    if entries.pop(MARK, None) != FORMAT:
        raise InputError(
            sentences(damaged, tr("It lacks the line '{line}'.", line=f"{MARK} = {FORMAT}")),
            tr("Choose a file that this version of Scarpline, or an earlier one, saved as a scheme."),
            field="scheme",
        )
    try:
        scheme = OverlaySettings.parse({key: _with_field_names(value) for key, value in entries.items()})
        check_scheme(scheme)
    except InputError as error:
        raise InputError(sentences(damaged, error.cause), error.remedy, field="scheme") from error
    return scheme.model_dump(mode="json", exclude={OWN_DECISION})


def scheme_text(scheme: OverlaySettings) -> str:
    entries = scheme.model_dump(mode="json", exclude={OWN_DECISION}, exclude_none=True)
    lines = [f"{MARK} = {FORMAT}"]
    lines += [f"{key} = {_written(value)}" for key, value in entries.items() if not isinstance(value, list)]
    # Ratings come last: a file that was cut short then lacks them, and is not taken for a whole one.
    for key in ("weights", "comparisons", "ratings"):
        rows = [
            ", ".join(f"{name.strip('_')} = {_written(value, name)}" for name, value in row.items())
            for row in entries[key]
        ]
        lines += ["", f"{key} = [", *(f"  {{ {row} }}," for row in rows), "]"] if rows else []
    return "\n".join(lines) + "\n"


def _with_field_names(value: Any) -> Any:
    if isinstance(value, list):
        return [
            {KEYWORDS.get(key, key): cell for key, cell in row.items()} if isinstance(row, dict) else row
            for row in value
        ]
    return value


def _written(value: str | float, name: str = "") -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if name == "times" and value < 1 and value in SCALE:
        return f'"1/{round(1 / value)}"'
    return repr(value).removesuffix(".0")


SCHEME_FILE = SettingsFile(
    "scheme",
    msg("Scheme of ratings and weights"),
    msg("A file with the ratings and weights. Other options replace the values in it."),
    ".toml",
    read_scheme,
    scheme_text,
)
