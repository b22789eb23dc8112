"""What the source must keep to, so that every marked text can be extracted, translated and filled in."""

import ast
from collections import Counter

import pytest

from engine.text.catalogue import can_be_filled, forms, placeholders, read_catalogue
from engine.text.languages import SHIPPED
from engine.text.template import (
    ROOT,
    TEXT_ARGUMENTS,
    literal_texts,
    marking_calls,
    source_files,
    template,
    update_catalogue,
)

TRANSLATING = {"tr", "trn", "listed", "quantity", "day"}


@pytest.fixture(scope="module")
def trees():
    """Less the module that defines the four functions."""
    paths = {path.relative_to(ROOT).as_posix(): path for path in source_files()}
    del paths["engine/text/messages.py"]
    return {name: ast.parse(path.read_text("utf-8")) for name, path in paths.items()}


def names_in(texts):
    return {name for text in texts for name, _ in placeholders(text)}


def mismatch(texts, call, implied=()):
    if any(keyword.arg is None for keyword in call.keywords):
        return None
    given, wanted = {keyword.arg for keyword in call.keywords}, names_in(texts)
    return sorted((given ^ wanted) - set(implied))


def faults(function, call):
    texts = literal_texts(function, call)
    if not texts or not all(texts) or len(texts) != len(call.args[TEXT_ARGUMENTS[function]]):
        yield "the text is empty or no literal"
    elif not all(name.isidentifier() for name in names_in(texts)):
        yield "a placeholder has no plain name"
    elif function != "phrase" and (odd := mismatch(texts, call, ["count"] if function == "trn" else [])):
        yield f"arguments and placeholders differ in {odd}"


def run_on_import(node):
    yield node
    deferred = (
        node.body
        if isinstance(node, ast.FunctionDef)
        else [node.body]
        if isinstance(node, ast.Lambda)
        else []
    )
    for child in ast.iter_child_nodes(node):
        if child not in deferred:
            yield from run_on_import(child)


def phrases_of(tree):
    """By the name that each is bound to."""
    return {
        node.targets[0].id: literal_texts("phrase", node.value)
        for node in tree.body
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call)
        if getattr(node.value.func, "id", "") == "phrase" and isinstance(node.targets[0], ast.Name)
    }


@pytest.mark.parametrize(
    "code",
    ["tr(f'{a}')", "tr(a)", "msg('{}')", "tr('{a.b}', a=1)", "tr('{a}')", "tr('x', a=1)", "trn('x', a, 2)"],
)
def test_the_check_finds_a_faulty_call(code):
    assert list(faults(*next(marking_calls(ast.parse(code)))))


def test_texts_are_literal_and_their_arguments_match(trees):
    found = [
        f"{path}:{call.lineno}: {fault}"
        for path, tree in trees.items()
        for function, call in marking_calls(tree)
        for fault in faults(function, call)
    ]
    assert not found, "\n".join(found)


def test_phrases_are_given_their_arguments(trees):
    declared = {path.removesuffix(".py").replace("/", "."): phrases_of(tree) for path, tree in trees.items()}
    found, checked = [], 0
    for path, tree in trees.items():
        known = phrases_of(tree)
        for node in (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)):
            for alias in node.names:
                local, book = alias.asname or alias.name, declared.get(f"{node.module}.{alias.name}", {})
                known |= {f"{local}.{name}": texts for name, texts in book.items()}
                if texts := declared.get(node.module, {}).get(alias.name):
                    known[local] = texts
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            if texts := known.get(ast.unparse(call.func)):
                checked += 1
                if odd := mismatch([*texts, "{count}"] if len(texts) > 1 else texts, call):
                    found.append(f"{path}:{call.lineno}: {odd}")
    assert checked and not found, "\n".join(found)


def test_nothing_is_translated_on_import(trees):
    found = [
        f"{path}:{node.lineno}"
        for path, tree in trees.items()
        for node in run_on_import(tree)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in TRANSLATING
    ]
    assert not found, "\n".join(found)


def test_each_phrase_has_a_literal_key_of_its_own(trees):
    calls = (
        call for tree in trees.values() for function, call in marking_calls(tree) if function == "phrase"
    )
    keys = Counter(ast.literal_eval(call.args[0]) for call in calls)
    assert keys and not [key for key, count in keys.items() if count > 1]


@pytest.fixture(scope="module")
def marked(trees):
    return template(trees.values())


def test_the_template_holds_every_sort_of_marked_text(marked):
    assert all(text in marked for text in ("Routing water", "Wetness index (TWI)", "Stream", "Add a row"))
    assert marked["id {ids}"].id == ("id {ids}", "ids {ids}")
    assert marked["{count} thread"].id == ("{count} thread", "{count} threads")


def keeps_placeholders(message):
    """None is added and none is lost. Only the singular, of several forms, may spell out its count."""
    if not can_be_filled(message):
        return False
    english, translated = (
        [placeholders(text) for text in forms(own)] for own in (message.id, message.string)
    )
    lost_in_singular = english[0] - translated[0] - placeholders("{count}{count:,}")
    return english[-1] <= translated[-1] and not (len(translated) > 1 and lost_in_singular)


def catalogue_faults(path, marked):
    catalogue = read_catalogue(path)
    wanted, held = (
        {forms(message.id): message for message in one if message.id} for one in (marked, catalogue)
    )
    done = {english: message for english, message in held.items() if all(forms(message.string))}
    found = {
        "missing": wanted.keys() - done.keys(),
        "stale": held.keys() - wanted.keys() | {english for english in held if held[english].fuzzy},
        "placeholders": {english for english in done if not keeps_placeholders(done[english])},
    }
    return {fault: sorted(english[0] for english in texts) for fault, texts in found.items() if texts}


@pytest.mark.parametrize("code", ["es", "id"])
def test_each_text_has_a_current_translation_with_its_placeholders(marked, code):
    found = catalogue_faults(SHIPPED / f"{code}.po", marked)
    assert not found, (
        f"See python -m engine.text.template: { {k: (len(v), v[:5]) for k, v in found.items()} }"
    )


def test_each_fault_of_a_catalogue_is_found_and_an_update_keeps_near_translations(tmp_path):
    marked = template(
        [ast.parse("tr('New'), tr('Choose the map.'), tr('{a:,} m'), tr('{b} of {c}'), tr('Good')")]
    )
    entries = {"Choose a map.": "Elija un mapa.", "{a:,} m": "{a} m", "{b} of {c}": "{b}", "Good": "Bien"}
    path = tmp_path / "es.po"
    path.write_text("".join(f'msgid "{a}"\nmsgstr "{b}"\n\n' for a, b in entries.items()), "utf-8")
    wrong = {"placeholders": ["{a:,} m", "{b} of {c}"]}
    assert catalogue_faults(path, marked) == wrong | {
        "missing": ["Choose the map.", "New"],
        "stale": ["Choose a map."],
    }
    update_catalogue(path, marked)
    assert catalogue_faults(path, marked) == wrong | {"missing": ["New"], "stale": ["Choose the map."]}
    assert read_catalogue(path)["Choose the map."].string == "Elija un mapa."
    once = path.read_bytes()
    update_catalogue(path, marked)
    assert path.read_bytes() == once
