"""The template that translators start from: `python -m engine.text.template scarpline.pot`."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import write_po

from engine import __version__

ROOT = Path(__file__).parents[2]
TEXT_ARGUMENTS = {"tr": slice(0, 1), "msg": slice(0, 1), "trn": slice(0, 2), "phrase": slice(1, 3)}


def source_files() -> list[Path]:
    return sorted([ROOT / "main.py", *(ROOT / "engine").rglob("*.py"), *(ROOT / "gui").rglob("*.py")])


def marking_calls(tree: ast.AST) -> Iterator[tuple[str, ast.Call]]:
    """By the syntax tree, since Babel's own reader loses a phrase whose arguments end in a comma."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in TEXT_ARGUMENTS:
            yield node.func.id, node


def literal_texts(function: str, call: ast.Call) -> tuple[str, ...]:
    """The text, or the singular and the plural."""
    given = call.args[TEXT_ARGUMENTS[function]]
    return tuple(arg.value for arg in given if isinstance(arg, ast.Constant) and isinstance(arg.value, str))


def template() -> Catalog:
    catalogue = Catalog(project="Scarpline", version=__version__, header_comment="# Scarpline's messages.")
    for path in source_files():
        calls = marking_calls(ast.parse(path.read_text("utf-8")))
        for function, call in sorted(calls, key=lambda found: found[1].lineno):
            if texts := literal_texts(function, call):
                place = path.relative_to(ROOT).as_posix(), call.lineno
                catalogue.add(texts if len(texts) > 1 else texts[0], locations=[place])
    for message in catalogue:
        # Babel takes "96% of" for a placeholder.
        message.flags.discard("python-format")
    return catalogue


if __name__ == "__main__":
    with Path(sys.argv[1]).open("wb") as file:
        write_po(file, template())
