"""Every marked text of the source. `python -m engine.text.template` brings our catalogues into line with it."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from babel.messages import Catalog

from engine.text.catalogue import catalogue_text, forms, read_catalogue
from engine.text.languages import SHIPPED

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


def template(trees: Iterable[ast.AST]) -> Catalog:
    catalogue = Catalog()
    for function, call in (found for tree in trees for found in marking_calls(tree)):
        if texts := literal_texts(function, call):
            catalogue.add(texts if len(texts) > 1 else texts[0])
    return catalogue


def update_catalogue(path: Path, texts: Catalog) -> None:
    """A text whose English changed a little keeps its translation, marked fuzzy until someone has checked it."""
    catalogue = read_catalogue(path)
    plurals = {message.id[0]: message.id for message in catalogue if message.pluralizable}
    catalogue.update(texts)
    for message in catalogue:
        if not any(forms(message.string)):
            message.flags.discard("fuzzy")
        elif message.pluralizable and plurals.get(message.id[0]) != message.id:
            message.flags.add("fuzzy")  # Babel compares only the singular.
    path.write_bytes(catalogue_text(catalogue, path.stem))


if __name__ == "__main__":
    marked = template(ast.parse(path.read_text("utf-8")) for path in source_files())
    for shipped in sorted(SHIPPED.glob("*.po")):
        update_catalogue(shipped, marked)
