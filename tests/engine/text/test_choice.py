"""Choosing a language, and an office's own files."""

import json
import sys

import pytest

from engine.text import ENGLISH, number, speaking, tr, trn
from engine.text.catalogue import read_catalogue
from engine.text.languages import code_for, load_language

OURS = """
msgid "Slope"
msgstr "Pendiente"

msgid "Aspect"
msgstr "Aspecto"

msgid "{count} thread"
msgid_plural "{count} threads"
msgstr[0] "un hilo"
msgstr[1] "{count} hilos"

msgid "these arguments are required: {names}"
msgstr "faltan 100% {names}"

msgid "Wrote {path}."
msgstr "Se escribió {path}."
"""


@pytest.fixture(autouse=True)
def spanish(translations):
    (translations.shipped / "es.po").write_text(OURS, "utf-8")


def said(choice):
    problems = []
    with speaking(load_language(choice, problems.append)):
        return [
            tr("Slope"),
            tr("Aspect"),
            trn("{count} thread", "{count} threads", 2),
            number(0.5),
            *problems,
        ]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such variables")
@pytest.mark.parametrize(
    ("system", "code"), [("es_CO.UTF-8", "es"), ("es:en", "es"), ("de_DE", "en"), ("C", "en")]
)
def test_the_system_gives_the_nearest_language(monkeypatch, system, code):
    monkeypatch.setenv("LANGUAGE", system)
    assert code_for("system") == code


def test_an_offices_file_lies_over_ours_and_each_edit_counts(translations):
    assert said("es") == ["Pendiente", "Aspecto", "2 hilos", "0,5"]
    for word in ("Orientación", "Exposición"):
        text = f'msgid "Aspect"\r\nmsgstr "{word}"\r\n\r\nmsgid "Slope"\r\nmsgstr ""\r\n'
        (translations.own / "es.po").write_bytes(text.encode("utf-8-sig"))  # as Notepad saves it
        assert said("es") == ["Pendiente", word, "2 hilos", "0,5"]
    (translations.own / "es_PE.po").touch()
    assert said("es-pe") == ["Pendiente", "Exposición", "2 hilos", "0.5"]


def test_a_file_is_parsed_only_once(monkeypatch):
    first = said("es")
    monkeypatch.delattr("engine.text.catalogue.compile_catalogue")
    assert said("es") == first


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'msgid "Slope"\nmsgstr "Ladera\n', "Line 2 of"),
        (b'msgid "Slope"\nmsgstr "La "dera""\n', "Line 2 of"),
        (b'\n"Ladera"\n', "Line 2 of"),
        ('msgid "Aspect"\nmsgstr "Orientación"\n'.encode("cp1252"), "UTF-8"),
        (b'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=import os;\\n"\n', "cannot be read"),
    ],
)
def test_a_broken_file_gives_a_message_and_english(translations, content, cause):
    (translations.own / "es.po").write_bytes(content)
    *words, problem = said("es")
    assert words == ["Slope", "Aspect", "2 threads", "0.5"]
    assert cause in problem and "es.po" in problem


def test_a_wrong_placeholder_is_told_each_time(translations):
    (translations.own / "es.po").write_text('msgid "Slope"\nmsgstr "{ladera}"\n')
    for _ in range(2):
        slope, *_, problem = said("es")
        assert slope == "Pendiente" and "'Slope'" in problem


@pytest.mark.parametrize("code", ["ne", "tet"])
def test_a_language_is_added_from_the_file_that_a_command_writes(cli, translations, code):
    cli("translate", code)
    path = translations.own / f"{code}.po"
    assert len(read_catalogue(path)) == 5
    path.write_text(path.read_text("utf-8").replace('"Slope"\nmsgstr ""', '"Slope"\nmsgstr "भिर"'), "utf-8")
    assert said(code) == ["भिर", "Aspect", "2 threads", "0.5"]
    assert code in cli("language").out.split()
    cli("translate", code, status=2)
    assert said(code)[0] == "भिर"


def test_commands_follow_the_choice_unless_the_variable_overrides_it(cli, monkeypatch, tmp_path, capsys):
    cli("language", "es")
    assert cli("translate", "es", tmp_path / "a.po").out.startswith("Wrote")
    assert read_catalogue(tmp_path / "a.po")["Slope"].string == "Pendiente"
    monkeypatch.delenv("SCARPLINE_LANGUAGE")
    assert cli("translate", "es", tmp_path / "b.po").out.startswith("Se escribió")
    with pytest.raises(SystemExit):
        cli("translate")
    assert "faltan 100% CODE" in capsys.readouterr().err
    assert "'en' o 'es'" in cli("language", "xx", status=2).err
    assert load_language("en", print) is ENGLISH


def test_a_script_gets_the_same_in_every_language(cli, hills, monkeypatch):
    hills.close()
    english = json.loads(cli("show", hills.folder, "--json").out)
    monkeypatch.setenv("SCARPLINE_LANGUAGE", "es")
    assert json.loads(cli("show", hills.folder, "--json").out) == english
    assert "0,5" in cli("run", hills.folder, "classify", "--limits", "0,5", "1,5", status=2).err


def test_a_refusal_is_in_the_users_language_and_not_the_documents(cli, hills, tmp_path):
    arguments = "export", hills.folder, "sheet", tmp_path / "a.pdf", "--extent", "1", "2", "3", "4"
    assert cli(*arguments, "--language", "es", status=2).err == cli(*arguments, status=2).err
